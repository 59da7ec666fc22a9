"""`contextual` beside `default` and the neural peers, and its memory on many texts."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from against_peers import scores
from inputs import cut_micusp, shared_corpus
from timing import cost_of, l1scope_cost, row

from l1scope.annotation.states.language_model import MULTILINGUAL_MODEL
from l1scope.evaluation.significance import mcnemar
from l1scope.support.paths import cache_folder

ON_GIVEN_FOLDS = "--folds-from", "fold", "--tables-only"


def cold(shared, scratch):
    """From an empty cache, with the pipeline and the language model already downloaded."""
    path, out, pooled = shared_corpus(shared, "merlin-de"), scratch / "out", scratch / "pooled.csv"
    (scratch / "pipelines").symlink_to(cache_folder() / "pipelines")
    env = os.environ | {"L1SCOPE_CACHE": str(scratch)}
    command = "evaluate", path, *ON_GIVEN_FOLDS, "-o", out, "--system", "contextual"
    own = l1scope_cost(*command, env=env)
    script = Path(__file__).with_name("neural_peers.py")
    peer = cost_of(sys.executable, script, "mean-pooled", path, MULTILINGUAL_MODEL, pooled)
    row("contextual", own, "mean-pooled", peer, f"{peer.seconds / own.seconds:.1f}")
    l1scope_cost(*command, "--predictions", pooled, env=env)
    table = pl.read_csv(out / "tables" / "scores.csv")
    for cells in table["system", "accuracy", "macro_f1"].rows():
        row(*cells)


def tuned(shared, scratch, *files):
    """On the folds of `merlin-de` in the tables that `neural_peers.py fine-tuned` wrote."""
    path, out = shared_corpus(shared, "merlin-de"), scratch / "out"
    l1scope_cost("evaluate", path, *ON_GIVEN_FOLDS, "-o", out, "--system", "contextual")
    peer = pl.concat(map(pl.read_csv, files)).rename({"predicted": "peer"})
    both = pl.read_csv(out / "tables" / "predictions.csv").join(peer, "id", validate="1:1")
    truth, own, other = both["label", "predicted", "peer"].to_numpy().T
    row(f"{both.height} texts", "contextual", *scores(truth, [own]))
    row(f"{both.height} texts", "fine-tuned", *scores(truth, [other]))
    ours, theirs = own == truth, other == truth
    p = mcnemar(ours, theirs, np.arange(both.height))  # Each text has its own writer.
    row("alone right", (ours & ~theirs).sum(), (theirs & ~ours).sum(), f"p = {p:.2g}")


def cached(shared, scratch):
    for name in ("merlin-de", "cowsl2h"):
        command = "evaluate", shared_corpus(shared, name), *ON_GIVEN_FOLDS, "-o", scratch / "out"
        default, own = (
            min(l1scope_cost(*command, "--system", system) for _ in range(2))
            for system in ("default", "contextual")
        )
        row(name, default, own, f"{own.seconds / default.seconds:.1f}")


def large(shared, scratch):
    """As many texts as TOEFL11 has, and about as long. MICUSP is smaller, so they overlap."""
    command = "evaluate", cut_micusp(shared, scratch, 12_100, 320, 160), "--label", "topic"
    options = *ON_GIVEN_FOLDS, "--system", "contextual", "--jobs", 2, "-o", scratch / "out"
    row("12,100 texts", l1scope_cost(*command, *options))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cold, tuned, cached, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("files", nargs="*", help="for tuned: the peer's predictions")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        parts[arguments.part](arguments.shared, Path(folder), *arguments.files)
