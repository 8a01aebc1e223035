"""Gives every common verb a likelihood for each sort: its labels, or a guess from the pretrained models.

The guess is a small network, trained on the labelled verbs with each one's own labels hidden.
"""

from collections import Counter, defaultdict
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from corpus import NO, Corpus
from fitting import Array, Params, fit, initial, random
from pretrained import Pretrained, unit
from styles import words_of
from wordnet import WordNet

PROMPTS = ("to {} the [MASK].", "{} with a [MASK].")
# Labels are certain and a guess isn't, so guesses are fitted as if a verb that is asked about held this many times as often.
POSITIVE_WEIGHT = 6


def _standard(x: Array, axis: int) -> Array:
    scaled: Array = (x - x.mean(axis, keepdims=True)) / (x.std(axis, keepdims=True) + 1e-6)
    return scaled


def _by_sort(scores: Array, members: list[list[int]]) -> list[Array]:
    """Sums up verbs' scores for words as scores for sorts: the mean over a sort's words, and over its best three."""
    scores = _standard(scores, 1)
    mean = np.stack([scores[:, m].mean(1) for m in members], 1)
    best = np.stack([np.sort(scores[:, m], 1)[:, -3:].mean(1) for m in members], 1)
    return [mean, best, _standard(mean, 1) / 2, best - best.mean(0)]


def _mentions(verbs: list[str], corpus: Corpus, wordnet: WordNet) -> list[Array]:
    """Counts, for each verb and sort, how often the verb's glosses name such things, and how often their names and glosses have the verb."""
    sorts_of = defaultdict[str, Counter[int]](Counter)
    for n, sort in enumerate(corpus.sorts):
        for name in sort.names:
            if " " not in name:
                sorts_of[name][n] += 1
    named, used = np.zeros((2, len(verbs), len(corpus.sorts)), np.float32)
    for i, verb in enumerate(verbs):
        for rank, sense in enumerate(wordnet.senses["v"][verb]):
            for word in set(words_of(wordnet.synsets[sense].gloss)) - {verb}:
                for n in (found := sorts_of[word]):
                    named[i, n] += 1 / len(found) / (1 + rank) ** 0.5
    forms = {stem + ending: i for i, v in enumerate(verbs) for stem in (v, v[:-1], v + v[-1]) for ending in ("ing", "ed", "er")}
    forms |= {verb: i for i, verb in enumerate(verbs)}
    for n, sort in enumerate(corpus.sorts):
        concepts = {c for name in sort.names for c in wordnet.senses["n"].get(name.replace(" ", "_"), []) if set(sort.concepts) & set(wordnet.ancestors(c))}
        for text in sort.names + [wordnet.synsets[c].gloss for c in concepts]:
            used[[forms[word] for word in words_of(text) if word in forms], n] += 1
    return [np.log1p(3 * counts / (1 + counts.mean(0) * 10)) for counts in (named, used)]


def _regressed(view: Array, taught: list[int], truth: Array) -> Array:
    """Predicts each verb's labels by kernel ridge regression. A labelled verb's are predicted without its own line of labels."""
    kernel = np.exp(2 * (unit(view) @ unit(view[taught]).T - 1))
    inverse = np.linalg.inv(kernel[taught] + 0.5 * np.eye(len(taught)))
    weights = inverse @ (truth - truth.mean(0))
    predicted: Array = kernel @ weights + truth.mean(0)
    for row, i in enumerate(taught):
        line = np.flatnonzero((truth == truth[row]).all(1))
        predicted[i] = truth[row] - np.linalg.solve(inverse[np.ix_(line, line)], weights[line])[line == row][0]
    return predicted


def verb_table(corpus: Corpus, wordnet: WordNet, pretrained: Pretrained) -> tuple[dict[str, Array], dict[str, Array]]:
    """Returns the likelihoods by verb, and the guesses at the labelled verbs."""
    verbs = sorted(wordnet.verbs(set(pretrained.pieces)))
    labels = {v: np.array([sort.labels.get(v, NO) for sort in corpus.sorts], np.float32) for v in corpus.verbs}
    taught = [i for i, verb in enumerate(verbs) if verb in labels]
    truth = np.array([labels[verbs[i]] for i in taught])
    heads = [[w for w in dict.fromkeys(words_of(n)[-1] for n in s.names[:30] if words_of(n)) if w in pretrained.pieces] or ["thing"] for s in corpus.sorts]
    nouns = sorted({word for words in heads for word in words})
    members = [[nouns.index(word) for word in words] for words in heads]
    definitions = [" ".join(wordnet.synsets[wordnet.senses["v"][v][0]].definition.lower().split()[:10]) for v in verbs]
    texts = [pretrained.embed(verbs), pretrained.embed([f"{v}: {d}" for v, d in zip(verbs, definitions, strict=True)])]
    things = pretrained.embed(nouns)
    scores = [text @ (things - things.mean(0)).T for text in texts] + [pretrained.fill([prompt.format(v) for v in verbs], nouns) for prompt in PROMPTS]
    scores = [s - s.mean(0) for s in scores]
    features = [f for s in scores for f in _by_sort(s, members)]

    features += _mentions(verbs, corpus, wordnet)

    # What the labelled verbs that are most like it say.
    views = [np.hstack([unit(t - t.mean(0)) for t in texts]), np.hstack([unit(_standard(s, 1)) for s in scores]), _standard(scores[2], 1)]
    features.append(5 * _regressed(np.hstack([unit(view) for view in [*views, pretrained.piece_vectors(verbs)]]), taught, truth))
    for view in views:
        features.append(5 * _regressed(view, taught, truth))
        likeness = unit(view) @ unit(view[taught]).T
        for row, i in enumerate(taught):  # Verbs that share a line of labels would give each other away.
            likeness[i, (truth == truth[row]).all(1)] = -1
        for sharpness in (8, 25):
            weights = np.exp(sharpness * likeness)
            features.append(np.log(weights @ truth / weights.sum(1, keepdims=True) + 0.01) / 2 + 1.5)
    features.append(np.broadcast_to(np.log(truth.mean(0)) + 3.5, features[0].shape))
    x = np.stack(features, -1).astype(np.float32)
    # A sort also gets the mean features of the sorts that are labelled like it.
    alike = np.exp(6 * unit(truth.T - NO) @ unit(truth.T - NO).T)
    x = np.concatenate([x, (alike / alike.sum(1, keepdims=True)).astype(np.float32) @ x], -1)

    known = x[taught]

    def guess(p: Params, x: Array) -> Any:
        return (jax.nn.relu(x @ p["hidden"] + p["bias"]) @ p["out"] + x @ p["direct"])[..., 0] - 2

    def guesses(p: Params, x: Array, y: Array) -> Any:
        z = guess(p, x)
        return (POSITIVE_WEIGHT * y * jax.nn.softplus(-z) + (1 - y) * jax.nn.softplus(z)).mean()

    def batch() -> tuple[Array, ...]:
        rows = random.integers(len(taught), size=12)
        return known[rows], (truth[rows] > 0.5).astype(np.float32)

    start = {"hidden": initial(x.shape[2], 16), "bias": np.zeros(16, np.float32), "out": initial(16, 1), "direct": initial(x.shape[2], 1, 0.1)}
    p = fit(guesses, start, batch, 800, 0.01, 0.3)
    table = dict(zip(verbs, np.array(jnp.clip(jax.nn.sigmoid(guess(p, x)), NO, 0.9)), strict=True))
    for row in table.values():
        row[0] = NO
    return table | labels, {verbs[i]: table[verbs[i]] for i in taught}
