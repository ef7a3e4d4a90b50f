"""A first look at an edited texture: its new pixels, wherever the old ones were shown as they are."""

from __future__ import annotations

import copy
import functools
from dataclasses import replace
from pathlib import Path

from tannery.model import Image
from tannery.project.files import digest
from tannery.stage.scene.paint import Finish, Picture
from tannery.stage.scene.preparing import Member
from tannery.stage.scene.stock import Stock


class Repaints:
    """Of one changed file, which is decoded once for all who wear it. It does not wait for the Workshop."""

    def __init__(self, path: Path, stock: Stock) -> None:
        image = Image(path.name, None, data := path.read_bytes())
        self._path, self._digest = path, digest(data)
        self._picture = functools.cache(functools.partial(stock.picture, image))
        self._finish = functools.cache(self._repainted)
        self._made: dict[object, tuple[object, Member]] = {}

    def on(self, member: Member) -> Member:
        """`member` itself if it shows only what was baked from the file. The second time is quick."""
        form, made = self._made.get(member.costume, (None, member))
        if form is not member.form:
            self._made[member.costume] = member.form, (made := self._on(member))
        if made.costume is member.costume:
            return member
        return replace(member, costume=made.costume, form=made.form)

    def _on(self, member: Member) -> Member:
        costume, old = member.costume, member.costume.textures.get(self._path)
        # Equal files are one Picture, so there would be no telling which is meant.
        if not old or old == self._digest or list(costume.textures.values()).count(old) > 1:
            return member
        new = {}
        for level in member.form.levels:
            paints = {
                slot: replace(paint, finish=finish)
                for slot, paint in level.paints.items()
                if (finish := self._finish(paint.finish, old))
            }
            if paints:
                new[level] = replace(level, paints=level.paints | paints)
        if not new:
            return member
        nodes = [
            node
            if new.keys().isdisjoint(node.levels)
            else replace(node, levels=tuple(new.get(level, level) for level in node.levels))
            for node in costume.nodes
        ]
        form = copy.copy(member.form)
        form.levels = {new.get(level, level): own for level, own in form.levels.items()}
        textures = costume.textures | {self._path: self._digest}
        return replace(member, costume=replace(costume, nodes=nodes, textures=textures), form=form)

    def _repainted(self, finish: Finish, old: str) -> Finish | None:
        def swapped(picture: Picture) -> Picture:
            is_old = picture.digest == old
            return self._picture(picture.is_color, picture.premultiplied) if is_old else picture

        maps = tuple(one and replace(one, picture=swapped(one.picture)) for one in finish.maps)
        layers = tuple((image and swapped(image), mask and swapped(mask)) for image, mask in finish.layers)
        new = replace(finish, maps=maps, layers=layers)
        return None if new == finish else new
