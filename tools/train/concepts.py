"""Learns a vector for each concept and each sort. Their cosine says how well the concept fits the sort."""

from collections import Counter, defaultdict
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from corpus import Corpus
from fitting import Array, Params, fit, initial, random
from pretrained import unit
from styles import words_of
from wordnet import PHYSICAL_FILES, WordNet

WIDTH, SHARPNESS, MAX_ANCESTORS = 48, 12, 12
BATCH, STEPS = 1024, 900
# How like a sort's names a sense must be to be taken for the meaning of one, where WordNet files it elsewhere.
MIN_LIKENESS = 0.3


class Concepts:
    """All of WordNet's nouns, described by their words, definitions and ancestors."""

    def __init__(self, wordnet: WordNet, corpus: Corpus, vectors: dict[str, Array]) -> None:
        self.wordnet, self.corpus, self.word_vectors = wordnet, corpus, vectors
        self.ids = [c for c in wordnet.synsets if ".n." in c]
        self.index = {c: i for i, c in enumerate(self.ids)}
        self.ancestors = {c: wordnet.ancestors(c) for c in self.ids}
        self.frequency = Counter(word for c in self.ids for word in words_of(wordnet.synsets[c].definition))
        synsets = [wordnet.synsets[c] for c in self.ids]
        own = np.array([self._mean(" ".join(s.words)) for s in synsets])
        defined = np.array([self._mean(s.definition) for s in synsets])
        parent = np.array([self.index[s.parents[0] if s.parents else s.id] for s in synsets])
        self.features = np.hstack([own, defined, own[parent]]) * 8
        self.gist = unit(own * 0.5 + defined + own[parent])
        self.anchors = defaultdict[str, list[int]](list)
        for number, sort in enumerate(corpus.sorts[1:], 1):
            # A part of a sort takes over the concepts that it names first, unless that would leave the whole none.
            whole = corpus.by_id[sort.family]
            for c in sort.concepts if sort is whole else [c for c in sort.concepts[:1] if c != whole.concepts[0]]:
                self.anchors[c] = [n for n in self.anchors[c] if corpus.sorts[n] is not whole] + [number]
        self.named = self._named()
        self.labels = self._labels()
        self.vectors, self.sort_vectors = self._train()

    def _mean(self, text: str) -> Array:
        total: Array = np.zeros_like(self.word_vectors["chair"])
        for word in words_of(text):
            if (vector := self.word_vectors.get(word, self.word_vectors.get(word[:-1]))) is not None:
                total += vector / (1 + self.frequency[word] / 1500)
        return unit(total)

    def senses(self, name: str) -> list[str]:
        """Lists the nouns that a name spells, or that its singular does."""
        forms = [name.replace(" ", joint) for joint in ("_", "-", "")]
        forms += [form[:-n] for form in forms for n, ending in ((1, "s"), (2, "es")) if form.endswith(ending)]
        return list(dict.fromkeys(c for form in forms for c in self.wordnet.senses["n"].get(form, [])))

    def below(self, concept: str, sort: int) -> bool:
        """Reports whether a concept is at or below one of a sort's own."""
        return any(c in self.ancestors[concept] for c in self.corpus.sorts[sort].concepts)

    def _named(self) -> dict[tuple[str, int], list[str]]:
        """Finds the senses that each of the corpus's names has in its sort."""
        named = {}
        for number, sort in enumerate(self.corpus.sorts[1:], 1):
            centre = unit(self._mean(" ".join(sort.names)) + self.gist[[self.index[c] for c in sort.concepts]].mean(0))
            files = {self.wordnet.synsets[c].file for c in sort.concepts}
            for name in sort.names:
                senses = [c for c in self.senses(name) if not self.wordnet.synsets[c].is_instance]
                found = sorted((c for c in senses if self.below(c, number)), key=lambda c: c not in sort.concepts)
                if senses and not found:
                    likeness = [self.gist[self.index[c]] @ centre + 0.15 * (self.wordnet.synsets[c].file in files) - 0.01 * i for i, c in enumerate(senses)]
                    found = [senses[np.argmax(likeness)]] if max(likeness) > MIN_LIKENESS else []
                if found:
                    named[name, number] = found
        return named

    def _labels(self) -> dict[str, list[int]]:
        """Gives a concept the sorts of the nearest one that the corpus names. What is abstract is nothing."""
        direct = defaultdict[str, list[int]](list)
        for (_, sort), found in self.named.items():
            if sort not in direct[found[0]]:
                direct[found[0]].append(sort)
        direct.update(self.anchors)
        labels = {}
        for c, above in self.ancestors.items():
            if nearest := next((a for a in above if a in direct), None):
                labels[c] = direct[nearest]
            elif self.wordnet.synsets[c].file not in PHYSICAL_FILES:
                labels[c] = [0]
        self.direct = set(direct)
        return labels

    def _train(self) -> tuple[Array, Array]:
        breadth = Counter(a for above in self.ancestors.values() for a in above)
        rows = {a: i + 1 for i, a in enumerate(a for a, n in breadth.items() if n >= 8 or a in self.direct)}
        above = np.zeros((len(self.ids), MAX_ANCESTORS), np.int32)
        for i, c in enumerate(self.ids):
            listed = [rows[a] for a in self.ancestors[c] if a in rows][:MAX_ANCESTORS]
            above[i, : len(listed)] = listed
        pairs = np.array([(self.index[c], sort) for c, sorts in self.labels.items() for sort in sorts])
        # A sort's own concepts count most, and then those that its names mean.
        gains = dict.fromkeys(self.direct, 3) | dict.fromkeys(self.anchors, 10)
        weights = np.bincount(pairs[:, 1])[pairs[:, 1]] ** -0.7 * [gains.get(self.ids[i], 1) for i in pairs[:, 0]]
        weights[pairs[:, 1] == 0] *= 4
        draws = iter(pairs[random.choice(len(pairs), (STEPS, BATCH), p=weights / weights.sum())])

        def normal(x: Any) -> Any:
            return x / jnp.sqrt((x * x).sum(-1, keepdims=True) + 1e-6)

        def encode(p: Params, features: Array, ancestors: Array) -> Any:
            return normal(features @ p["text"] + p["ancestors"][ancestors].sum(1))

        ids = [sort.id for sort in self.corpus.sorts]
        wholes = np.array([ids.index(sort.family) for sort in self.corpus.sorts])

        def sort_vectors(p: Params) -> Any:
            return normal(p["sorts"] + 2 * p["sorts"][wholes])

        def concepts(p: Params, features: Array, ancestors: Array, sorts: Array) -> Any:
            chances = jax.nn.log_softmax(SHARPNESS * encode(p, features, ancestors) @ sort_vectors(p).T)
            return -chances[jnp.arange(len(sorts)), sorts].mean()

        def batch() -> tuple[Array, ...]:
            chosen, sorts = next(draws).T
            return self.features[chosen], above[chosen] * (random.random(above[chosen].shape) > 0.2), sorts

        start = {"text": initial(self.features.shape[1], WIDTH), "ancestors": initial(len(rows) + 1, WIDTH), "sorts": initial(len(self.corpus.sorts), WIDTH)}
        p = fit(concepts, start, batch, STEPS, 0.02, 0.05)
        return np.asarray(encode(p, self.features, above)), np.asarray(sort_vectors(p))

    def stored(self) -> list[str]:
        """Lists the concepts whose vectors are kept. Any other has the vector of its nearest kept ancestor."""
        animals, plants = 5, 20

        def differs(c: str) -> bool:
            synset = self.wordnet.synsets[c]
            if c in self.direct or not synset.parents:
                return True
            if synset.is_instance:
                return False
            parent = self.index[synset.parents[0]]
            likeness = self.vectors[self.index[c]] @ self.vectors[parent]
            if synset.file in PHYSICAL_FILES - {animals, plants}:
                return True
            return bool(likeness < 0.6 or self.labels.get(c) != self.labels.get(synset.parents[0]))

        return sorted(filter(differs, self.ids))
