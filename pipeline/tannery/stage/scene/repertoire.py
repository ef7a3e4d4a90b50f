"""The clips that an actor can play: its parts' own, and those in its skeleton's folder of clips."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from tannery import gamex
from tannery.assets.clip_shares import joined_clips
from tannery.assets.storing import clip_path
from tannery.model import Asset, Clip, Skeleton
from tannery.stage.scene.costume import Costume
from tannery.stage.scene.stock import Stock


class Repertoire(Mapping[str, Clip]):
    """By name. A clip is read, and fitted to the shaped skeleton, only when it is asked for."""

    def __init__(self, stock: Stock, costume: Costume, skeleton: Skeleton | None) -> None:
        self._stock, self._costume, self._skeleton = stock, costume, skeleton
        assets = [part.asset for part in costume.parts]
        self._own = {clip.name: clip for clip in joined_clips(c for asset in assets for c in asset.clips)}
        rig = next((asset.skeleton_path for asset in assets if asset.skeleton), None)
        self.folder = clip_path(rig, "any").parent if rig else None
        found = sorted(self.folder.rglob("*")) if self.folder else []
        self.files: dict[str, Path] = {
            gamex.asset_name(path): path for path in found if gamex.is_gamex_name(path)
        }
        self._fitted: dict[str, Clip] = {}

    def __iter__(self) -> Iterator[str]:
        return iter({**self._own, **self.files})

    def __len__(self) -> int:
        return len(self._own.keys() | self.files.keys())

    def __contains__(self, name: object) -> bool:
        return name in self._own or name in self.files

    def __getitem__(self, name: str) -> Clip:
        if name not in self._fitted:
            with self._stock.lock:
                clip, figure = self._neutral(name), self._costume.figure
                asset = Asset(name, skeleton=self._costume.skeleton, clips=(clip,))
                self._fitted[name] = figure.on(self._skeleton, asset).clips[0] if figure else clip
        return self._fitted[name]

    def has_fitted(self, clip: Clip) -> bool:
        return self._fitted.get(clip.name) is clip

    def _neutral(self, name: str) -> Clip:
        own = self._own.get(name)
        if name not in self.files:
            return self._own[name]
        shelf, path = self._stock.clip_shelf, self.files[name]
        clip = shelf.on(self._costume.skeleton, shelf.clips(path), path).clips[0]
        # A part keeps its own share of a skeleton's clip, such as a face's shapes.
        return replace(clip, name=name, tracks=clip.tracks + (own.tracks if own else ()))
