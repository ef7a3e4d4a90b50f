def test_a_stage_has_no_room_at_first(rooms):
    seat = rooms.seat("Ana")
    assert seat.room is None and not seat.feature.sections.isVisible()
