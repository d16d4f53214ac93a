"""The baseline: pyswarms as it comes, at the article's size."""

import numpy as np

from numerics.swarm import load_backend

OPTIONS = {"w": 0.721, "c1": 1.193, "c2": 1.193}


def stock_weights(matrix, answers, seed):
    load_backend()
    from pyswarms.single import GlobalBestPSO

    def disagreements(positions):
        ratings = matrix @ positions.T
        return (ratings[answers.winner] <= ratings[answers.loser]).sum(axis=0)

    np.random.seed(seed)  # noqa: NPY002  pyswarms draws from the global state.
    limit = np.ones(matrix.shape[1])
    optimiser = GlobalBestPSO(2000, len(limit), OPTIONS, bounds=(-limit, limit))
    return optimiser.optimize(disagreements, 300, verbose=False)[1]
