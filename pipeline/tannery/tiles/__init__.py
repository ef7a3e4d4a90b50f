"""Voxel props, and levels built of them. Only front ends import this package."""
