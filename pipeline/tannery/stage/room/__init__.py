"""Review rooms on the Stage. Only `feature` and `requirements` load before a room is wanted."""
