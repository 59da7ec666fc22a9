"""A softmax over a weighted sum of members' scores and a bias per label, by Newton's method."""

import numpy as np
from numba import njit

_MOST_STEPS = 50
_ENOUGH_GAIN = 1e-7
_NEAR_FLOOR = 1e-3


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def fit_softmax(
    terms: np.ndarray,
    targets: np.ndarray,
    prior: np.ndarray,
    stiffness: np.ndarray,
    floor: np.ndarray | None = None,
) -> np.ndarray:
    """The coefficients c of softmax(terms @ c) that are likeliest under a normal prior.

    `terms` runs over texts, labels and coefficients, and `targets` shares each text's weight out
    among the labels. `stiffness` is the prior's precision. No coefficient goes below its `floor`.
    """
    floor = np.full(len(prior), -np.inf) if floor is None else floor
    return _newton(np.ascontiguousarray(terms, np.float64), targets, prior, stiffness, floor)


@njit(cache=True, nogil=True)
def _newton(
    terms: np.ndarray,
    targets: np.ndarray,
    prior: np.ndarray,
    stiffness: np.ndarray,
    floor: np.ndarray,
) -> np.ndarray:
    coefficients = prior.copy()
    loss, gradient, hessian = _derivatives(terms, targets, coefficients, prior, stiffness)
    for _ in range(_MOST_STEPS):
        for held in range(len(floor)):
            # A coefficient that presses against its floor goes to it, and the others move alone.
            if coefficients[held] <= floor[held] + _NEAR_FLOOR and gradient[held] > 0:
                hessian[held], hessian[:, held] = 0, 0
                hessian[held, held], gradient[held] = 1, coefficients[held] - floor[held]
        step, before = np.linalg.solve(hessian, gradient), loss
        if (step * gradient).sum() < _ENOUGH_GAIN:
            break
        for _ in range(_MOST_STEPS):
            trial = np.maximum(coefficients - step, floor)
            loss, gradient, hessian = _derivatives(terms, targets, trial, prior, stiffness)
            if loss <= before:
                break
            step /= 2
        coefficients = trial
    return coefficients


@njit(cache=True, nogil=True, fastmath=True)
def _derivatives(
    terms: np.ndarray,
    targets: np.ndarray,
    coefficients: np.ndarray,
    prior: np.ndarray,
    stiffness: np.ndarray,
) -> tuple[float, np.ndarray, np.ndarray]:
    texts, label_count, size = terms.shape
    gradient = stiffness * (coefficients - prior)
    loss = (gradient * (coefficients - prior)).sum() / 2
    scores = (terms.reshape(-1, size) @ coefficients).reshape(texts, label_count)
    spread, expected = np.empty((texts * label_count, size)), np.empty(size)
    for text in range(texts):
        chances, total = scores[text], 0.0
        top, weight = chances.max(), targets[text].sum()
        for label in range(label_count):
            loss += targets[text, label] * (top - chances[label])
            chances[label] = np.exp(chances[label] - top)
            total += chances[label]
        loss += weight * np.log(total)
        expected[:] = 0
        for label in range(label_count):
            chances[label] /= total
            surplus = weight * chances[label] - targets[text, label]
            for term in range(size):
                expected[term] += chances[label] * terms[text, label, term]
                gradient[term] += surplus * terms[text, label, term]
        for label in range(label_count):
            root = np.sqrt(weight * chances[label])
            for term in range(size):
                spread[text * label_count + label, term] = root * (
                    terms[text, label, term] - expected[term]
                )
    return loss, gradient, spread.T @ spread + np.diag(stiffness)
