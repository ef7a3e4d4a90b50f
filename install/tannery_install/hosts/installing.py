"""`tannery install` and `tannery uninstall`."""

from __future__ import annotations

import contextlib
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tannery.errors import TanneryError, file_error
from tannery_install import folders, shell, system_packages
from tannery_install.hosts import blender, extension, releases, scripts, startup
from tannery_install.hosts.applications import Application, find_applications
from tannery_install.hosts.hooks import hook_of
from tannery_install.hosts.packages import Fetcher
from tannery_install.hosts.parts import PartMaker
from tannery_install.hosts.platforms import PLATFORMS, Platform, this_platform
from tannery_install.hosts.store import Receipt, Store, remove_files, users_folder
from tannery_install.machine import this_machine
from tannery_install.toolbox import Toolbox

_WITHOUT_WORKER = (
    "Without a worker, batches use one core, and Maya and 3ds Max need an installed Blender for "
    "conversions and Decimate. TANNERY_WORKER can name another Python."
)


@dataclass
class Installation:
    host: str
    platform: str
    folder: Path
    version: str = ""
    pythons: list[str] = field(default_factory=list)
    applications: list[str] = field(default_factory=list)
    worker: Path | None = None
    command: Path | None = None
    installers: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class Removal:
    host: str
    removed: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def install_here(host: str, chosen: Sequence[str], wants_worker: bool) -> Installation:
    platform, store = _platform_of(host), Store(users_folder())
    report = Installation(host, platform.name, store.folder)
    found = _applications(host, chosen, report)
    pythons = {each.python for each in found}
    if host != "blender":
        hook_of(host).require_ours()
        pythons |= {releases.python_of(host, release) for release in _absent(chosen, found)}
    with _changing(store):
        receipt = _fill(store, report, pythons, wants_worker, is_for_share=False)
        _hook_up(store, receipt, found, report)
        report.notes += map(str, store.prune())
    return report


def make_share(
    host: str, folder: Path, platform_name: str | None, chosen: Sequence[str], wants_worker: bool
) -> Installation:
    platform = PLATFORMS[platform_name or ("windows" if host == "max" else this_platform().name)]
    store, report = Store(folder), Installation(host, platform.name, folder)
    pythons = {releases.python_of(host, release) for release in chosen or releases.FIRST_RELEASES[host]}
    with _changing(store):
        receipt = _fill(store, report, pythons, wants_worker, is_for_share=True)
        if host != "blender":
            # For a studio whose launcher sets MAYA_MODULE_PATH or ADSK_APPLICATION_PLUGINS.
            hook_of(host, folder / host).write(folder)
            report.installers = [scripts.write_dropped_installer(store, host)]
        elif receipt.worker:
            report.installers = [scripts.write_blender_installer(store, platform, receipt)]
        else:
            report.installers = [extension.extension_file(store, each, platform) for each in receipt.packages]
        report.notes += map(str, store.prune())
    return report


def install_from_share(host: str, folder: Path, chosen: Sequence[str]) -> Installation:
    """It downloads nothing, and writes nothing to the share."""
    platform, store = _platform_of(host), Store(folder)
    receipt = store.receipt(host, platform.name) if store.exists() else None
    if not receipt:
        fix = f"Check the path, or fill it with 'tannery install {host} --to DIR --platform {platform.name}'."
        raise TanneryError(f"it is no share for {releases.TITLES[host]} on {platform.name}", folder, fix=fix)
    report = Installation(host, platform.name, folder)
    found = _applications(host, chosen, report)
    wanted = {str(each): each.python for each in found}
    for release in _absent(chosen, found) if host != "blender" else ():
        wanted[f"{releases.TITLES[host]} {release}"] = releases.python_of(host, release)
    report.applications = [name for name, python in wanted.items() if python in receipt.packages]
    if uncovered := [name for name in wanted if name not in report.applications]:
        fix = "Ask whoever keeps it to add that with --release."
        lack = TanneryError(f"the share has no packages for {' or '.join(uncovered)}", folder, fix=fix)
        if not report.applications:
            raise lack
        report.notes.append(str(lack))
    _describe(store, receipt, report)
    _hook_up(store, receipt, [each for each in found if each.python in receipt.packages], report)
    return report


def uninstall(host: str) -> Removal:
    """From this user's hosts and folder. A share stays as it is."""
    report, store, platform = Removal(host), Store(users_folder()), this_platform()
    has_store = store.exists()
    if host == "blender":
        found, problems = find_applications(host)
        report.notes += map(str, problems)
        if not found:
            report.notes.append("No Blender was found. To clear one elsewhere, name it in TANNERY_BLENDER.")
        for application in found:
            if blender.remove_extension(application):
                report.removed.append(f"the extension in {application}")
    elif hook_of(host).remove():
        report.removed.append(str(hook_of(host).entry))
    if not has_store:
        return report
    with store.changing():
        receipt = startup.receipt_file(store.folder, host, platform.name)
        if receipt.is_file():
            report.removed.append(f"its files in {store.folder}")
        zips = store.folder.glob("blender/tannery-blender-*.zip") if host == "blender" else ()
        remove_files(store.folder, *(str(file.relative_to(store.folder)) for file in (receipt, *zips)))
        scripts.write_command(store, platform)
        report.problems += map(str, store.prune())
    tools = Toolbox(store.folder, this_machine()).folder
    if not store.receipts() and (tools / folders.MARKER).is_file():
        shutil.rmtree(tools, ignore_errors=True)
    store.remove_if_unused()
    return report


def toolbox() -> Toolbox:
    """Its folder for uv is the user's, even when the store is a share."""
    return Toolbox(users_folder(), this_machine())


@contextlib.contextmanager
def _changing(store: Store) -> Iterator[None]:
    # Standard output may be a JSON report.
    with store.changing(), contextlib.redirect_stdout(sys.stderr):
        try:
            yield
        except shell.SetupError as error:
            raise TanneryError(str(error)) from error
        except OSError as error:
            raise file_error(error, Path(error.filename or store.folder), "written") from error


def _fill(
    store: Store, report: Installation, pythons: set[str], wants_worker: bool, is_for_share: bool
) -> Receipt:
    host, platform = report.host, PLATFORMS[report.platform]
    maker = PartMaker(store, platform, Fetcher(toolbox()), is_for_share, report.notes)
    receipt = maker.make_all(host, pythons, wants_worker, store.receipt(host, platform.name))
    for python in receipt.packages if host == "blender" else ():
        shell.say(f"Packing the extension for Python {python}")
        extension.write_extension(store, receipt, python, platform)
    scripts.write_start_file(store)
    store.write_receipt(host, platform.name, receipt)
    report.command = scripts.write_command(store, platform)
    _describe(store, receipt, report)
    return receipt


def _describe(store: Store, receipt: Receipt, report: Installation) -> None:
    report.version, report.pythons = receipt.version, list(receipt.packages)
    report.worker = store.parts / receipt.worker if receipt.worker else None
    if not receipt.worker:
        report.notes.append(_WITHOUT_WORKER)


def _hook_up(store: Store, receipt: Receipt, found: list[Application], report: Installation) -> None:
    unloadable, qt = system_packages.unloadable, system_packages.qt_libraries()
    for who, find_missing, applies in (
        ("The worker's bpy needs", partial(unloadable, system_packages.LINUX_LIBRARIES), receipt.worker),
        ("Tannery's windows need", partial(unloadable, qt), report.host == "blender" or receipt.worker),
        ("The Stage needs", partial(system_packages.missing_graphics, in_software=False), receipt.worker),
    ):
        if applies and report.platform == "linux" and (missing := find_missing()):
            names = ", ".join(need.name for need in missing)
            report.notes.append(f"{who} {names}. {system_packages.advice(this_machine(), missing)}")
    if report.host != "blender":
        hook_of(report.host).write(store.folder)
        return
    for application in found:
        with contextlib.redirect_stdout(sys.stderr):
            shell.say(f"Installing into {application}")
        blender.install_extension(application, store, PLATFORMS[report.platform])


def _platform_of(host: str) -> Platform:
    platform = this_platform()
    if host == "max" and platform.system != "Windows":
        cause = "no 3ds Max was found: it runs only on Windows"
        raise TanneryError(cause, fix="Add --to DIR to make a share for Windows machines.")
    return platform


def _applications(host: str, chosen: Sequence[str], report: Installation) -> list[Application]:
    """Maya and 3ds Max can be set up unseen, for a named release."""
    found, problems = find_applications(host)
    found = [each for each in found if not chosen or any(_is(release, each) for release in chosen)]
    report.applications = list(map(str, found))
    report.notes += map(str, problems)
    if found or (chosen and host != "blender"):
        return found
    wanted = " or ".join(chosen) or f"{releases.oldest(host)} or later"
    other_way = (
        "Set TANNERY_BLENDER to its program" if host == "blender" else "Name its --release to install anyway"
    )
    fix = " ".join([*report.notes, f"{other_way}, or add --to DIR to make a share for other machines."])
    raise TanneryError(f"no {releases.TITLES[host]} {wanted} was found on this machine", fix=fix)


def _absent(chosen: Sequence[str], found: list[Application]) -> list[str]:
    return [release for release in chosen if not any(_is(release, each) for each in found)]


def _is(release: str, application: Application) -> bool:
    return f"{release}.".startswith(f"{application.release}.")
