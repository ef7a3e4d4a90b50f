"""Review rooms on the Stage. Until one is wanted, only `feature`, `commands` and `sections` are loaded."""
