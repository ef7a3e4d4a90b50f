"""Shaping a character by dragging on it."""
