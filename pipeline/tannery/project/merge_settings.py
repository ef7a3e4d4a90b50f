"""The [merge] table of tannery.toml."""

from __future__ import annotations

from dataclasses import dataclass

from tannery.project.toml_file import TomlFile

TABLE = "merge"
_ATLAS_SIZES = [2**power for power in range(6, 14)]
_MOST_INFLUENCES = 8
_KEYS = {
    "atlas_size": "the longest side of LOD 0's atlas, a power of two",
    "influences": "joints for each vertex; many engines take 4",
    "drop_unused_joints": "true leaves out the joints that carry nothing",
    "keep_joints": "those that stay all the same, as in ['Root', 'socket_*']",
}


@dataclass(frozen=True)
class MergeSettings:
    atlas_size: int = 2048
    influences: int = _MOST_INFLUENCES
    drop_unused_joints: bool = False
    keep_joints: tuple[str, ...] = ()


def template_lines() -> list[str]:
    lines = ["", "# For 'tannery build --merge'.", f"[{TABLE}]"]
    for key, meaning in _KEYS.items():
        value = getattr(MergeSettings, key)
        lines.append(
            f"{key} = {list(value) if isinstance(value, tuple) else str(value).lower()}  # {meaning}"
        )
    return lines


def read_merge(file: TomlFile) -> MergeSettings:
    table = file.table(file.document, TABLE)
    file.warn_of_unknown(table, list(_KEYS))
    size, influences, drops, names = (table.get(key, getattr(MergeSettings, key)) for key in _KEYS)
    names = [names] if isinstance(names, str) else names

    def require(holds: bool, key: str, wanted: str, example: str) -> None:
        if not holds:
            raise file.error(key, f"'{key}' has to be {wanted}", f"For example, {key} = {example}.")

    sizes = f"a power of two from {_ATLAS_SIZES[0]} to {_ATLAS_SIZES[-1]}"
    require(type(size) is int and size in _ATLAS_SIZES, "atlas_size", sizes, "2048")
    counts = f"a whole number from 1 to {_MOST_INFLUENCES}"
    require(type(influences) is int and 1 <= influences <= _MOST_INFLUENCES, "influences", counts, "4")
    require(isinstance(drops, bool), "drop_unused_joints", "true or false", "true")
    are_names = isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)
    require(are_names, "keep_joints", "a list of names", "['Root', 'socket_*']")
    return MergeSettings(size, influences, drops, tuple(name.strip() for name in names if name.strip()))
