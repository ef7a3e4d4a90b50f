"""Finds where the parts of dressed, posed characters show through each other."""
