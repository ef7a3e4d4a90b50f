"""Gives a fake host and its adapter modules of their own, in a process that also runs other hosts."""

import functools
import sys
from contextlib import contextmanager
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path
from types import SimpleNamespace

from tannery.dcc_helpers import current_host


@functools.cache
def _compiled(path):
    return compile(Path(path).read_bytes(), path, "exec", dont_inherit=True)


class _Loader(SourceFileLoader):
    """Each session runs every module anew, but compiles it only once."""

    def get_code(self, fullname):
        return _compiled(self.path)


@contextmanager
def fresh_modules(fake, *others):
    """Inside, `fake` and the `others` are imported anew, from this folder if they are in it."""

    def is_ours(name):
        return name.partition(".")[0] in (fake, *others)

    def find_spec(name, path=None, target=None):
        if not is_ours(name):
            return None
        here = Path(__file__).parent
        folders = [str(here)] if name == fake or (here / f"{name}.py").is_file() else path
        spec = PathFinder.find_spec(name, folders)
        if spec and spec.origin:
            spec.loader = _Loader(name, spec.origin)
        return spec

    def unload():
        current_host.cache_clear()
        return {name: sys.modules.pop(name) for name in list(sys.modules) if is_ours(name)}

    outer, finder = unload(), SimpleNamespace(find_spec=find_spec)
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        unload()
        sys.modules.update(outer)
