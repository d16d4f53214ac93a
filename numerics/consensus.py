"""The consensus model: Bradley-Terry on the stats plus a shrunken term for each row.

Newton's method finds the posterior mode. Between its steps, MacKay's fixed-point updates move
the prior variances towards those that make the answers most probable (the evidence), so
regularisation needs no search and no held-out data.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, lapack
from scipy.special import expit

from numerics.answers import Answers
from numerics.laplacian import Laplacian
from numerics.posterior import Posterior
from numerics.threads import one_thread
from numerics.wins import Wins

MAX_ROUNDS = 40
SETTLED = 0.01
# What is believed before any answer, in log-odds, and how many observations that belief is worth.
STATS_SPREAD = 1.0
OWN_SPREAD = 0.6
BELIEF = 2.0
# How firmly each weight's variance is held to the common one. Lower lets a few stats stand out.
POOLING = 1.0


@dataclass(frozen=True, eq=False)
class _Model:
    weights: np.ndarray
    own: np.ndarray
    variances: np.ndarray
    own_variance: float


def fit_consensus(matrix: np.ndarray, answers: Answers) -> Posterior:
    """Works with any number of columns and of answers, including none."""
    return fit_wins(matrix, Wins.of(answers))


@one_thread()
def fit_wins(
    matrix: np.ndarray, wins: Wins, *, ridge: bool = False, tick: Callable[[], None] = lambda: None
) -> Posterior:
    """With `ridge`, plain ridge logistic regression: no own terms, one variance for all weights."""
    matrix = np.asarray(matrix, float)
    stats = matrix[wins.rows]
    stats -= stats.sum(axis=0) / max(len(stats), 1)
    single = stats.astype(np.float32)
    typical = STATS_SPREAD**2 / (matrix.var(axis=0).sum() or 1)
    first_own = OWN_SPREAD**2 if matrix.shape[1] else OWN_SPREAD**2 + STATS_SPREAD**2
    width = matrix.shape[1]
    model = _Model(np.zeros(width), np.zeros(len(stats)), np.full(width, typical), first_own)
    absorbed = np.zeros_like(single)
    strengths = np.zeros(len(stats))

    for _ in range(MAX_ROUNDS):
        tick()
        upset = expit(-wins.gaps(strengths))
        surprise = wins.with_values(wins.weight * upset)
        slope = surprise.sum(axis=1) - surprise.sum(axis=0)
        laplacian = Laplacian(wins, surprise.data * (1 - upset))
        shift = 1 / model.own_variance

        # Eliminate the own terms, which leaves a small dense problem in the weights.
        own_slope = slope - shift * model.own
        own_step = np.zeros(len(stats))
        if not ridge:
            own_step = laplacian.solve(shift, own_slope[:, None], 1e-3)[:, 0]
            absorbed = laplacian.solve(shift, laplacian.times(single), 0.1, absorbed)
        free = single - absorbed
        overlap = (absorbed.T @ absorbed).astype(float)
        curvature = free.T @ laplacian.times(free) + shift * overlap
        pull = curvature @ model.weights + slope @ stats - own_slope @ absorbed

        variances = model.variances
        factor = _factor(curvature, variances)
        weights = factor @ (pull @ factor)
        if width:
            variances = _likelier(variances, weights, factor, typical, ridge)
            factor = _factor(curvature, variances)
            weights = factor @ (pull @ factor)
        own = model.own + own_step - absorbed @ (weights - model.weights)
        aim = _Model(weights, own, variances, model.own_variance)
        model = _step(model, aim, stats, wins)

        if not ridge:
            doubt = laplacian.variances(shift).sum() + np.vdot(overlap @ factor, factor)
            learnt = max(len(stats) - shift * doubt, 0)
            own_variance = (model.own @ model.own + BELIEF * first_own) / (learnt + BELIEF)
            model = _Model(model.weights, model.own, variances, float(own_variance))

        previous, strengths = strengths, stats @ model.weights + model.own
        if np.linalg.norm(strengths - previous) <= SETTLED * np.linalg.norm(strengths):
            break

    own = np.zeros(len(matrix))
    own[wins.rows] = model.own
    return Posterior(matrix, model.weights, factor, own, shift**-0.5, laplacian, absorbed)


def _factor(curvature: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """F such that F @ F.T is the inverse of the posterior precision."""
    if not len(variances):
        return np.zeros((0, 0))
    precision = curvature.copy()
    # The curvature was summed in float32; the margin keeps duplicated stats positive definite.
    precision[np.diag_indices_from(precision)] += 1 / variances + 1e-4 * curvature.diagonal()
    return lapack.dtrtri(cholesky(precision.T, overwrite_a=True, check_finite=False))[0]


def _likelier(
    variances: np.ndarray, weights: np.ndarray, factor: np.ndarray, typical: float, ridge: bool
) -> np.ndarray:
    learnt = np.clip(1 - np.einsum("ij,ij->i", factor, factor) / variances, 0, 1)
    common = 1 / np.mean(1 / variances)
    relative = variances / common
    common = ((weights**2 / relative).sum() + BELIEF * typical) / (learnt.sum() + BELIEF)
    if ridge:
        return np.full_like(variances, common)
    return (weights**2 + POOLING * common) / (learnt + POOLING)


def _step(model: _Model, aim: _Model, stats: np.ndarray, wins: Wins) -> _Model:
    """As much of the Newton step as improves the posterior under the aim's variances."""

    def loss(weights: np.ndarray, own: np.ndarray) -> float:
        misfit = wins.weight @ np.logaddexp(0, -wins.gaps(stats @ weights + own))
        return misfit + (weights**2 @ (1 / aim.variances) + own @ own / aim.own_variance) / 2

    weights, own, before = aim.weights, aim.own, loss(model.weights, model.own)
    for _ in range(20):
        if loss(weights, own) <= before:
            break
        weights, own = (weights + model.weights) / 2, (own + model.own) / 2
    return _Model(weights, own, aim.variances, aim.own_variance)
