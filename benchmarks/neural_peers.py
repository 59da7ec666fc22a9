"""The neural peers of `contextual`, as their users would write them with `transformers`.

    python benchmarks/neural_peers.py fine-tuned|mean-pooled CORPUS ENCODER OUT.csv [FOLD ...]

The table of predictions is one that `l1scope evaluate --predictions` takes.
"""

import sys
import time

import numpy as np
import polars as pl
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

EPOCHS, BATCH, ENCODER_RATE, HEAD_RATE = 8, 8, 3e-5, 1e-3


def batches(tokenizer, texts, rows, rng=None):
    """Texts of like length go together, to save padding. `rng` varies batches and order."""
    lengths = np.array([len(texts[row]) for row in rows], dtype=float)
    if rng:
        lengths *= rng.uniform(0.9, 1.1, len(rows))
    groups = np.array_split(np.asarray(rows)[lengths.argsort()], -(-len(rows) // BATCH))
    for position in rng.permutation(len(groups)) if rng else range(len(groups)):
        chosen = [texts[row] for row in groups[position]]
        inputs = tokenizer(
            chosen, padding=True, truncation=True, pad_to_multiple_of=16, return_tensors="pt"
        )
        yield groups[position], inputs


def pooled(model, inputs):
    mask = inputs["attention_mask"][:, :, None]
    return (model(**inputs).last_hidden_state * mask).sum(1) / mask.sum(1)


def fine_tuned(encoder, texts, labels, tests):
    """The head reads the mean state. On so few texts, one on the first token learns too slowly."""
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    for test in tests:
        torch.manual_seed(0)
        rng, training = np.random.default_rng(0), np.flatnonzero(~test)
        # No dropout in attention and a fixed table of subwords make it quicker on a CPU.
        model = AutoModel.from_pretrained(encoder, attention_probs_dropout_prob=0).train()
        model.get_input_embeddings().requires_grad_(False)
        head = torch.nn.Linear(model.config.hidden_size, int(labels.max()) + 1)
        rates = [{"params": model.parameters()}, {"params": head.parameters(), "lr": HEAD_RATE}]
        optimizer = torch.optim.AdamW(rates, ENCODER_RATE, fused=True)
        steps = EPOCHS * -(-len(training) // BATCH)
        schedule = get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
        for epoch in range(1, EPOCHS + 1):
            losses = []
            for rows, inputs in batches(tokenizer, texts, training, rng):
                with torch.autocast("cpu", torch.bfloat16):
                    states = pooled(model, inputs)
                loss = torch.nn.functional.cross_entropy(head(states), torch.tensor(labels[rows]))
                loss.backward()
                torch.nn.utils.clip_grad_norm_([*model.parameters(), *head.parameters()], 1.0)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                losses.append(loss.item())
            print(f"epoch {epoch}: training loss {np.mean(losses):.3f}", flush=True)
        model.eval()
        with torch.inference_mode():
            for rows, inputs in batches(tokenizer, texts, np.flatnonzero(test)):
                yield rows, head(pooled(model, inputs)).argmax(axis=1).numpy()


def mean_pooled(encoder, texts, labels, tests):
    tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    vectors = np.zeros((len(texts), model.config.hidden_size))
    with torch.inference_mode():
        for rows, inputs in batches(tokenizer, texts, range(len(texts))):
            vectors[rows] = pooled(model, inputs)
    for test in tests:
        classifier = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
        yield test, classifier.fit(vectors[~test], labels[~test]).predict(vectors[test])


PEERS = {"fine-tuned": fine_tuned, "mean-pooled": mean_pooled}

if __name__ == "__main__":
    peer, corpus, encoder, out, *chosen = sys.argv[1:]
    table = pl.read_ndjson(corpus)
    names, labels = np.unique(table["l1"].to_numpy().astype(str), return_inverse=True)
    folds = table["fold"].to_numpy()
    tests = [folds == int(fold) for fold in chosen or np.unique(folds)]
    predicted = np.zeros_like(labels)
    for rows, answers in PEERS[peer](encoder, table["text"].to_list(), labels, tests):
        predicted[rows] = answers
    table.select("id", predicted=names[predicted]).filter(np.any(tests, axis=0)).write_csv(out)
    print(f"{len(tests)} folds in {time.process_time():.0f} s of processor time")
