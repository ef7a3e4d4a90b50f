"""A room as JSON data. It leaves out what depends on who looks, and when."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import msgspec

from tannery.project.paths import fold

if TYPE_CHECKING:
    from tannery.rooms.room import Room

VERSION = 1


def dump(room: Room) -> dict[str, Any]:
    line = room.playback.line
    data = {
        "version": VERSION,
        "people": [
            {
                "id": one.id,
                "name": one.name,
                "colour": one.colour,
                "camera": one.camera and one.camera._asdict(),
            }
            for one in room.people
        ],
        "playback": {
            "playing": line.is_playing,
            "waiting": bool(line.cue),
            "speed": line.speed,
            "time": line.position / 1000,
            "since": line.since / 1000,
        },
        "characters": [
            {"key": key, "path": entity.source.path, "seed": entity.source.seed}
            for key, entity in sorted(room.cast.entities.items())
        ],
        "crowds": [{"key": key, "path": crowd.path} for key, crowd in sorted(room.stations.crowds.items())],
        "notes": [
            {
                "id": note.id,
                "number": note.number,
                "author": note.author,
                "text": note.text,
                "resolved": note.is_resolved,
                "character": note.character and note.character._asdict(),
                "joint": note.joint,
                "position": note.position,
            }
            for note in room.notes
        ],
        "dnas": {
            name: {"holder": room.dnas.holder(name), "edits": room.dnas.edits(name)}
            for name in room.dnas.paths
        },
        "approvals": {
            name: {"approving": verdict.approving, "approved": verdict.is_approved}
            for name in room.approvals.paths
            if (verdict := room.approvals.verdict(name)).approving
        },
        "files": {
            fold(each.path): {"same": each.groups, "missing": each.missing} for each in room.files.differences
        },
    }
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(data))
    return plain
