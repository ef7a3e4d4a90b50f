"""Voxels to few faces and one texture. `surface.py` joins the steps."""
