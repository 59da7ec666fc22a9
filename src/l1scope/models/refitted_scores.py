"""Held-out scores of members that are fitted anew in each split."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from l1scope.features.counts import Counts, count
from l1scope.features.view import Measures, View
from l1scope.folds import Split
from l1scope.models.members import fit_member, fit_rows
from l1scope.models.primal import SharedFeatures
from l1scope.models.system import Member
from l1scope.models.trials import Request, Scores, Trial
from l1scope.tokens import Tokens
from l1scope.workers import Workers

Views = tuple[View | Measures, ...]


def refitted_scores(
    requests: Sequence[Request], tokens: Tokens, trial: Trial, workers: Workers, step: str
) -> Iterator[list[Scores]]:
    """Each member's scores in each split. Counts are kept only as long as a member needs them."""
    counts: dict[View | Measures, Counts] = {}
    shared: dict[Views, SharedFeatures] = {}
    views_of = [tuple(part.view for part in member.inputs) for member, _ in requests]
    for position, (member, inner_folds) in enumerate(requests):
        views, later = views_of[position], views_of[position + 1 :]
        source: SharedFeatures | Mapping[View | Measures, Counts]
        if not member.is_kernel:
            counts |= {view: count(view, tokens, workers) for view in views if view not in counts}
            source = {view: counts[view] for view in views}
        else:
            if views not in shared:
                parts = (
                    shared.pop((view,))
                    if (view,) in shared
                    else SharedFeatures.of(count(view, tokens, workers))
                    for view in views
                )
                shared[views] = SharedFeatures.side_by_side(list(parts))
            source = shared[views]
        needed = {view for others in later for view in others}
        counts = {view: held for view, held in counts.items() if view in needed}
        shared = {key: held for key, held in shared.items() if needed.issuperset(key)}
        task = partial(_refit, member, inner_folds, source, trial)
        yield list(workers.map(task, trial.splits, f"{step} ({member.name})"))


def _refit(
    member: Member,
    inner_folds: int,
    source: SharedFeatures | Mapping[View | Measures, Counts],
    trial: Trial,
    split: Split,
) -> Scores:
    inner, test, cutoff = [], [], None
    for labelling in range(len(trial.labellings)):
        training = trial.training(split, labelling)
        if isinstance(source, SharedFeatures):
            *_, scores, held = fit_rows(
                member, source.matrix, training, inner_folds, source.private
            )
            width = source.width
        else:
            fit = fit_member(member, source, training, inner_folds)
            scores, held, width, cutoff = fit.scores, fit.inner, len(fit.weights), fit.cutoff
        inner.append(held)
        test.append(scores[split.test])
    solver = "primal" if member.is_kernel else "refitted"
    return Scores(np.stack(inner), np.stack(test), width, solver, cutoff)
