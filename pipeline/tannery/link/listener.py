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

# It gives the files that it opened.
Handler = Callable[[OpenRequest], list[Path]]


def is_forbidden() -> bool:
    return os.environ.get(SWITCH_VARIABLE, "").strip('" ').lower() in ("off", "0", "no", "false")


class Listener:
    def __init__(
        self, role: str, title: str, project: Callable[[], Path | None], wake: Callable[[], object] = bool
    ) -> None:
        """Other threads call `project`, and `wake` once there is something to `serve`."""
        self._project, self._wake = project, wake
        self._waiting: queue.Queue[tuple[OpenRequest, futures.Future[Message]]] = queue.Queue()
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
                request, answer = self._waiting.get(timeout=min(max(left, 0), _SECONDS_BETWEEN_LOOKS))
            except queue.Empty:
                if left <= 0:
                    break
            else:
                if answer.set_running_or_notify_cancel():
                    return self._answer(handle, request, answer)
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

    def _answer(self, handle: Handler, request: OpenRequest, answer: futures.Future[Message]) -> list[Path]:
        opened: list[Path] = []
        reply = _refusal(Refused("failed", "it was interrupted"))
        self._is_serving = True
        try:
            with notifications.overheard() as heard:
                opened = handle(request)
            root = self._project() or Path()
            worst = sorted(heard, key=lambda each: each.level == "info")[:_MOST_MESSAGES]
            messages = [{"level": each.level, "text": each.text[:_MOST_LETTERS]} for each in worst]
            reply = {"ok": True, "opened": [paths.relative(f, root) for f in opened], "messages": messages}
        except Refused as refused:
            reply = _refusal(refused)
        except Exception as error:
            problem = error if isinstance(error, TanneryError) else explained(error)
            notifications.notify("error", problem)
            reply = {"ok": False, "error": "failed", "text": str(problem)[: _MOST_LETTERS * 10]}
        finally:
            self._is_serving = False
            answer.set_result(reply)
            if self.has_requests:
                self._wake()
        return opened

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
        answer: futures.Future[Message] = futures.Future()
        self._waiting.put((OpenRequest.from_message(message), answer))
        self._wake()
        while not futures.wait([answer], _SECONDS_BETWEEN_LOOKS).done:
            # What was given up on must not change the scene minutes later.
            if (self._stopped.is_set() or _has_left(connection)) and answer.cancel():
                raise ConnectionError
        return answer.result()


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


def _refusal(refused: Refused) -> Message:
    return {"ok": False, "error": refused.reason, "text": str(refused)}
