"""Configs and items as they are on disk now, rebuilt only when something they depend on has changed."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.finder import Finder
from tannery.project.project import Project
from tannery.wolfskin.config import Config
from tannery.wolfskin.config_reader import read_config
from tannery.wolfskin.file_cache import FileCache
from tannery.wolfskin.item import Item
from tannery.wolfskin.item_reader import read_item
from tannery.wolfskin.references import Located, References
from tannery.wolfskin.xml_tree import Node


@dataclass(frozen=True)
class _ReadItem:
    item: Item
    root: Node
    config: Config | None
    located: Located


@dataclass(frozen=True)
class Cache:
    project: Project
    files: FileCache = field(default_factory=FileCache)
    configs: dict[Path, tuple[Node, Config, Located]] = field(default_factory=dict)
    items: dict[Path, _ReadItem] = field(default_factory=dict)


class Snapshot:
    """One operation's view of a cache. It sees each file once, even if that is saved meanwhile."""

    def __init__(self, cache: Cache, unsaved: dict[Path, Node]) -> None:
        self._cache = cache
        self._roots = dict(unsaved)
        self._items: dict[Path, Item] = {}
        self._configs: dict[Path, Config] = {}
        self._finder = Finder(cache.project)

    def root(self, path: Path) -> Node:
        if path not in self._roots:
            self._roots[path] = self._cache.files.root(path)
        return self._roots[path]

    def config(self, path: Path) -> Config:
        if path not in self._configs:
            root, cached = self.root(path), self._cache.configs.get(path)
            if not cached or cached[0] is not root or not cached[2].still_hold(self._finder):
                references = References(self._cache.project, path, self._finder)
                cached = root, read_config(root, path, references), references.located
                self._cache.configs[path] = cached
            self._configs[path] = cached[1]
        return self._configs[path]

    def config_of(self, item: Item) -> Config:
        """Raises if there is none to read, naming the item's own line where the mistake is there."""
        if item.blocker and not self._readable_config(item.config):
            raise item.blocker.with_traceback(None)
        assert item.config  # its absence is a blocker
        return self.config(item.config)

    def item(self, path: Path) -> Item:
        if path not in self._items:
            self._items[path] = self._current_item(path)
        return self._items[path]

    def _current_item(self, path: Path) -> Item:
        root, cached = self.root(path), self._cache.items.get(path)
        if (
            cached
            and cached.root is root
            and cached.config is self._readable_config(cached.item.config)
            and cached.located.still_hold(self._finder)
        ):
            return cached.item
        references = References(self._cache.project, path, self._finder)
        item = read_item(root, path, references, self._readable_config)
        self._cache.items[path] = _ReadItem(
            item, root, self._readable_config(item.config), references.located
        )
        return item

    def _readable_config(self, path: Path | None) -> Config | None:
        try:
            return self.config(path) if path else None
        except TanneryError:
            return None
