"""A stored file, as a later release might write it."""

import contextlib
import re


@contextlib.contextmanager
def newer(path):
    """For the while, its first version is 9. It has to come through unchanged."""
    before = path.read_bytes()
    after, count = re.subn(rb'(\ADMAP)\x01|(version"? ?[=:] ?"?)1\b', _later, before, count=1)
    assert count
    path.write_bytes(after)
    try:
        yield
        assert path.read_bytes() == after
    finally:
        path.write_bytes(before)


def _later(found):
    return found[1] + b"\x09" if found[1] else found[2] + b"9"
