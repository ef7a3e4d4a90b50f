"""Listeners of a test's own, in a folder of its own."""

import threading
from concurrent.futures import Future
from contextlib import contextmanager

from tannery.console import linking
from tannery.link import directory
from tannery.link.listener import SWITCH_VARIABLE, Listener


@contextmanager
def link_in(folder, monkeypatch):
    """The link is on, which for other tests it is not."""
    monkeypatch.setenv(directory.FOLDER_VARIABLE, str(folder))
    monkeypatch.delenv(SWITCH_VARIABLE, raising=False)
    try:
        yield folder
    finally:
        linking.stop_listening()


class Program:
    """Stands for a host or an engine. It answers at once, unless it `is_busy`."""

    def __init__(self, root, role="host", title="Engine", is_busy=False):
        self.root, self.opened = root, []
        self.listener = Listener(role, title, lambda: root, bool if is_busy else self.serve)
        self.entry = self.listener.entry

    def serve(self, seconds=0):
        return self.listener.serve(self._open, seconds)

    def _open(self, request):
        self.opened += (files := request.files_in(self.root))
        return files

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.listener.stop()


def in_background(function, *arguments):
    future = Future()

    def run():
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
