"""Which nodes are instances, and of what. Their shared meshes tell, so that no link can dangle."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Hashable, Mapping
from typing import TypeVar

N = TypeVar("N", bound=Hashable)


def find_sources(meshes: Mapping[N, Hashable], marked: Container[N]) -> dict[N, N]:
    """A mesh's source is its first user without a mark, or else its first. Other marked users show that."""
    users: dict[Hashable, list[N]] = defaultdict(list)
    for node, mesh in meshes.items():
        users[mesh].append(node)
    sources: dict[N, N] = {}
    for nodes in users.values():
        source = next((node for node in nodes if node not in marked), nodes[0])
        sources |= {node: source for node in nodes if node in marked and node != source}
    return sources
