"""From the names that travel to this project's files, characters and clips, on the loader's thread."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from tannery import gamex
from tannery.animation.clips import to_clip
from tannery.animation.locomotion.cycles import Cycles
from tannery.character.memo import Memo
from tannery.errors import TanneryError
from tannery.model import Clip
from tannery.project.files import require_file
from tannery.stage.actor import Actor
from tannery.stage.performing import Take, fitted, read_any
from tannery.stage.room.mirroring.loading import Loader
from tannery.stage.scene.preparing import Member, list_entries, member_of
from tannery.stage.striding import cycles_of
from tannery.stage.world import World
from tannery.wolfskin.list_reader import read_list

# No clip's name starts with a slash. After it comes a take's path, and perhaps a bar and one of its clips.
STANDING = "/"
_TAKE_ENDINGS = (".bvh", ".fbx", ".glb", ".gltf", ".blend")
_BODIES = 64


class Backstage:
    def __init__(self, world: World) -> None:
        self.world, self.loader = world, Loader()
        self._project = world.library.project
        self._cycles: Memo[Cycles] = Memo(_BODIES)

    def shared_name(self, path: Path) -> str:
        if not self._project.contains(path):
            fix = "Copy it into the project, and give it to the others."
            raise TanneryError("it is outside the project, so a room cannot share it", path, fix=fix)
        return self._project.relative(path)

    def name_of_take(self, take: Take) -> str:
        return f"/{self.shared_name(take.path)}|{take.clip or ''}"

    def place_of(self, name: str) -> Path:
        """Where the file would be, for messages. Nothing on disk is touched."""
        return self._project.root / name.lstrip("/")

    def file(self, name: str) -> Path:
        """What a peer has named has to be inside the project."""
        is_plain = not set(name) & set(":\\\0") and all(part.strip(". ") for part in name.split("/"))
        if not is_plain or not self._project.contains(path := self._project.resolve(name)):
            raise TanneryError(f"'{name}' is not inside the project")
        require_file(path, gamex.MAX_FILE_BYTES)
        return path

    def spawned(self, name: str, seeds: list[int]) -> list[Path | TanneryError]:
        """The DNA of a list that each seed gets."""
        with self.world.lock:
            dnas = read_list(self.world.library, self.file(name))
        found: list[Path | TanneryError] = []
        for seed in seeds:
            try:
                found.append(dnas.spawn(seed))
            except TanneryError as error:
                found.append(error)
        return found

    def member(self, name: str, seed: int | None = None) -> Member:
        found = self.file(name) if seed is None else self.spawned(name, [seed])[0]
        if isinstance(found, TanneryError):
            raise found
        return self.member_at(found)

    def member_at(self, path: Path) -> Member:
        with self.world.lock:
            if list_entries(self.world.library, path) is not None:
                raise TanneryError("a list is not one character", path, fix="Choose a DNA or an asset.")
        return member_of(self.world.stock, self.world.library, path)

    def recruit(self, member: Member) -> Actor:
        actor = self.world.recruit(member, self.world.library)
        actor.is_led = True
        return actor

    def cycles(self, actor: Actor) -> Cycles:
        return self._cycles.get(actor.skeleton, lambda: cycles_of(actor))

    def clip(self, actor: Actor, name: str) -> Clip:
        if name.startswith("/"):
            file, _, inner = name[1:].partition("|")
            if not file.lower().endswith(_TAKE_ENDINGS):
                raise TanneryError(f"'{file}' is no take")
            take = Take(self.file(file), inner or None)
            return replace(to_clip(fitted(read_any(take)[0], actor)), name=take.name)
        if name not in (clips := actor.clips):
            raise TanneryError(f"it has no clip '{name}'", actor.source, fix="Get the latest files.")
        return clips[name]
