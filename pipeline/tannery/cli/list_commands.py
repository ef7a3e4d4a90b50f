"""Generators, and lists of approved DNAs."""
