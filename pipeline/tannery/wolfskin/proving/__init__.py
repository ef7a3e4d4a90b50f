"""Exact answers about every DNA of a config or a generator, without visiting each."""
