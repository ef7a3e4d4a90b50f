"""Filling a store with what one host needs on one platform."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from pathlib import Path

from tannery_install import shell
from tannery_install.hosts import worker_python
from tannery_install.hosts.own_code import own_code
from tannery_install.hosts.packages import Fetcher, distributions_in, meshoptimizer_builder, precompile
from tannery_install.hosts.platforms import Platform
from tannery_install.hosts.requirements import for_a_host, to_fetch
from tannery_install.hosts.store import Receipt, Store, make_runnable, part_name
from tannery_install.lod_extra import STAND_IN


@dataclasses.dataclass
class PartMaker:
    store: Store
    platform: Platform
    fetcher: Fetcher
    is_for_share: bool
    notes: list[str]
    _without_meshoptimizer: dict[str, list[str]] = dataclasses.field(default_factory=dict)

    def make_all(
        self, host: str, pythons: Iterable[str], wants_worker: bool, before: Receipt | None
    ) -> Receipt:
        """Nothing uses them until the caller writes the receipt. What was installed before stays covered."""
        versions = sorted({*pythons, *(before.packages if before else ())})
        code = own_code()

        def fill(folder: Path) -> None:
            code.write(folder)
            self._precompile(folder, *{*versions, worker_python.VERSION})

        self.store.provide(code.part, fill)
        packages = {python: self._packages(host, python) for python in versions}
        for why, left_out in self._without_meshoptimizer.items():
            self.notes.append(f"No meshoptimizer for Python {', '.join(left_out)}: {why}. {STAND_IN}.")
        worker = (self._worker() if wants_worker else None) or (before.worker if before else None)
        receipt = Receipt(code.version, code.part, packages, worker)
        if before:
            replaced = [name for name in before.parts if name not in receipt.parts]
            receipt = dataclasses.replace(receipt, previous=replaced or before.previous)
        return receipt

    def _packages(self, host: str, python: str) -> str:
        # Maya and 3ds Max have a Qt of their own, and a second one would crash them.
        extras = ["ui"] if host == "blender" else []
        needed = for_a_host(to_fetch(python, self.platform, *extras))
        builder = meshoptimizer_builder(python, self.platform)
        name = self._name(f"packages-{python}", needed, python, builder)

        def fill(folder: Path) -> None:
            shell.say(f"Fetching the packages for Python {python} on {self.platform.name}")
            self._fetch(folder, needed, python, builder)
            self._precompile(folder, python)

        if "meshoptimizer" not in distributions_in(self.store.provide(name, fill)):
            why = builder if isinstance(builder, str) else "it did not build"
            self._without_meshoptimizer.setdefault(why, []).append(python)
        return name

    def _worker(self) -> str | None:
        python = worker_python.VERSION
        needed, builder = (
            to_fetch(python, self.platform, "blender", "ui", "stage"),
            meshoptimizer_builder(python, self.platform),
        )
        name = self._name("worker" if self.is_for_share else "own-worker", needed, python, builder)

        def fill(folder: Path) -> None:
            shell.say(f"Getting the worker's Python {python} for {self.platform.name}")
            worker_python.put_python(folder, self.platform, self.fetcher, self.is_for_share)
            shell.say("Fetching bpy and the worker's packages")
            self._fetch(worker_python.site_packages_in(folder, self.platform), needed, python, builder)
            self._precompile(folder, python)

        part = self.store.parts / name
        # A virtual environment dies with the Python that it was made from.
        if (
            not self.is_for_share
            and shell.ask([worker_python.program_in(part, self.platform), "-Ic", ""]) is None
        ):
            self.store.condemn(name)
        try:
            self.store.provide(name, fill)
        except worker_python.NoPython as error:
            self.notes.append(f"The worker was left out: {error}")
            return None
        program = worker_python.program_in(part, self.platform)
        if self.is_for_share:
            # Copying a share through Windows or a zip keeps every size, and loses this.
            make_runnable(program)
        return program.relative_to(self.store.parts).as_posix()

    def _name(self, kind: str, needed: list[str], python: str, builder: Path | str) -> str:
        built = to_fetch(python, self.platform, "lod") if isinstance(builder, Path) else []
        return part_name(f"{kind}-{self.platform.name}", needed, built)

    def _precompile(self, folder: Path, *versions: str) -> None:
        for python in versions if self.is_for_share else ():
            precompile(folder, python)

    def _fetch(self, folder: Path, needed: list[str], python: str, builder: Path | str) -> None:
        self.fetcher.fetch(needed, python, self.platform, folder)
        if isinstance(builder, Path):
            self.fetcher.build_meshoptimizer(builder, python, self.platform, folder)
