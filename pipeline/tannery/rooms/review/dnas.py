"""Editing DNAs together. A token says who may edit one, and its edits are rows that lie over the file."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from tannery.errors import TanneryError
from tannery.project.paths import PathLike, fold
from tannery.rooms.net import Cookie, Kind, NetObject, Receipt, Session, Token
from tannery.rooms.review.dna_edits import ITEM_ENDINGS, Misfit, Setting, apply_edits
from tannery.rooms.review.people import People
from tannery.rooms.review.shared_paths import SharedPath, is_safe, locate, share
from tannery.rooms.review.units import one_line
from tannery.wolfskin import ItemDocument, Library, Solution
from tannery.wolfskin.dna_list import name_of

MAX_EDITS = 2_000  # of one DNA
_MAX_NOTICES = 100


class Edit(Struct, array_like=True, frozen=True):
    value: bool | Annotated[float, Meta(ge=-1e9, le=1e9)] | SharedPath | None


DNA = Kind("dna")
PATH = DNA.memento("path", SharedPath, "")
EDITS = DNA.table("edits", Annotated[str, Meta(min_length=1, max_length=200)], Edit)
SAVED = DNA.call("saved", bool, ordered=False)


@dataclass(frozen=True)
class Notice:
    kind: Literal["beaten", "lost", "overruled", "saved"]
    path: str
    text: str


class Dnas:
    """A path is absolute, or relative to the project, in any letter case. Only `save` writes a file.

    Edits stay in the room when they are saved, since the others' files still lack them.
    """

    def __init__(self, session: Session, library: Library | None, people: People) -> None:
        self.revision = 0
        self._session, self._library, self._people = session, library, people
        self._grabs: dict[str, tuple[str, Token]] = {}  # by folded name, as is the next
        self._files: dict[str, ItemDocument] = {}  # as they were when the edits began, or were last saved
        self._had: set[Token] = set()
        self._holders: dict[str, int] = {}
        self._names: list[str] | None = None
        self._notices: list[Notice] = []
        self._overruled: dict[str, set[str]] = {}
        stir = self._stir
        session.watch(DNA, on_discovered=stir, on_changed=stir, on_removed=stir, on_overruled=self._overrule)
        session.on(SAVED, self._hear_of_save)
        session.on_update.append(self._update)

    @property
    def paths(self) -> list[str]:
        """Of every DNA that has been grabbed in this room."""
        return sorted(name for obj in self._session.objects(DNA) if (name := self._name_in(obj)))

    @property
    def edited(self) -> list[str]:
        return [name for name in self.paths if self.edits(name)]

    def name(self, path: PathLike) -> str:
        """As it travels. Raises for a file that cannot be shared."""
        return share(self._library.project if self._library else None, path, ITEM_ENDINGS)

    def grab(self, path: PathLike) -> Token:
        """The token is soon either held or lost. Nobody waits in line: a character is asked for anew."""
        name = self.name(path)
        token = self._session.request(_token_name(name), wait=False)
        self._grabs[fold(name)] = name, token
        self._update()
        return token

    def release(self, path: PathLike) -> None:
        if grab := self._grabs.pop(fold(self.name(path)), None):
            grab[1].release()
            self._had.discard(grab[1])
            self._update()

    def holder(self, path: PathLike) -> int | None:
        return self._session.holder(_token_name(self.name(path)))

    def holds(self, path: PathLike) -> bool:
        return self.holder(path) == self._session.me

    def edit(self, path: PathLike, settings: Mapping[str, Setting | Path]) -> Receipt:
        """By slot or slider, all or none. It reads no file but the first time, so a drag can call it."""
        obj, rows = self._held(path), {slot: self._row(slot, value) for slot, value in settings.items()}
        before = obj.rows(EDITS)
        if len(before.keys() | rows.keys()) > MAX_EDITS:
            raise TanneryError(f"a DNA can have at most {MAX_EDITS:,} edits", fix="Save or discard them.")
        if not before and self._library:
            self._note_file(self.name(path))
        for slot, row in rows.items():
            obj.put(EDITS, slot, row)
        return self._session.receipt()

    def discard(self, path: PathLike, slots: list[str] | None = None) -> Receipt:
        """Those edits, or all. Each peer then sees what its own file has."""
        obj = self._held(path)
        for slot in obj.rows(EDITS):
            if slots is None or slot in slots:
                obj.put(EDITS, slot, None)
        return self._session.receipt()

    def edits(self, path: PathLike) -> dict[str, Setting]:
        obj = self._session.named(DNA, fold(self.name(path)))
        return {slot: row.value for slot, row in sorted(obj.rows(EDITS).items())[:MAX_EDITS]} if obj else {}

    def document(self, path: PathLike) -> ItemDocument:
        """This peer's file as it is now, with the edits that fit it."""
        return self._draft(path)[0]

    def solution(self, path: PathLike) -> Solution:
        return self.document(path).solve()

    def misfits(self, path: PathLike) -> list[Misfit]:
        return self._draft(path)[1]

    def is_unsaved(self, path: PathLike) -> bool:
        """Whether the room has edits that this peer's file lacks, or cannot take."""
        if not self.edits(path):
            return False
        try:
            document, misfits = self._draft(path)
        except TanneryError:
            return True
        return document.modified or bool(misfits)

    @property
    def unsaved(self) -> list[str]:
        return [name for name in self.paths if self.is_unsaved(name)]

    def save(self, path: PathLike, *, merge: bool = False, overwrite: bool = False) -> list[Misfit]:
        """Into this peer's file, whoever holds the DNA. It gives the edits that had to be left out.

        A file that has changed since the edits began is refused, unless they are to `merge` with the change
        or `overwrite` it.
        """
        name, edits = self.name(path), self.edits(path)
        if not edits:
            return []
        known = None if merge else self._files.get(fold(name))
        document = copy.copy(known) if known else self._open(name)
        if not overwrite and document.changed_on_disk():
            if not self.is_unsaved(name):
                return []
            fix = "Merge the edits with that change, or overwrite it."
            cause = "the file changed on disk since the room's edits began"
            raise TanneryError(cause, document.path, fix=fix, refusal="changed_on_disk")
        misfits = apply_edits(document, edits)
        if document.save(overwrite=overwrite):
            self.tell_of_save(name)
        self._files[fold(name)] = document
        self._stir()
        return misfits

    def tell_of_save(self, path: PathLike) -> None:
        if obj := self._session.named(DNA, fold(self.name(path))):
            obj.call(SAVED, True)

    def take_notices(self) -> list[Notice]:
        """What this peer's user has yet to be told."""
        notices, self._notices = self._notices, []
        return notices

    def _open(self, name: str) -> ItemDocument:
        if not self._library:
            raise TanneryError(f"'{name}' cannot be read without a project", fix="Join from the project.")
        return ItemDocument.open(self._library, locate(self._library.project, name, ITEM_ENDINGS))

    def _note_file(self, name: str) -> None:
        try:
            self._files[fold(name)] = self._open(name)
        except TanneryError:
            self._files.pop(fold(name), None)  # whoever shows or saves it is told why

    def _draft(self, path: PathLike) -> tuple[ItemDocument, list[Misfit]]:
        name, edits = self.name(path), self.edits(path)
        file = self._open(name)
        document = copy.copy(file)
        misfits = apply_edits(document, edits) if edits else []
        if not edits:
            self._files.pop(fold(name), None)
        elif fold(name) not in self._files or not document.modified:
            self._files[fold(name)] = file
        return document, misfits

    def _row(self, slot: str, value: Setting | Path) -> Edit:
        if isinstance(value, Path) or (isinstance(value, str) and value.lower().endswith(ITEM_ENDINGS)):
            value = self.name(value)
        elif not isinstance(value, bool | str | None):
            value = float(value)
        try:
            EDITS.check_row(slot)
        except ValueError:
            raise TanneryError(f"{slot!r} is not a slot's name", fix="Name a slot or a slider.") from None
        return EDITS.codec.checked(Edit(value))[1]

    def _held(self, path: PathLike) -> NetObject:
        name, holder = self.name(path), self.holder(path)
        if holder == self._session.me:
            return self._master(name)
        if holder:
            cause = f"{self._people.name_of(holder)} has {_called(name)}"
            raise TanneryError(cause, fix="Grab it once they let go.", refusal="held")
        raise TanneryError(f"you have not grabbed {_called(name)}", fix="Grab it first.")

    def _master(self, name: str) -> NetObject:
        obj = self._session.create(DNA, fold(name))
        obj.take()
        if not self._name_in(obj):
            obj.set(PATH, name)
        return obj

    def _name_in(self, obj: NetObject) -> str | None:
        name: str = obj.get(PATH)
        return (
            name
            if is_safe(name, ITEM_ENDINGS) and self._session.key_for(DNA, fold(name)) == obj.key
            else None
        )

    def _stir(self, *_: object) -> None:
        self.revision += 1
        self._names = None

    def _tell(self, notice: Notice) -> None:
        self._notices = [*self._notices[1 - _MAX_NOTICES :], notice]
        self.revision += 1

    def _overrule(self, obj: NetObject, field: object, slot: Any, _mine: object) -> None:
        if field is EDITS and (name := self._name_in(obj)):
            self._overruled.setdefault(name, set()).add(one_line(slot))

    def _hear_of_save(self, obj: NetObject, cookie: Cookie[bool]) -> None:
        if cookie.caller != self._session.me and (name := self._name_in(obj)):
            text = f"{self._people.name_of(cookie.caller)} has saved {_called(name)} in their project."
            self._tell(Notice("saved", name, text))

    def _update(self) -> None:
        for key, (name, token) in list(self._grabs.items()):
            if token.is_held:
                self._had.add(token)
                self._master(name)
            elif token.is_lost:
                del self._grabs[key]
                self._tell(self._loss(name, token))
        while self._overruled:
            name, slots = self._overruled.popitem()
            text = f"Your edits of {', '.join(sorted(slots))} in {_called(name)} gave way to later ones."
            self._tell(Notice("overruled", name, text))
        if self._names is None:
            self._names = self.paths
        holders = {name: peer for name in self._names if (peer := self._session.holder(_token_name(name)))}
        if holders != self._holders:
            self._holders = holders
            self.revision += 1

    def _loss(self, name: str, token: Token) -> Notice:
        who = self._people.name_of(self.holder(name))
        if token not in self._had:
            return Notice("beaten", name, f"{who} grabbed {_called(name)} before you.")
        self._had.discard(token)
        return Notice("lost", name, f"You have lost {_called(name)}: the room was split, and {who} has it.")


def _token_name(name: str) -> str:
    return f"dna {fold(name)}"


def _called(name: str) -> str:
    return name_of(Path(name))
