"""Combiners: from the members' scores to probabilities, fitted on held-out scores.

Scores run over members, texts and labels. A fitted combiner holds arrays only.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from l1scope.models.system import System
from l1scope.solvers.logistic import fit_logistic
from l1scope.solvers.softmax import fit_softmax
from l1scope.support.stored import stored

# The prior of the members' weights: equal shares of TOTAL_WEIGHT, with this (low) precision.
TOTAL_WEIGHT, WEIGHT_STIFFNESS = 4.0, 0.02
# The prior of each label's scale is 1, with precision SCALE_STIFFNESS * labels ** 2: many labels
# would otherwise overfit.
SCALE_STIFFNESS = 10.0
# Each text is weighted by (its label's size) ** -RARE_LABEL_POWER, which helps rare labels.
# 0 would favour accuracy, and 1 would count every label alike.
RARE_LABEL_POWER = 0.25
# The precision of a prior that is only there to keep a fit finite.
_LOOSE = 0.01


@stored("linear", "weights", "bias")
@dataclass(frozen=True, eq=False)
class Linear:
    """The softmax of a linear function: `weights` runs over members, their labels, and labels."""

    weights: np.ndarray
    bias: np.ndarray

    def logits(self, scores: np.ndarray) -> np.ndarray:
        return (scores @ self.weights).sum(axis=0) + self.bias

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return _softmax(self.logits(scores))

    def linear(self) -> "Linear":
        return self


@stored("mean-probability", "slopes", "offsets")
@dataclass(frozen=True, eq=False)
class MeanProbability:
    """The mean of the members' probabilities, each a sigmoid per label, scaled to a sum of 1."""

    slopes: np.ndarray
    offsets: np.ndarray

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return _normalised(scores * self.slopes[:, None] + self.offsets[:, None]).mean(axis=0)

    def linear(self) -> Linear:
        weights = self.slopes[:, :, None] * np.eye(self.slopes.shape[1]) / len(self.slopes)
        return Linear(weights, self.offsets.mean(axis=0))


@stored("vote", "members", "labels")
@dataclass(frozen=True, eq=False)
class Vote:
    """Each member's top label gets a vote, and the mean score breaks ties, as less than a vote."""

    members: int
    labels: int

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        votes = np.eye(self.labels)[scores.argmax(axis=2)].sum(axis=0)
        return (votes + 0.5 * self.linear().probabilities(scores)) / (self.members + 0.5)

    def linear(self) -> Linear:
        return _weighted(np.full(self.members, 1 / self.members), np.zeros(self.labels))


@stored("stacked", "weights", "bias")
@dataclass(frozen=True, eq=False)
class Stacked:
    """One-versus-rest logistic regression over the members' probabilities."""

    weights: np.ndarray
    bias: np.ndarray

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return _normalised(self.linear().logits(_normalised(scores)))

    def linear(self) -> Linear:
        return Linear(self.weights, self.bias)


Rule = Linear | MeanProbability | Vote | Stacked


@stored("combiner", "rule", "present", "member_weights")
@dataclass(frozen=True, eq=False)
class Combiner:
    """A rule over the labels that were `present` in training. The others get probability 0."""

    rule: Rule
    present: np.ndarray
    member_weights: np.ndarray | None = None

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        probabilities = np.zeros(scores.shape[1:])
        probabilities[:, self.present] = self.rule.probabilities(scores[:, :, self.present])
        return probabilities


def _softmax(scores: np.ndarray) -> np.ndarray:
    from scipy.special import softmax

    return softmax(scores, axis=-1)


def _normalised(log_odds: np.ndarray) -> np.ndarray:
    """The sigmoid of each label's log-odds, scaled so that a text's add up to 1."""
    return _softmax(-np.logaddexp(0, -log_odds.astype(np.float64)))


def _weighted(weights: np.ndarray, bias: np.ndarray) -> Linear:
    return Linear(weights[:, None, None] * np.eye(len(bias)), bias)


def _side_by_side(scores: np.ndarray) -> np.ndarray:
    return np.hstack(list(scores))


def _fit_weights(
    scores: np.ndarray, labels: np.ndarray, signed: np.ndarray | bool = False
) -> Linear:
    """First a weight per member, then a scale per label on their sum, each with label biases."""
    members, texts, label_count = scores.shape
    rarity = np.bincount(labels)[labels] ** -RARE_LABEL_POWER
    targets = _indicators(labels, label_count) * np.float32(rarity / rarity.mean())
    # Each label has a term per member, and a last one of constant 1 for its bias.
    terms = np.ones((label_count, members + 1, texts), dtype=np.float32)
    terms[:, :-1] = scores.transpose(2, 0, 1)
    means = terms[:, :-1].mean(axis=2)
    terms[:, :-1] -= means[:, :, None]
    shared, prior = np.tile(np.arange(members), (label_count, 1)), TOTAL_WEIGHT / members
    weights, _ = _with_biases(terms, shared, targets, prior, WEIGHT_STIFFNESS, signed)
    # The second fit needs two terms a label, the weighted sum and the 1, so it reuses the last two.
    terms[:, -2] = weights.astype(np.float32) @ terms[:, :-1]
    own, stiffness = np.arange(label_count)[:, None], SCALE_STIFFNESS * label_count**2
    scales, bias = _with_biases(terms[:, -2:], own, targets, 1.0, stiffness)
    return Linear(weights[:, None, None] * np.diag(scales), bias - means @ weights * scales)


def _with_biases(
    terms: np.ndarray,
    uses: np.ndarray,
    targets: np.ndarray,
    prior: float,
    stiffness: float,
    signed: np.ndarray | bool = False,
) -> list[np.ndarray]:
    """The coefficients that `uses` numbers, negative only where `signed`, and a bias per label."""
    size, label_count = uses.max() + 1, len(terms)
    fitted = fit_softmax(
        terms,
        targets,
        np.append(np.full(size, prior), np.log(targets.mean(axis=1))),
        np.repeat([stiffness, _LOOSE], [size, label_count]),
        np.append(np.where(signed, -np.inf, np.zeros(size)), np.full(label_count, -np.inf)),
        np.column_stack([uses, size + np.arange(label_count)]),
    )
    return np.split(fitted, [size])


def _indicators(labels: np.ndarray, label_count: int) -> np.ndarray:
    return np.arange(label_count)[:, None] == labels


def _fit_temperature(scores: np.ndarray, labels: np.ndarray) -> Linear:
    members, _, label_count = scores.shape
    terms, targets = scores.mean(axis=0).T[:, None], _indicators(labels, label_count)
    [sharpness] = fit_softmax(terms, targets, np.ones(1), np.full(1, _LOOSE))
    # It stays positive, so that the top label is always the members' own.
    return _weighted(np.full(members, max(sharpness, 0.01) / members), np.zeros(label_count))


def _fit_sigmoids(scores: np.ndarray, labels: np.ndarray) -> MeanProbability:
    """Platt scaling of each member's score for each label, with targets softened as Platt's are."""
    members, texts, label_count = scores.shape
    fitted, terms = np.empty((2, members, label_count)), np.zeros((2, 2, texts))
    for member, label in np.ndindex(members, label_count):
        own = labels == label
        share = np.where(own, 1 - 1 / (own.sum() + 2), 1 / ((~own).sum() + 2))
        terms[1, 0], terms[1, 1] = scores[member, :, label], 1
        targets = np.stack([1 - share, share])
        fitted[:, member, label] = fit_softmax(terms, targets, np.zeros(2), np.full(2, 1e-6))
    return MeanProbability(*fitted)


def _own_probabilities(scores: np.ndarray, _labels: np.ndarray) -> MeanProbability:
    return MeanProbability(np.ones(scores.shape[::2]), np.zeros(scores.shape[::2]))


def _fit_lda(scores: np.ndarray, labels: np.ndarray) -> Linear:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    lda = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
    lda.fit(_side_by_side(scores).astype(np.float64), labels)
    weights, bias = lda.coef_.T, lda.intercept_
    if scores.shape[2] == 2:  # scikit-learn gives the second label's log-odds alone.
        weights, bias = weights * [-0.5, 0.5], bias * [-0.5, 0.5]
    return Linear(weights.reshape(len(scores), -1, len(bias)), bias)


def _fit_stacked(scores: np.ndarray, labels: np.ndarray) -> Stacked:
    weights, bias = fit_logistic(_side_by_side(_normalised(scores)), labels, scores.shape[2])
    return Stacked(weights.reshape(len(scores), -1, len(bias)), bias)


class Method(NamedTuple):
    fit: Callable[[np.ndarray, np.ndarray], Rule]
    description: str
    learns: bool = True


COMBINERS = {
    "weights": Method(
        _fit_weights, "a softmax with a weight per member, and a scale and bias per label"
    ),
    "mean-probability": Method(_fit_sigmoids, "the mean of Platt-scaled probabilities"),
    "vote": Method(lambda scores, _: Vote(*scores.shape[::2]), "a plurality vote", learns=False),
    "lda": Method(_fit_lda, "linear discriminant analysis with shrinkage"),
    "logistic": Method(_fit_stacked, "logistic regression over the members' probabilities"),
    "temperature": Method(_fit_temperature, "a softmax of the mean score, with a temperature"),
    "log-odds": Method(_own_probabilities, "reading the scores as log-odds", learns=False),
}


def inner_folds_of(system: System) -> int:
    """The inner folds that its members must be refitted on: none if the combiner learns nothing."""
    return system.inner_folds * COMBINERS[system.combiner].learns


def fit_combiner(
    name: str, scores: np.ndarray, labels: np.ndarray, signed: np.ndarray | bool = False
) -> Combiner:
    """`signed` marks the members to which `weights` may give a weight below 0."""
    present, labels = np.unique(labels, return_inverse=True)
    if name != "weights":
        return Combiner(COMBINERS[name].fit(scores[:, :, present], labels), present)
    rule = _fit_weights(scores[:, :, present], labels, signed)
    return Combiner(rule, present, rule.weights.trace(axis1=1, axis2=2) / len(present))
