"""Review rooms: several people on one Stage, peer to peer. Nothing else in the pipeline needs it."""
