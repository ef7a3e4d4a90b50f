"""Body shapes that clothes follow. docs/deformation.md describes the method and the map file."""
