"""Voxels to few faces and one texture. `corners`, `partition`, `atlas` and `faces` are the steps."""
