"""The members on token states, with a real small encoder."""

import hashlib
import json
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import scipy.linalg
import torch
from distributed import LocalCluster
from sklearn.kernel_ridge import KernelRidge

import l1scope
from l1scope.annotation.cache import cache_sizes, clear_cache
from l1scope.annotation.states import language_model, moments, reader, vectors
from l1scope.corpus.folds import Split
from l1scope.models.held_out import Folds
from l1scope.models.members.moments import member as member_module
from l1scope.models.members.moments.vectors import MomentVectors
from l1scope.support.paths import SAMPLE
from l1scope.support.workers import Workers

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
ESSAYS = pl.read_csv(SAMPLE)
TRAINING, NEW = (
    ESSAYS.filter(pl.col("writer").rank("dense") % 8 > 0),
    ESSAYS.filter(pl.col("writer").rank("dense") % 8 == 0),
)
ALONE = '[[members]]\nkind = "token-states"\n'


@pytest.fixture(scope="module")
def small():
    return language_model.find_language_model(SMALL, "en", "cpu").ready(Workers())


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    (path := tmp_path_factory.mktemp("system") / "states.toml").write_text(ALONE)
    return path


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "essays.l1scope"
    l1scope.train(TRAINING, path, system="contextual", language_model=SMALL, folds=2)
    return path


def copy_of(model, folder):
    return shutil.copytree(model.files(), folder / "encoder")


@pytest.mark.parametrize("subwords", [1, 5, 12, 40])
def test_a_vector_is_the_square_root_of_the_second_moments(subwords):
    states = torch.randn(2, subwords, 12, generator=torch.Generator().manual_seed(subwords))
    unchanged = np.tile(np.vstack([np.zeros(12), np.eye(12)]).astype(np.float32), (2, 1, 1))
    rows = torch.nn.functional.normalize(states, dim=2).double().numpy()
    root = sum(scipy.linalg.polar(layer)[1] for layer in rows)
    expected = np.where(np.eye(12), root / 2**0.5, root)[np.triu_indices(12)]
    expected *= 127 / np.abs(expected).max()
    np.testing.assert_allclose(moments.vector_of(states, unchanged), expected, atol=0.6)


@pytest.mark.parametrize("subwords", [3, 50])
def test_the_subwords_shares_add_up_to_the_score(subwords):
    states = torch.randn(2, 200, 16, generator=torch.Generator().manual_seed(0))
    whitening, own = moments.fit_whitening(states), states[:, :subwords]
    weights = np.random.default_rng(0).normal(size=(16 * 17 // 2, 3)).astype(np.float32)
    vector = moments.vector_of(own, whitening).astype(float)
    shares = moments.subword_shares(own, whitening, weights)
    assert shares.shape == (subwords, 3)
    np.testing.assert_allclose(shares.sum(0), vector @ weights / np.linalg.norm(vector), atol=1e-4)


@pytest.mark.parametrize("in_integers", [True, False])
def test_cosines_of_bytes_are_exact(monkeypatch, in_integers):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_vnni": in_integers})
    monkeypatch.setattr("l1scope.models.members.moments.vectors._TILE", 4)
    rows = np.random.default_rng(0).integers(-127, 128, (10, 150_000), dtype=np.int8)
    rows[:2] = 127  # Their product does not fit in 32 bits.
    scales = 1 / np.linalg.norm(rows.astype(float), axis=1)
    unit = rows * scales[:, None]
    found = MomentVectors(rows, scales).cosines(Workers(2))
    np.testing.assert_allclose(np.tril(found), np.tril(unit @ unit.T), atol=1e-4)


def test_a_text_is_read_whole_and_as_it_would_be_alone(small):
    texts = [" ".join(ESSAYS["text"][:9]), *ESSAYS["text"][9:14], "", "[SEP]"]
    together = reader.read(small, texts)
    assert together[0].last_characters[-1] == len(texts[0]) - 1
    assert together[0].states.shape[1] > 512
    assert [one.states.shape[1] for one in together[-2:]] == [0, 3]
    for text, reading in zip(texts, together, strict=True):
        [alone] = reader.read(small, [text])
        torch.testing.assert_close(alone.states, reading.states, atol=1e-4, rtol=0)


def test_the_reference_text_is_the_one_that_saved_models_were_whitened_by():
    digest = hashlib.sha256("\n".join(vectors.reference_texts()).encode()).hexdigest()
    assert digest[:16] == "15f2619dc6d157cd"


def test_held_out_scores_are_those_of_kernel_ridge_on_the_fold(small):
    tokens = l1scope.annotate_corpus(ESSAYS).tokens
    labels = ESSAYS["l1"].rank("dense").to_numpy().astype(int) - 1
    split = Split(np.arange(100), np.arange(100, 120))
    folds = Folds([split], labels[None], 4, np.arange(120), 0)
    member = member_module.MomentMember("states", False, 0.1, model=small)
    [[scores]] = member.held_out([member], tokens, folds, Workers(), "")
    found = MomentVectors.of(tokens, small, Workers())
    unit = found.rows * found.scales[:, None]
    gram, signs = unit @ unit.T + 1, 2 * np.eye(4)[labels] - 1
    ridge = KernelRidge(alpha=0.1, kernel="precomputed").fit(gram[:100, :100], signs[:100])
    np.testing.assert_allclose(scores.test[0], ridge.predict(gram[100:, :100]), atol=1e-3)


def test_a_saved_model_predicts_what_its_fold_did(alone, tmp_path):
    options = {"system": alone, "language_model": SMALL}
    held_out = l1scope.evaluate(TRAINING, test=NEW, **options).evaluation.predictions
    l1scope.train(TRAINING, tmp_path / "model", folds=2, **options)
    predicted = l1scope.predict(tmp_path / "model", NEW).table.drop_nulls("predicted")
    both = predicted.join(held_out, "id")
    assert both.height > 10
    np.testing.assert_allclose(both["p_German"], both["p_German_right"], atol=2e-3)
    classifier = l1scope.L1Classifier(alone, language_model=SMALL)
    classifier.fit(TRAINING["text"], TRAINING["l1"], TRAINING["writer"])
    probabilities = classifier.predict_proba(NEW["text"])[:, 1]
    np.testing.assert_allclose(probabilities, held_out["p_German"], atol=2e-3)


def test_the_evidence_adds_up_and_lies_on_words(saved):
    predictions = l1scope.predict(saved, NEW[:1])
    explained = predictions.explain(top=None, labels=4)
    odds = np.exp(
        explained.group_by("label")
        .agg(pl.sum("contribution"))
        .sort("label")["contribution"]
        .to_numpy()
    )
    np.testing.assert_allclose(odds / odds.sum(), predictions.table.row(0)[3:], atol=1e-3)
    words = explained.filter(view="contextual")["feature"]
    assert len(words) > 100 and set(words) <= set(predictions.tokens.form.values)


def test_a_study_has_its_verdict_and_records_the_weights(small):
    results = l1scope.study(ESSAYS, system="contextual", language_model=SMALL, folds=3)
    [verdict] = results.evaluation.verdicts
    assert verdict.system == "contextual" and verdict.permutations > 20
    assert verdict.checks.filter(check="permuted labels")["accuracy"].item() < 0.35
    method = " ".join(results.evaluation.method)
    assert small.digest in method and small.precision in method
    assert f"--language-model {SMALL}" in results.record.command


def test_the_language_model_never_sees_what_is_masked(alone, monkeypatch):
    seen = []

    def spy(texts, model, workers):
        seen.extend(texts)
        return np.random.default_rng(0).integers(-9, 9, (len(texts), 8), dtype=np.int8)

    monkeypatch.setattr(vectors, "text_vectors", spy)
    named = ESSAYS.with_columns(pl.col("text").str.replace(r"\. ", " in Germany. "))
    l1scope.evaluate(named, system=alone, language_model=SMALL, mask="names", folds=2)
    assert len(seen) == len(ESSAYS) and all(" in █" in text for text in seen)
    assert not any("Germany" in text for text in seen)


def test_states_are_cached_for_each_text_and_can_be_cleared(small, tmp_path, monkeypatch):
    whitening, read = vectors.whitening_of(small, Workers()), []
    monkeypatch.setenv("L1SCOPE_CACHE", str(tmp_path))
    monkeypatch.setattr(vectors, "whitening_of", lambda *_: whitening)
    monkeypatch.setattr(vectors, "read", lambda *args: read.extend(args[1]) or reader.read(*args))
    first = vectors.text_vectors(["One text.", "Another.", "One text."], small, Workers())
    second = vectors.text_vectors(["Another.", "A third."], small, Workers())
    assert read == ["One text.", "Another.", "A third."]
    assert (first[0] == first[2]).all() and (first[1] == second[0]).all()
    assert cache_sizes()["states"] > 3 * small.features
    clear_cache("states")
    assert cache_sizes()["states"] == 0


def test_a_saved_model_with_other_layers_gets_vectors_of_its_own(small):
    texts, other = ESSAYS["text"][:2].to_list(), replace(small, layers=(2, 4))
    assert small.layers == (4,)
    usual, found = (vectors.text_vectors(texts, model, Workers()) for model in (small, other))
    whitening = vectors.whitening_of(other, Workers())
    expected = [moments.vector_of(one.states, whitening) for one in reader.read(other, texts)]
    assert len(whitening) == 2 and (found != usual).mean() > 0.3
    np.testing.assert_allclose(found, expected, atol=1)


def test_a_saved_model_stops_on_other_weights(saved, small, tmp_path):
    folder = copy_of(small, tmp_path)
    same = l1scope.predict(saved, NEW[:1], language_model=folder).table
    assert same.equals(l1scope.predict(saved, NEW[:1]).table)
    with (folder / "model.safetensors").open("r+b") as file:
        file.seek(-4, 2)
        file.write(b"edit")
    with pytest.raises(l1scope.L1scopeError, match="other weights"):
        l1scope.predict(saved, NEW[:1], language_model=folder)


def test_a_model_from_a_folder_keeps_only_the_folders_name(alone, small, tmp_path):
    folder = copy_of(small, tmp_path)
    l1scope.train(TRAINING, tmp_path / "model", system=alone, language_model=folder, folds=2)
    assert tmp_path.name not in zipfile.ZipFile(tmp_path / "model").read("model.json").decode()
    with pytest.raises(l1scope.L1scopeError, match=r'folder "encoder".*--language-model'):
        l1scope.predict(tmp_path / "model", NEW[:1])


def test_code_that_comes_with_a_model_is_never_run(small, tmp_path):
    folder = copy_of(small, tmp_path)
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((folder / "config.json").read_text())
    config |= {"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModel": "own.M"}}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(l1scope.L1scopeError, match="cannot be loaded"):
        reader.read(small.at(str(folder)), ["A text."])
    assert not (tmp_path / "ran").exists()


def test_what_cannot_be_used_is_refused(small, tmp_path, monkeypatch):
    def refused(match, **options):
        with pytest.raises(l1scope.L1scopeError, match=match):
            l1scope.evaluate(ESSAYS, **{"system": "contextual", "folds": 2} | options)

    (tmp_path / "pytorch_model.bin").touch()
    refused("not a folder with a model.safetensors", language_model=tmp_path)
    refused("is for --system contextual", system="default", language_model=SMALL)
    with pytest.raises(l1scope.L1scopeError, match='--device "gpu9"'):
        replace(small, device="gpu9").ready(Workers())
    monkeypatch.setattr(member_module, "MOST_TEXTS", 100)
    monkeypatch.setattr("l1scope.api.steps.designing.annotated", None)
    refused("up to 100 texts")
    monkeypatch.setattr(language_model, "find_spec", lambda name: None)
    refused(r"pip install.*\[contextual\]")


def test_a_cluster_makes_the_vectors_that_this_machine_makes(small, tmp_path, monkeypatch):
    texts = ESSAYS["text"][:3].to_list()
    here = vectors.text_vectors(texts, small, Workers())
    monkeypatch.setenv("L1SCOPE_CACHE", str(tmp_path))
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        workers = Workers(scheduler=cluster.scheduler_address)
        there = vectors.text_vectors(texts, small.ready(workers), workers)
    assert np.abs(there.astype(int) - here).max() <= 1
