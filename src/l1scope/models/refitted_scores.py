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
from l1scope.models.trials import MemberScores, Request, Scores, Trial
from l1scope.tokens import Tokens
from l1scope.workers import Workers


def refitted_scores(
    requests: Sequence[Request],
    tokens: Tokens,
    trials: Sequence[Trial],
    workers: Workers,
    step: str,
) -> Iterator[MemberScores]:
    """A view is counted once, and kept only as long as a member needs it."""
    counts: dict[View | Measures, Counts] = {}
    shared: dict[View | Measures, SharedFeatures] = {}
    work = [(trial, split) for trial in trials for split in trial.splits]
    for position, (member, inner_folds) in enumerate(requests):
        views = [part.view for part in member.inputs]
        for view in views:
            if member.is_kernel and view not in shared:
                shared[view] = SharedFeatures.of(count(view, tokens, workers))
            elif not member.is_kernel and view not in counts:
                counts[view] = count(view, tokens, workers)
        later = {part.view for other, _ in requests[position + 1 :] for part in other.inputs}
        source: SharedFeatures | Mapping[View | Measures, Counts] = (
            SharedFeatures.side_by_side([shared[view] for view in views])
            if member.is_kernel
            else {view: counts[view] for view in views}
        )
        counts = {view: held for view, held in counts.items() if view in later}
        shared = {view: held for view, held in shared.items() if view in later}
        named = f"{step} ({member.name})"
        done = workers.map(partial(_refit, member, inner_folds, source), work, named)
        results = iter(list(done))
        yield [[next(results) for _ in trial.splits] for trial in trials]


def _refit(
    member: Member,
    inner_folds: int,
    source: SharedFeatures | Mapping[View | Measures, Counts],
    work: tuple[Trial, Split],
) -> Scores:
    trial, split = work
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
