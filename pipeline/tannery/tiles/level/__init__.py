"""A level in memory, its file, and what engines get of it."""
