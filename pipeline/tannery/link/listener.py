"""The receiving side. Its threads only read and write the socket: requests wait for the main thread."""

from __future__ import annotations

import atexit
import contextlib
import os
import queue
import secrets
import socket
import sys
import threading
import time
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass, field
from pathlib import Path

from tannery.errors import TanneryError
from tannery.link import directory, protocol
from tannery.link.protocol import Message, Refused
from tannery.link.requests import OpenRequest
from tannery.project import notifications, paths
from tannery.project.batch_tasks import explained

SWITCH_VARIABLE = "TANNERY_LINK"
SECONDS_TO_ASK = 5.0
MAX_CONNECTIONS = 16
_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_BETWEEN_CHECKS_OF_THE_ENTRY = 1.0
_MOST_MESSAGES, _MOST_LETTERS = 20, 1000


@dataclass(frozen=True)
class Postponed:
    """`prepare` runs on the connection's thread, and gives the handler that the main thread goes on with."""

    prepare: Callable[[], Handler]


# It gives the files that it opened.
Handler = Callable[[OpenRequest], list[Path] | Postponed]


@dataclass(frozen=True)
class _Turn:
    request: OpenRequest
    handle: Handler | None
    outcome: futures.Future[Message | Postponed] = field(default_factory=futures.Future)


def is_forbidden() -> bool:
    return os.environ.get(SWITCH_VARIABLE, "").strip('" ').lower() in ("off", "0", "no", "false")


class Listener:
    def __init__(
        self, role: str, title: str, project: Callable[[], Path | None], wake: Callable[[], object] = bool
    ) -> None:
        """Other threads call `project`, and `wake` once there is something to `serve`."""
        self._project, self._wake = project, wake
        self._waiting: queue.Queue[_Turn] = queue.Queue()
        self._places = threading.Semaphore(MAX_CONNECTIONS)
        self._stopped, self._entry_lock = threading.Event(), threading.Lock()
        self._is_serving = False
        self._socket = _listening_socket()
        self.entry = directory.Entry(
            secrets.token_hex(16),
            protocol.VERSION,
            role,
            title,
            socket.gethostname(),
            int(time.time()),
            self._socket.getsockname()[1],
            secrets.token_hex(32),
        )
        try:
            self._file = directory.announce(self.entry)
        except TanneryError:
            self._socket.close()
            raise
        atexit.register(self.stop)
        threading.Thread(target=self._accept, name="Tannery link", daemon=True).start()

    @property
    def has_requests(self) -> bool:
        return not self._waiting.empty()

    def serve(self, handle: Handler, seconds: float = 0) -> list[Path] | None:
        """Answers a request in this thread, if one comes in time, and gives the files that were opened."""
        deadline = time.monotonic() + seconds
        # A handler's progress window may turn the event loop, and so get here again.
        while not self._is_serving and not self._stopped.is_set():
            left = deadline - time.monotonic()
            try:
                turn = self._waiting.get(timeout=min(max(left, 0), _SECONDS_BETWEEN_LOOKS))
            except queue.Empty:
                if left <= 0:
                    break
            else:
                if turn.outcome.set_running_or_notify_cancel():
                    return self._take(turn, turn.handle or handle)
        return None

    def stop(self) -> None:
        """It waits for nothing, so that it never keeps a program from quitting."""
        atexit.unregister(self.stop)
        with self._entry_lock, contextlib.suppress(OSError):
            self._stopped.set()
            self._file.unlink()
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def _take(self, turn: _Turn, handle: Handler) -> list[Path]:
        outcome: Message | Postponed = _refusal(Refused("failed", "it was interrupted"))
        self._is_serving = True
        try:
            with notifications.overheard() as heard:
                result = handle(turn.request)
            if isinstance(result, Postponed):
                outcome = result
            else:
                outcome = _answer(result, self._project() or Path(), heard)
                return result
        except Refused as refused:
            outcome = _refusal(refused)
        except Exception as error:
            notifications.notify("error", explained(error))
            outcome = _failure(error)
        finally:
            self._is_serving = False
            turn.outcome.set_result(outcome)
            if self.has_requests:
                self._wake()
        return []

    def _accept(self) -> None:
        while not self._stopped.is_set():
            try:
                connection = self._socket.accept()[0]
            except TimeoutError:
                self._keep_entry()
            except OSError:
                self._stopped.wait(_SECONDS_BETWEEN_LOOKS)
            else:
                if self._places.acquire(blocking=False):
                    threading.Thread(target=self._talk, args=(connection,), daemon=True).start()
                else:
                    connection.close()

    def _keep_entry(self) -> None:
        """A cleaner may have removed it, or a program that took it for stale."""
        with self._entry_lock, contextlib.suppress(TanneryError, OSError):
            if not self._stopped.is_set() and not self._file.exists():
                directory.announce(self.entry)

    def _talk(self, connection: socket.socket) -> None:
        try:
            with connection, contextlib.suppress(OSError):
                challenge = secrets.token_hex(32).encode()
                connection.sendall(b"%s %d %s\n" % (protocol.GREETING, protocol.VERSION, challenge))
                reply = self._reply(connection, challenge)
                connection.settimeout(SECONDS_TO_ASK)
                connection.sendall(reply)
        finally:
            self._places.release()

    def _reply(self, connection: socket.socket, challenge: bytes) -> bytes:
        line, secret = b"", self.entry.secret
        try:
            line = protocol.read_line(connection, SECONDS_TO_ASK, self._stopped.is_set)
            reply = self._result(protocol.unseal(secret, challenge, line), connection)
            return protocol.seal(secret, protocol.signature_of(line), reply)
        except Refused as refused:
            # Nothing is signed for a stranger.
            if not line or refused.reason == "signature":
                return b"refused %s\n" % refused.reason.encode()
            return protocol.seal(secret, protocol.signature_of(line), _refusal(refused))

    def _result(self, message: Message, connection: socket.socket) -> Message:
        kind = protocol.field(message, "type", str)
        if kind == "hello":
            return {"ok": True, "project": str(self._project() or "")}
        if kind != "open":
            raise Refused("malformed", "'type' has to be 'hello' or 'open'")
        request = OpenRequest.from_message(message)
        outcome = self._in_main_thread(_Turn(request, None), connection)
        while isinstance(outcome, Postponed):
            try:
                handle = outcome.prepare()
            except Exception as error:
                return _failure(error)
            outcome = self._in_main_thread(_Turn(request, handle), connection)
        return outcome

    def _in_main_thread(self, turn: _Turn, connection: socket.socket) -> Message | Postponed:
        """What was given up on must not change the scene minutes later."""

        def is_given_up() -> bool:
            return (self._stopped.is_set() or _has_left(connection)) and turn.outcome.cancel()

        if is_given_up():
            raise ConnectionError
        self._waiting.put(turn)
        self._wake()
        while not futures.wait([turn.outcome], _SECONDS_BETWEEN_LOOKS).done:
            if is_given_up():
                raise ConnectionError
        return turn.outcome.result()


def _listening_socket() -> socket.socket:
    server = socket.socket()
    try:
        if sys.platform == "win32":
            # Or another program could bind the same port.
            server.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        server.bind((protocol.ADDRESS, 0))
        server.listen(MAX_CONNECTIONS * 4)
    except OSError as error:
        server.close()
        fix = f"Let this program listen on {protocol.ADDRESS}, or set {SWITCH_VARIABLE} to off."
        raise TanneryError(f"the live link cannot listen ({error})", fix=fix) from error
    server.settimeout(_SECONDS_BETWEEN_CHECKS_OF_THE_ENTRY)
    return server


def _has_left(connection: socket.socket) -> bool:
    connection.setblocking(False)
    try:
        return not connection.recv(4096)
    except BlockingIOError:
        return False
    except OSError:
        return True


def _answer(opened: list[Path], root: Path, heard: list[notifications.Notification]) -> Message:
    worst = sorted(heard, key=lambda each: each.level == "info")[:_MOST_MESSAGES]
    return {
        "ok": True,
        "opened": [paths.relative(file, root) for file in opened],
        "messages": [{"level": each.level, "text": each.text[:_MOST_LETTERS]} for each in worst],
    }


def _failure(error: Exception) -> Message:
    return {"ok": False, "error": "failed", "text": str(explained(error))[: _MOST_LETTERS * 10]}


def _refusal(refused: Refused) -> Message:
    return {"ok": False, "error": refused.reason, "text": str(refused)}
