"""Making items from meshes, and moving files with what refers to them."""
