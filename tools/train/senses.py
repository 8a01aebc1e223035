"""Learns how a word's senses are weighed out of context, and how the meaning of a name is chosen given its sort.

affordance/internal/learned/senses.go has the same features, in the same order.
"""

import math
from collections import Counter
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from concepts import Concepts
from fitting import Array, Params, fit, random
from styles import Styler, words_of

MAX_CHOICES = 24


def _fit_choice(name: str, cases: list[tuple[list[list[float]], list[bool]]]) -> Array:
    """Fits a softmax over each case's choices, of which any marked one is right."""
    x = np.zeros((len(cases), MAX_CHOICES, len(cases[0][0][0])), np.float32)
    present, right = np.zeros(x.shape[:2], bool), np.zeros(x.shape[:2], bool)
    for i, (features, marks) in enumerate(cases):
        x[i, : len(marks)], present[i, : len(marks)], right[i, : len(marks)] = features, True, marks

    def loss(p: Params, x: Array, present: Array, right: Array) -> Any:
        scores = x @ p["w"]
        return (jax.nn.logsumexp(jnp.where(present, scores, -1e4), 1) - jax.nn.logsumexp(jnp.where(right, scores, -1e4), 1)).mean() + 2e-4 * (p["w"] ** 2).sum()

    def batch() -> tuple[Array, ...]:
        rows = random.integers(len(cases), size=1024)
        return x[rows], present[rows], right[rows]

    loss.__name__ = name
    weights: Array = fit(loss, {"w": np.zeros(x.shape[2], np.float32)}, batch, 800, 0.08)["w"]
    return weights


class Senses:
    """The weights of a sense's features, and of a meaning's."""

    def __init__(self, concepts: Concepts, styler: Styler) -> None:
        self.concepts, self.wordnet = concepts, concepts.wordnet
        self.kinds = Counter(parent for synset in self.wordnet.synsets.values() for parent in synset.parents)
        cases = []
        for (name, _), found in concepts.named.items():
            senses = concepts.senses(name)[:MAX_CHOICES]
            if len(senses) > 1 and found[0] in senses:
                cases.append(([self._sense(name, c) for c in senses], [c == found[0] for c in senses]))
        self.sense_weights = _fit_choice("senses", cases)
        self.shares: dict[str, dict[str, float]] = {}
        drawn = [(name, n) for n, sort in enumerate(concepts.corpus.sorts) for i, name in enumerate(sort.names + sort.validation * 2) if " " not in name or i % 3 == 0]
        drawn += [(styler.draw(sort), n) for n, sort in enumerate(concepts.corpus.sorts) for _ in sort.templates * 3]
        self.meaning_weights = _fit_choice("meanings", [self._case(words_of(name), n) for name, n in drawn])

    def _sense(self, name: str, concept: str) -> list[float]:
        synset = self.wordnet.synsets[concept]
        spellings = [word.lower() for word in synset.words]
        place = min(range(len(spellings)), key=lambda i: (not name.replace(" ", "_").startswith(spellings[i]), -len(spellings[i])))
        form = spellings[place]
        rank = self.wordnet.senses["n"][form].index(concept)
        features = [
            math.log(1 + self.wordnet.sense_counts[form, rank + 1]),
            math.log(1 + rank),
            math.log(1 + place),
            math.log(1 + self.kinds[concept]),
            synset.is_instance,
            synset.words[place] != form,
            name.endswith("s") and not form.endswith("s"),
        ]
        return [*features, *self.concepts.vectors[self.concepts.index[concept]]]

    def _log_shares(self, name: str) -> dict[str, float]:
        if name not in self.shares:
            senses = self.concepts.senses(name)
            scores = np.array([self._sense(name, c) @ self.sense_weights for c in senses])
            self.shares[name] = dict(zip(senses, scores - np.logaddexp.reduce(scores), strict=True))
        return self.shares[name]

    def _case(self, words: list[str], sort: int) -> tuple[list[list[float]], list[bool]]:
        concepts = self.concepts
        spans = [(i, j) for i in range(len(words)) for j in range(i + 1, len(words) + 1) if concepts.senses(" ".join(words[i:j]))]
        found = [(share, c, i, j) for i, j in spans for c, share in self._log_shares(" ".join(words[i:j])).items()]
        found = sorted(found, reverse=True)[: MAX_CHOICES - 1]
        fits = [float(concepts.vectors[concepts.index[c]] @ concepts.sort_vectors[sort]) for _, c, _, _ in found]
        named = [c in concepts.named.get((" ".join(words[i:j]), sort), []) or concepts.below(c, sort) for _, c, i, j in found]
        first = [[c] == concepts.named.get((" ".join(words), sort), [])[:1] for _, c, _, _ in found]
        if any(first):
            named = first
        if not any(named):
            named = [j == len(words) and fit >= max(0.45, *fits) for fit, (_, _, _, j) in zip(fits, found, strict=True)]
        longest = max((j - i for right, (_, _, i, j) in zip(named, found, strict=True) if right), default=0)
        marks = [right and j - i == longest for right, (_, _, i, j) in zip(named, found, strict=True)]
        features = [[fit, share, j - i > 1, j - i == len(words), concepts.below(c, sort), 0] for fit, (share, c, i, j) in zip(fits, found, strict=True)]
        return [*features, [0, 0, 0, 0, 0, 1]], [*marks, not any(marks)]
