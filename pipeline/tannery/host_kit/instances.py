"""Which nodes are instances, and of what. Their shared meshes tell, so that no link can dangle."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Hashable, Mapping
from typing import TypeVar

N = TypeVar("N", bound=Hashable)


def find_sources(meshes: Mapping[N, Hashable], marked: Container[N]) -> dict[N, N | None]:
    """For each marked node that shares its mesh, the first user of that mesh without a mark."""
    users: dict[Hashable, list[N]] = defaultdict(list)
    for node, mesh in meshes.items():
        users[mesh].append(node)
    sources: dict[N, N | None] = {}
    for nodes in (nodes for nodes in users.values() if len(nodes) > 1):
        source = next((node for node in nodes if node not in marked), None)
        sources |= {node: source for node in nodes if node in marked}
    return sources
