"""Tiers: k-means on one number, solved exactly by dynamic programming."""

import kmeans1d
import numpy as np

from numerics.choosing import Curve, Partition, choose_k, measure, prepare

ENOUGH_EXPLAINED = 0.9


def find_tiers(
    values: np.ndarray, k: int | None = None, lower_is_better: bool = False
) -> Partition:
    """`labels` holds each value's tier, where 1 is the best. Equal values share a tier."""
    points, tried = prepare(values[:, None], k)
    ordered = np.sort(points[:, 0])
    labelings = [np.searchsorted(boundaries(ordered, n), points[:, 0], "right") for n in tried]
    curve = measure(points, labelings)
    suggested, reason = choose_tier_count(curve)
    rising = labelings[(k or suggested) - 1]
    count = int(rising.max()) + 1
    labels = rising + 1 if lower_is_better else count - rising
    return Partition(labels, count, suggested, reason, curve)


def boundaries(ordered: np.ndarray, k: int) -> np.ndarray:
    """The lowest value of each tier but the bottom one."""
    labels = kmeans1d.cluster(ordered.tolist(), k).clusters
    starts = ordered[np.flatnonzero(np.diff(labels)) + 1]
    return np.unique(starts[starts > ordered[0]])


def choose_tier_count(curve: Curve) -> tuple[int, str]:
    """A bell curve has its elbow at 3, which is too coarse to tell good players from great."""
    k, reason = choose_k(curve)
    enough = int(np.argmax(curve.explained >= ENOUGH_EXPLAINED)) + 1
    if enough <= k:
        return k, reason
    return enough, (
        f"{reason} But {k} tiers explain only {curve.explained[k - 1]:.1%} of the variance, "
        f"and {enough} are the fewest that explain {ENOUGH_EXPLAINED:.0%}."
    )
