"""room host, room join."""

from __future__ import annotations

import contextlib
import importlib
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tannery.cli.common import print_json, typed_path
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.project.paths import matching
from tannery.project.project import Project, find_project, require_project

if TYPE_CHECKING:
    from tannery.rooms.connection import Connection
    from tannery.rooms.net import Card
    from tannery.stage.window import StageWindow
    from tannery.wolfskin import Library

F = TypeVar("F", bound=Callable[..., None])
_LOOK_SECONDS = 0.1
_LONGEST_LINE = 4096


def _peer_options(command: F) -> F:
    for option in (
        click.option("--headless", is_flag=True, help="Keep the room open with no window, until Ctrl+C."),
        click.option("--port", type=click.IntRange(0, 65535), default=0, help="A free one if left out."),
        click.option(
            "--interface",
            metavar="NAME|IP",
            help="Where other computers reach this one. Without it, they cannot.",
        ),
        click.option("--name", default="", metavar="NAME", help="What others see.  [default: your login]"),
    ):
        command = option(command)
    return command


@click.group()
def room() -> None:
    """Review rooms: several people on one Stage."""


@room.command("host")
@click.argument("files", nargs=-1, type=typed_path, metavar="[FILE]...")
@_peer_options
def _host(files: tuple[Path, ...], name: str, interface: str | None, port: int, headless: bool) -> None:
    """Open a room with these DNAs and lists on stage, and print its invite."""
    _require_packages(has_window=not headless)
    from tannery.rooms import connection, lineup
    from tannery.rooms.wire.addresses import interface_address

    interface_address(interface)
    files = tuple(found for file in files for found in matching(file))

    def connect(library: Library | None) -> Connection:
        return connection.host(library, name, interface, port)

    if not headless:
        _open_stage(files, connect)
        return
    library = _library(require_project(files[0])) if files else _library_here()
    sources = lineup.sources_of(library, files) if library else []
    with _until_stopped() as is_stopped, connect(library) as here:
        here.wait_until_joined()
        with here.lock:
            requests = lineup.line_up(here.room.cast, sources)
        while any(request.is_pending for request in requests) and not here.has_ended:
            time.sleep(_LOOK_SECONDS / 10)
        _stay(here, is_stopped)


@room.command("join")
@click.argument("invite", nargs=-1, required=True, metavar="INVITE")
@_peer_options
@click.option("--dump", is_flag=True, help="Print the room's state as JSON, and leave.")
def _join(
    invite: tuple[str, ...], name: str, interface: str | None, port: int, headless: bool, dump: bool
) -> None:
    """Join a room. For an INVITE of -, it is read from standard input."""
    _require_packages(has_window=False)
    from tannery.rooms import connection
    from tannery.rooms.wire import Invite

    # In several words if it was pasted with spaces.
    code = _piped_invite() if invite == ("-",) else " ".join(invite)
    Invite.read(code)

    def connect(library: Library | None) -> Connection:
        here = connection.join(library, code, name, interface, port)
        here.wait_until_joined()
        return here

    if dump:
        with connect(_library_here()) as here, here.lock:
            state = here.room.dump()
        print_json(state)
    elif headless:
        with connect(_library_here()) as here, _until_stopped() as is_stopped:
            _stay(here, is_stopped)
    else:
        _require_packages(has_window=True)
        _open_stage((), connect)


def _piped_invite() -> str:
    """As bytes, since Windows would read the BOM that PowerShell puts first as letters."""
    return sys.stdin.buffer.readline(_LONGEST_LINE).decode("ascii", "ignore")


def _require_packages(has_window: bool) -> None:
    try:
        for module in ("msgspec", "psutil", "zmq"):
            importlib.import_module(module)
    except ImportError as error:
        fix = "Install them: pip install pyzmq msgspec psutil"
        raise TanneryError(f"rooms need packages that cannot be loaded ({error})", fix=fix) from error
    if has_window:
        from tannery.stage.gpu.driver import require_gpu
        from tannery.ui import require_qt

        require_gpu()
        require_qt()


def _library(project: Project) -> Library:
    from tannery.wolfskin import Library

    return Library(project)


def _library_here() -> Library | None:
    project = find_project(typed_path("."))
    return _library(project) if project else None


def _open_stage(files: Sequence[Path], connect: Callable[[Library | None], Connection]) -> None:
    from tannery.stage import main

    def enter(window: StageWindow) -> None:
        feature: Any = window.attached["room.feature"]
        feature.enter(here := connect(window.library))
        _announce(here)

    main.run(files, enter)


def _announce(here: Connection) -> None:
    click.echo(f"invite: {here.invite}")
    if here.is_local:
        click.echo("It works on this computer only. For others, the host adds --interface.", err=True)
    elif not here.address:
        text = "Others cannot call this computer, so it needs someone in the room whom it can call."
        notify("warning", f"{text} Add --interface to change that.")


def _stay(here: Connection, is_stopped: Callable[[], bool]) -> None:
    from tannery.rooms.connection import printable

    # Printed on this thread, so that a full pipe or a paused console does not hold up the room.
    news: deque[str] = deque(maxlen=1000)

    def tell(card: Card, what: str) -> None:
        news.append(f"{time.strftime('%H:%M:%S')} {printable(card.name) or 'Someone'} {what}.")

    with here.lock:
        for card in here.session.peers.values():
            tell(card, "is here")
        here.session.on_joined.append(lambda card: tell(card, "joined"))
        here.session.on_left.append(
            lambda card: tell(card, "dropped out" if card in here.session.out_of_reach else "left")
        )
    _announce(here)
    click.echo("Press Ctrl+C to leave.", err=True)
    while not is_stopped():
        while news:
            click.echo(news.popleft(), err=True)
        if here.has_ended:
            raise click.exceptions.Exit(1)
        time.sleep(_LOOK_SECONDS)


@contextlib.contextmanager
def _until_stopped() -> Iterator[Callable[[], bool]]:
    """SIGBREAK is how a program on Windows asks another to stop."""
    asked: list[int] = []
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]
    usual = {number: signal.signal(number, lambda sent, _: asked.append(sent)) for number in numbers}
    try:
        yield lambda: bool(asked)
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
