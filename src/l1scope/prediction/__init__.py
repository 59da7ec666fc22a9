"""Trained models: making one, keeping it in a file, and predicting and explaining with it."""

from l1scope.prediction.commands import predict, train
from l1scope.prediction.model import Model, Predictions, load_model

__all__ = ["Model", "Predictions", "load_model", "predict", "train"]
