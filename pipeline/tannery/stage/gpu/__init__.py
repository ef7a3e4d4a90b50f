"""Draws a World with pygfx."""
