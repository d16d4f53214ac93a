"""Answers merged into a sparse table of who beat whom, and the count of disagreements."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from numerics.answers import Answers

# Three float32 blocks of this many cells stay in a core's own cache.
CHUNK_CELLS = 49_152


@dataclass(frozen=True, eq=False)
class Wins:
    """Indices count only the rows that have answers; `rows` leads back to the matrix."""

    rows: np.ndarray
    table: sparse.csr_array
    """The weight of the answers in which i beat j. A tie is half a win for each."""

    @classmethod
    def of(cls, answers: Answers) -> Self:
        winner, loser, weight, tie = answers.winner, answers.loser, answers.weight, answers.tie
        if tie.any():
            winner, loser = np.append(winner, loser[tie]), np.append(loser, winner[tie])
            weight = np.append(np.where(tie, weight / 2, weight), weight[tie] / 2)
        size = int(max(winner.max(initial=0), loser.max(initial=0))) + 1
        table = sparse.csr_array((weight, (winner, loser)), shape=(size, size))
        rows = np.flatnonzero(table.sum(axis=0) + table.sum(axis=1))
        return cls(rows, table if len(rows) == size else table[rows][:, rows])

    @cached_property
    def winner(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.rows)), np.diff(self.table.indptr))

    @cached_property
    def loser(self) -> np.ndarray:
        return self.table.indices.astype(np.intp)

    @property
    def weight(self) -> np.ndarray:
        return self.table.data

    def gaps(self, ratings: np.ndarray) -> np.ndarray:
        return ratings[self.winner] - ratings[self.loser]

    def with_values(self, values: np.ndarray) -> sparse.csr_array:
        """The table with another number in each filled cell."""
        return sparse.csr_array((values, self.table.indices, self.table.indptr), self.table.shape)

    def connected_sets(self) -> np.ndarray:
        """One label for each row, shared by all that a chain of answers joins."""
        return connected_components(self.table, directed=False)[1]

    def disagreements(self, ratings: np.ndarray) -> np.ndarray:
        """For each column of ratings, the weight of the wins whose winner is not strictly above."""
        width = ratings.shape[1]
        step = max(CHUNK_CELLS // width, 1)
        weight = self.weight.astype(np.float32)
        agreed = np.zeros(width)
        for start in range(0, len(weight), step):
            chunk = slice(start, start + step)
            above = ratings.take(self.winner[chunk], 0) > ratings.take(self.loser[chunk], 0)
            agreed += weight[chunk] @ above.astype(np.float32)
        return np.maximum(weight.sum(dtype=float) - agreed, 0)
