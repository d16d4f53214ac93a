"""Archetypes: scikit-learn's k-means on several standardised stats."""

from collections.abc import Callable

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from numerics.choosing import Partition, candidates, choose_k, measure
from numerics.geometry import centres, standardise

RESTARTS = 10


def find_archetypes(
    values: np.ndarray,
    k: int | None = None,
    seed: int = 0,
    lower_is_better: bool = False,
    progress: Callable[[float], None] = lambda fraction: None,
) -> Partition:
    """Archetype 1 has the highest mean of its standardised stats, or the lowest if so asked."""
    candidates(values, k)
    points = standardise(values)
    tried = candidates(points, k)
    labelings = [np.zeros(len(points), int)]
    # With more threads, sums are taken in another order, and a seed no longer fixes the result.
    with threadpool_limits(1):
        for count in tried[1:]:
            progress((count - 2) / len(tried))
            labelings.append(best_split(points, count, seed))
        curve = measure(points, labelings)
    suggested, reason = choose_k(curve)
    labels = labelings[(k or suggested) - 1]
    strength = centres(points, labels).mean(axis=1)
    order = np.argsort(strength if lower_is_better else -strength, kind="stable")
    return Partition(np.argsort(order)[labels] + 1, len(order), suggested, reason, curve)


def best_split(points: np.ndarray, k: int, seed: int) -> np.ndarray:
    rough = KMeans(k, n_init=RESTARTS, random_state=seed).fit(points)
    return KMeans(k, init=rough.cluster_centers_, tol=0).fit(points).labels_
