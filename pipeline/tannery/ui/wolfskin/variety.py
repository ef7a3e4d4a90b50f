"""Randomising, switching and breeding the DNA on a page. Each result is one step to undo."""

from __future__ import annotations

from collections.abc import Callable, Collection

from tannery.project.notifications import notify
from tannery.ui.guarding import guarded
from tannery.ui.tasks import Task
from tannery.ui.wolfskin.edit_dialog import EditDialog
from tannery.ui.wolfskin.editor import Editor
from tannery.ui.wolfskin.fields import Choice
from tannery.wolfskin import Config, ItemDocument
from tannery.wolfskin.index import name_of
from tannery.wolfskin.variety import Outcome, Stock, breed, roll, switch


class Variety:
    def __init__(self, page: Editor, document: ItemDocument) -> None:
        self._page, self._document = page, document
        self._tasks: list[Task] = []
        page.destroyed.connect(guarded(self._cancel))

    @property
    def _config(self) -> Config:
        return self._document.library.snapshot().config_of(self._document.item)

    def randomise(self, locked: Collection[str], ask: bool = False) -> None:
        intro = "Rolls everything that is not locked, to go with what you choose here."
        if (fixed := self._ask("Randomise", intro, "Any") if ask else {}) is not None:
            dna, locks = self._document.item, sorted(locked)
            self._change("Randomise", lambda stock: roll(stock, fixed=fixed, dna=dna, locked=locks))

    def switch(self) -> None:
        intro = "Keeps the look. Items that no longer fit give way to the nearest ones that do."
        if changes := self._ask("Switch", intro, "Keep"):
            dna = self._document.item
            self._change("Switch", lambda stock: switch(stock, dna, changes))

    def breed(self) -> None:
        desk, config, dna = self._page.desk, self._config, self._document.item
        if not (picked := desk.pick_items(config.path, [config.top])):
            return
        other, name = desk.library.item(picked[0]), f"{name_of(dna.path)}_{name_of(picked[0])}"
        self._run(
            "Breeding",
            lambda stock: breed(stock, dna, other),
            lambda child: desk.open_genes(config.path, child.genes, name),
        )

    def _ask(self, verb: str, intro: str, neutral: str) -> dict[str, str] | None:
        if not (groups := self._config.attributes.groups):
            notify("info", "This config has no choices, such as a gender or a season, to go by.")
            return None
        dialog, choices = EditDialog(self._page, verb, intro, verb), {}
        for group in groups:
            tags = zip(group.tags, group.tags, strict=True)
            choices[group.name] = Choice([(neutral, None), *tags], f"{verb} by {group.name}")
            dialog.add(group.name, choices[group.name])
        if not dialog.run():
            return None
        return {name: choice.value for name, choice in choices.items() if choice.value}

    def _change(self, label: str, make: Callable[[Stock], Outcome]) -> None:
        before = self._document.text

        def apply(outcome: Outcome) -> None:
            if self._document.text != before:
                notify("info", f"{label} was dropped, since you changed the DNA meanwhile.")
                return
            self._page.edit(label, lambda: outcome.apply(self._document))

        self._run(label, make, apply)

    def _cancel(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _run(self, label: str, make: Callable[[Stock], Outcome], then: Callable[[Outcome], object]) -> None:
        library, config = self._document.library, self._config.path
        self._cancel()
        self._tasks = [
            self._page.desk.run(label, lambda task: make(Stock(library, config, task.track)), then)
        ]
