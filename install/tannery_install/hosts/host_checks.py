"""The doctor's look at one host: each release is asked what it would really load."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tannery.errors import TanneryError
from tannery_install.hosts import blender, programs, releases
from tannery_install.hosts.applications import Application, find_applications
from tannery_install.hosts.extension import build_name
from tannery_install.hosts.findings import QT, Finding, module_findings, modules_to_probe, qt_finding
from tannery_install.hosts.hooks import HOOK_SCRIPT, Hook, hook_of
from tannery_install.hosts.own_code import own_code
from tannery_install.hosts.platforms import this_platform
from tannery_install.hosts.store import START_FILE, Receipt, Store, users_folder

_SEARCH_PATHS = {"maya": "MAYA_MODULE_PATH", "max": "ADSK_APPLICATION_PLUGINS"}


class HostCheck:
    def __init__(self, host: str) -> None:
        self.host = host
        self.title = releases.TITLES[host]
        self.install = f"Run 'tannery install {host}'."
        self.workers: list[Path] = []

    def findings(self) -> Iterator[Finding]:
        found, problems = find_applications(self.host)
        yield from (Finding.of_error(self.title, "warning", problem) for problem in problems)
        if not found:
            yield Finding(self.title, "ok", f"No {releases.oldest(self.host)} or later was found.")
        for application in found:
            yield Finding(
                str(application), "ok", f"Found {application.program}, with Python {application.python}."
            )
            if self.host == "blender":
                yield from self._blender(application)
        if self.host != "blender":
            yield from self._autodesk(found)

    def _autodesk(self, found: list[Application]) -> Iterator[Finding]:
        folders = filter(None, os.environ.get(_SEARCH_PATHS[self.host], "").split(os.pathsep))
        # 3ds Max takes a package's own folder as well as its parent.
        parents = (
            folder.parent if (folder / "PackageContents.xml").is_file() and self.host == "max" else folder
            for folder in map(Path, folders)
        )
        places = [*(hook_of(self.host, parent) for parent in parents), hook_of(self.host)]
        hooks = [(hook, target) for hook in places if (target := hook.store())]
        if not hooks:
            places[-1].require_ours()
            yield from (
                Finding(str(each), "warning", "Tannery is not installed.", self.install) for each in found
            )
            return
        hook, store = hooks[0][0], Store(hooks[0][1])
        for other, folder in hooks[1:]:
            if folder != store.folder:
                text = f"{hook.entry} and {other.entry} lead to different installations."
                yield Finding(
                    self.title,
                    "warning",
                    text,
                    f"Keep one: 'tannery uninstall {self.host}' removes your own.",
                )
        is_the_shares = hook.folder.resolve().is_relative_to(store.folder)
        fix = self._reinstall(store) if is_the_shares else self._hook_up_again(store)
        for file in hook.missing_files():
            yield Finding(self.title, "error", f"{file} is missing.", fix)
        # The probe starts further on, so it would pass whatever these hold.
        for file in hook.changed_files():
            text = f"{file} was changed or is another Tannery's, so {self.title} may not start it."
            yield Finding(self.title, "warning", text, f"Delete it. {fix}")
        receipt = self._receipt(store)
        yield from self._store(self.title, store, receipt)
        if not (store.folder / START_FILE).is_file():
            yield Finding(
                self.title, "error", f"{store.folder / START_FILE} is missing.", self._reinstall(store)
            )
            return
        for application in found:
            yield from self._release(application, hook, store, receipt)

    def _release(
        self, application: Application, hook: Hook, store: Store, receipt: Receipt
    ) -> Iterator[Finding]:
        topic, fix = str(application), self._reinstall(store)
        if application.python not in receipt.packages:
            yield Finding(
                topic, "error", f"{store.folder} has no packages for Python {application.python}.", fix
            )
            return
        modules = ["tannery", *modules_to_probe(application.python)]
        try:
            facts = programs.probe(application.program, modules, hook=hook.scripts / HOOK_SCRIPT)
        except TanneryError as error:
            yield Finding.of_error(topic, "warning", error)
            return
        if facts["complaints"]:
            yield Finding(topic, "error", facts["complaints"], fix)
        else:
            yield from self._modules(topic, facts, (store.parts, application.program.parents[1]), fix)

    def _blender(self, application: Application) -> Iterator[Finding]:
        topic, extension = str(application), blender.extension_in(application.facts)
        if not extension or extension.build is None:
            yield Finding(topic, "warning", "Tannery is not installed.", self.install)
            return
        if not extension.is_enabled:
            yield Finding(
                topic, "error", "The extension is disabled.", "Enable Tannery in Preferences > Add-ons."
            )
            return
        fix = self.install
        if folder := extension.store():
            store = Store(folder)
            receipt, fix = self._receipt(store), self._hook_up_again(store)
            yield from self._store(topic, store, receipt)
            if application.python not in receipt.packages or extension.build != build_name(
                receipt, application.python
            ):
                yield Finding(topic, "warning", f"The extension is not the one in {folder}.", fix)
        else:
            yield Finding(
                topic, "ok", f"The extension in {extension.folder} came as a zip, without a worker."
            )
            if extension.build.split()[0] != own_code().part:
                yield Finding(topic, "warning", "It is not the Tannery that runs this command.", fix)
        modules = ["tannery", *modules_to_probe(application.python), QT]
        facts = programs.probe(application.program, modules, is_blender=True)
        # Blender unpacks wheels into a .local folder beside its repositories.
        file = Path(facts["modules"]["tannery"].get("file", ""))
        unpacked = next((each for each in file.parents if each.parts[-2:] == ("extensions", ".local")), None)
        places = (unpacked or extension.folder.parents[1] / ".local", application.program.resolve().parent)
        yield from self._modules(topic, facts, places, fix)
        yield qt_finding(topic, facts, "error", fix)

    def _receipt(self, store: Store) -> Receipt:
        if not store.exists():
            fix = "Connect to it. If it has moved, install from its new place."
            raise TanneryError(
                "Tannery is set to load from here, and it cannot be reached", store.folder, fix=fix
            )
        if receipt := store.receipt(self.host, this_platform().name):
            return receipt
        cause = f"it has nothing for {self.title} on {this_platform().name}"
        raise TanneryError(cause, store.folder, fix=self._reinstall(store))

    def _store(self, topic: str, store: Store, receipt: Receipt) -> Iterator[Finding]:
        fix, running = self._reinstall(store), own_code()
        if receipt.code == running.part:
            yield Finding(topic, "ok", f"Tannery {receipt.version} in {store.folder} is current.")
        else:
            text = f"{store.folder} has Tannery {receipt.version}, and this command is {running.version}."
            yield Finding(topic, "warning", text, fix)
        for damage in filter(None, map(store.damage, receipt.parts)):
            yield Finding(topic, "error", f"{damage}.", fix)
        if receipt.worker:
            self.workers.append(store.parts / receipt.worker)
        elif not os.environ.get("TANNERY_WORKER"):
            yield Finding(topic, "warning", "It has no worker, so batches use one core.", fix)

    def _modules(
        self, topic: str, facts: dict[str, Any], places: tuple[Path, Path], fix: str
    ) -> Iterator[Finding]:
        tannery = facts["modules"]["tannery"]
        if "error" in tannery:
            yield Finding(topic, "error", f"Tannery does not load ({tannery['error']}).", fix)
        elif not Path(tannery["file"]).resolve().is_relative_to(places[0].resolve()):
            text = f"Another Tannery, in {Path(tannery['file']).parent}, shadows the installed one."
            yield Finding(topic, "warning", text, "Remove it, or take its folder off PYTHONPATH.")
        yield from module_findings(topic, facts, places, fix)

    def _reinstall(self, store: Store) -> str:
        if store.folder == users_folder():
            return self.install
        options = f'--to "{store.folder}" --platform {this_platform().name}'
        return f"Ask whoever keeps the share to run: tannery install {self.host} {options}"

    def _hook_up_again(self, store: Store) -> str:
        is_own = store.folder == users_folder()
        return self.install if is_own else f'Run: tannery install {self.host} --from "{store.folder}"'
