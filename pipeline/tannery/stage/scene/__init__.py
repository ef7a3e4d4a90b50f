"""What the Stage shows, as arrays. Nothing here needs a GPU."""
