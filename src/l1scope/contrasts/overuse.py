"""The table of overuse and underuse: ratios, tests and dispersion for every label and feature."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from l1scope.contrasts.comparison import Comparison
from l1scope.contrasts.ratios import rate_ratios
from l1scope.contrasts.results import FALSE_DISCOVERY_RATE
from l1scope.contrasts.tails import upper_tails
from l1scope.contrasts.usage import Usage, summing
from l1scope.workers import Workers

# The numbers in a dense block of features by parts.
BLOCK_SIZE = 500_000


def overuse_table(
    usages: Sequence[Usage], pools: Sequence[Comparison], workers: Workers
) -> pl.DataFrame:
    """A row per tested label and feature, with the false-discovery rate held over all of them."""
    jobs = [(usage, pool) for usage in usages for pool in pools]
    table = pl.concat(workers.map(_view_rows, jobs, "Contrasting labels"))
    q = pl.Series(benjamini_hochberg(table["p"].to_numpy()))
    return table.with_columns(q=q, significant=q <= FALSE_DISCOVERY_RATE)


def benjamini_hochberg(p: np.ndarray) -> np.ndarray:
    """The lowest false-discovery rate that admits each p (Benjamini and Hochberg 1995)."""
    descending = np.argsort(-p)
    q = np.empty(len(p))
    q[descending] = np.minimum.accumulate(p[descending] * len(p) / np.arange(len(p), 0, -1))
    return q


def _view_rows(job: tuple[Usage, Comparison]) -> pl.DataFrame:
    usage, pool = job
    uses, chances = (pool.summed @ usage.uses).T.tocsr(), (pool.summed @ usage.chances).T.tocsr()
    width = max(len(pool.writer), len(pool.labels) * (pool.cell.max() + 1))
    step = max(BLOCK_SIZE // width, 1)
    blocks = [
        _statistics(uses[block], chances[usage.chance_of[block]].toarray(), pool, usage.scale)
        for block in (slice(start, start + step) for start in range(0, len(usage.names), step))
    ]
    features = pl.DataFrame(
        {
            "view": usage.view.name,
            "feature": usage.names,
            "description": list(map(usage.view.gloss, usage.names)),
            "unit": usage.units,
        }
    )
    rows = features.join(
        pl.DataFrame({"label": pool.labels}), how="cross", maintain_order="left_right"
    )
    return rows.hstack(pl.concat(blocks)).filter(pl.col("label").is_in(pool.tested))


def _statistics(uses: csr_array, chances: np.ndarray, pool: Comparison, scale: int) -> pl.DataFrame:
    """A row per feature and label of the pool, for one block of features."""
    dense = uses.toarray()
    ratios_within = partial(rate_ratios, dense, chances, pool.writer, pool.label)
    adjusted, raw = ratios_within(pool.cell), ratios_within(np.zeros_like(pool.cell))
    # The test is one-sided in the ratio's direction, and doubled: the two cannot disagree.
    signs = np.nan_to_num(np.sign(adjusted.ratio - 1)) * np.isin(pool.labels, pool.tested)
    tails = upper_tails(_scores(dense, chances, pool), pool.writer_label, pool.strata, signs)

    by_label = summing(pool.label).T.astype(np.float64)
    used, had = dense @ by_label, chances @ by_label
    with np.errstate(invalid="ignore"):
        columns = {
            "ratio": adjusted.ratio,
            "p": np.minimum(2 * tails, 1),
            "ratio_low": adjusted.low,
            "ratio_high": adjusted.high,
            "raw_ratio": raw.ratio,
            "raw_low": raw.low,
            "raw_high": raw.high,
            "count": used.astype(np.int64),
            "other_count": _others(used).astype(np.int64),
            "rate": scale * used / had,
            "other_rate": scale * _others(used) / _others(had),
            **_dispersion(uses, chances, used, had, pool),
        }
    table = pl.DataFrame({name: x.ravel() for name, x in columns.items()}, nan_to_null=True)
    return table.with_columns(
        pl.col("topics").cast(pl.Int64),
        direction=pl.when(pl.coalesce("ratio", "raw_ratio") > 1)
        .then(pl.lit("over"))
        .otherwise(pl.lit("under")),
        note=pl.when(pl.col("ratio").is_null()).then(pl.lit("not estimable")),
    )


def _others(by_label: np.ndarray) -> np.ndarray:
    return by_label.sum(axis=1, keepdims=True) - by_label


def _scores(uses: np.ndarray, chances: np.ndarray, pool: Comparison) -> np.ndarray:
    """Each writer's uses beyond what their topics and levels lead one to expect. Blind to labels.

    Dividing by the root of the opportunities lets long and short texts vary alike. A writer who
    had no opportunity gets NaN.
    """
    by_cell, by_writer = (summing(of).T.astype(np.float64) for of in (pool.cell, pool.writer))
    rates = uses @ by_cell / np.maximum(chances @ by_cell, 1)
    with np.errstate(invalid="ignore"):
        scores = (uses - chances * rates[:, pool.cell]) @ by_writer / np.sqrt(chances @ by_writer)
    return np.ascontiguousarray(scores)


def _dispersion(
    uses: csr_array, chances: np.ndarray, used: np.ndarray, had: np.ndarray, pool: Comparison
) -> dict[str, np.ndarray]:
    """How a label's uses spread over its writers and topics.

    DP (Gries 2008) is half the summed gaps between the writers' shares of the uses and of the
    opportunities. That equals the sum of the positive gaps, which only users can have.
    """
    by_writer = summing(pool.writer).T
    users = (uses @ by_writer).tocoo()
    place = users.row, pool.writer_label[users.col]
    share = users.data / used[place]
    due = (chances @ by_writer)[users.row, users.col] / had[place]
    writers, top, dp = np.zeros(used.shape, np.int64), np.zeros(used.shape), np.zeros(used.shape)
    np.add.at(writers, place, 1)
    np.maximum.at(top, place, share)
    np.add.at(dp, place, np.maximum(share - due, 0))

    topics = np.full(used.shape, np.nan)
    if pool.topic is not None:
        pairs, pair_of = np.unique(pool.topic * used.shape[1] + pool.label, return_inverse=True)
        seen = (uses @ summing(pair_of).T).sign()
        topics = (seen @ summing(pairs % used.shape[1]).T).toarray()
    return {
        "writers": writers,
        "label_writers": np.broadcast_to(np.bincount(pool.writer_label), used.shape),
        "other_writers": _others(writers),
        "topics": topics,
        "top_writer_share": np.where(used > 0, top, np.nan),
        "dp": np.where(used > 0, dp, np.nan),
    }
