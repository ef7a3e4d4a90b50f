"""Review rooms on the Stage. Until one is wanted, only this folder's own modules and Walk are loaded."""
