import contextlib
import os
import sys
import time

import pytest

from tannery.link.watching import Watcher, is_ignored
from tannery.project.files import write_atomically


@pytest.fixture
def watcher(root):
    with contextlib.closing(Watcher(root, poll_seconds=3600)) as watcher:
        yield watcher


def heard_until(watcher, path):
    heard = set()
    while path not in heard:
        more = watcher.wait(20)
        assert more, f"nothing was said of {path}"
        heard |= more
    return heard


def test_an_atomic_save_is_one_file_and_the_noise_around_it_is_none(root, watcher):
    for folder in (".tannery", ".git", ".svn"):
        (root / folder).mkdir()
        (root / folder / "Hat.item.wsk").write_text("")
    for name in ("Hat.item.wsk~", ".Hat.item.wsk.swp", "~$Hat.png", "Hat.blend@", "HAT.TMP"):
        (root / name).write_text("")
    write_atomically(hat := root / "Chapeau d'été.item.wsk", b"new")
    assert heard_until(watcher, hat) == {hat}


def test_a_project_may_itself_lie_in_an_ignored_folder(root):
    inner = root / ".git" / "project"
    assert not is_ignored(inner / "Hat.item.wsk", inner)


def test_a_moved_folder_is_told_of_at_both_ends_and_is_still_watched(root):
    (root / "old").mkdir()
    with contextlib.closing(Watcher(root, poll_seconds=3600)) as watcher:
        (root / "old").rename(root / "new")
        assert root / "old" in heard_until(watcher, root / "new")
        (root / "new" / "Hat.png").write_text("")
        assert heard_until(watcher, root / "new" / "Hat.png")


def test_without_events_only_the_followed_files_are_polled(root):
    hat, cap, other = root / "Hat.png", root / "Cap.png", root / "Other.png"
    hat.write_text("old")
    with contextlib.closing(Watcher(root, events=False, poll_seconds=0.01)) as watcher:
        watcher.follow([hat, cap])
        other.write_text("")
        hat.unlink()
        assert heard_until(watcher, hat) == {hat}
        cap.write_text("")
        assert heard_until(watcher, cap) == {cap}


def test_a_file_that_was_written_while_it_was_first_read_counts(root, watcher):
    old, new = root.parent / f"{root.name} old.png", root.parent / f"{root.name} new.png"
    old.write_text(""), new.write_text("")
    os.utime(old, (1000.5, 1000.5))
    watcher.follow([old, new], since=time.time() - 600)
    assert watcher.wait(0) == {new}


def test_without_watchfiles_it_says_so_and_polls(root, monkeypatch, heard):
    monkeypatch.setitem(sys.modules, "watchfiles", None)
    with contextlib.closing(Watcher(root, poll_seconds=0.01)) as watcher:
        watcher.follow([hat := root / "Hat.png"])
        hat.write_text("")
        assert heard_until(watcher, hat)
    assert len(heard) == 1 and "once a second" in heard[0].text
