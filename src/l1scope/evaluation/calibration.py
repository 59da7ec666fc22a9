"""Whether a probability of 0.8 is right eight times in ten."""

import numpy as np
import polars as pl

BINS, STEPS = 10, 20


def reliability(confidence: np.ndarray, right: np.ndarray) -> pl.DataFrame:
    """Mean confidence in the top label, and accuracy, in bins of equal width."""
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int) + 1
    texts = pl.DataFrame({"bin": bins, "confidence": confidence, "accuracy": right})
    return texts.group_by("bin").agg(pl.all().mean(), texts=pl.len()).sort("bin")


def calibration_error(bins: pl.DataFrame) -> float:
    """The expected calibration error: the gap in each bin, weighted by its texts."""
    gaps = (bins["confidence"] - bins["accuracy"]).abs()
    return float(np.average(gaps, weights=bins["texts"]))


def coverage(confidence: np.ndarray, right: np.ndarray) -> pl.DataFrame:
    """Accuracy when only the most confident 5%, 10% and so on of the texts are answered."""
    running = np.cumsum(right[np.argsort(-confidence, kind="stable")])
    answered = np.unique(np.ceil(np.arange(1, STEPS + 1) * len(right) / STEPS).astype(int))
    return pl.DataFrame(
        {"answered": answered / len(right), "accuracy": running[answered - 1] / answered}
    )
