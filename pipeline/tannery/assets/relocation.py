"""A scene that was saved in another working copy, where its textures had other paths."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from tannery.assets.channels import fingerprints
from tannery.model import Json, Piece


def follow_textures(prints: Json, piece: Piece, former_root: Path, root: Path) -> None:
    """Updates the piece's stored `prints` for each texture that has only moved along with its project."""
    for material in filter(None, piece.materials):
        stored = prints["materials"]["items"].get(material.name, {}).get("textures", {}).get("items", {})
        for name, texture in material.textures.items():
            if (path := texture.image.path) and path.is_relative_to(root):
                former = replace(texture.image, path=former_root / path.relative_to(root))
                if stored.get(name) == fingerprints(replace(texture, image=former)):
                    stored[name] = fingerprints(texture)
