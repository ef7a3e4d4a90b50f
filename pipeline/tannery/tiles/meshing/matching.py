"""A largest independent set of a bipartite graph, whose two sides are called rows and columns.

By König's theorem its rows are those that alternating paths reach from the unmatched rows of a maximum
matching. Every maximum matching gives the same ones, so the result does not depend on how it was found.
"""

from __future__ import annotations

import numpy as np

from tannery.model import Array

# Up to this many edges, plain Python is done before SciPy has checked its arguments, let alone been imported.
_FEW_EDGES = 1500


def independent_rows(rows: Array, columns: Array, row_count: int, column_count: int) -> Array:
    """Their indices, in any order. The edges (E,) are sorted by row and then by column."""
    firsts = rows.searchsorted(np.arange(row_count + 1))
    search = _by_paths if len(rows) <= _FEW_EDGES else _by_flow
    return search(firsts, columns, column_count)


def _by_paths(firsts: Array, columns: Array, column_count: int) -> Array:
    """Searches from each unmatched row once. What a search that fails has seen can never be matched anew."""
    bounds, targets = firsts.tolist(), columns.tolist()
    row_of, column_of = [-1] * column_count, [-1] * (len(bounds) - 1)
    reached: list[int] = []
    settled: set[int] = set()
    for start in range(len(column_of)):
        queue, came_from, free = [start], {}, -1
        for row in queue:
            for column in targets[bounds[row] : bounds[row + 1]]:
                if column not in came_from and column not in settled:
                    came_from[column] = row
                    if row_of[column] < 0:
                        free = column
                        break
                    queue.append(row_of[column])
            if free >= 0:
                break
        else:
            reached += queue
            settled.update(came_from)
        while free >= 0:
            row_of[free] = row = came_from[free]
            column_of[row], free = free, column_of[row]
    return np.array(reached, np.intp)


def _by_flow(firsts: Array, columns: Array, column_count: int) -> Array:
    """Not by SciPy's `maximum_bipartite_matching`, which takes minutes for a large plate with holes."""
    from scipy.sparse import csgraph, csr_array

    # The nodes are the rows, the columns, the source and the sink.
    count = len(firsts) - 1
    source, sink = count + column_count, count + column_count + 1
    targets = np.r_[count + columns, np.full(column_count, sink), :count].astype(np.int32)
    bounds = np.r_[firsts, len(columns) + 1 + np.arange(column_count), [len(targets)] * 2].astype(np.int32)
    room = csr_array((np.ones_like(targets), targets, bounds), (sink + 1, sink + 1))
    flow = csgraph.maximum_flow(room, source, sink, method="dinic").flow
    reached = csgraph.breadth_first_order(room - flow > 0, source, return_predecessors=False)
    return np.asarray(reached[reached < count])
