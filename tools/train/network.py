"""Learns the network that gives a name's sorts. affordance/internal/learned/network.go runs the same layers."""

from collections import Counter
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from concepts import Concepts
from corpus import NO, Corpus
from fitting import Array, Params, fit, initial, random
from styles import FLAGS, MAX_TOKENS, UNKNOWN, Styler, Tokens, plain

WORD, TOKEN, NAME = 96, 192, 256
BATCH, STEPS, EXAMPLES = 320, 16_000, 2_000_000
# A word is in few batches, so its own vector has to move faster than the layers do.
OWN_GAIN = 6


def _shift(x: Any, by: int) -> Any:
    return jnp.pad(x, ((0, 0), (1, 1), (0, 0)))[:, 1 - by : 1 - by + x.shape[1]]


def logits(p: Params, words: Any, flags: Array, present: Array) -> Any:
    """Gives each sort's logit, from the vectors of a name's words."""
    words = words * present[..., None]
    sums = jnp.cumsum(words, 1)
    views = [words, _shift(words, 1), _shift(words, -1), (sums - words) / 2, (sums[:, -1:] - sums) / 2]
    bits = (flags[..., None] >> jnp.arange(FLAGS)) & 1
    tokens = jax.nn.relu(jnp.concatenate(views, -1) @ p["context"] + bits @ p["flags"] + p["token_bias"]) * present[..., None]
    attention = jax.nn.softmax(jnp.where(present, tokens @ p["attention"][:, 0], -1e4))[..., None]
    pooled = jnp.concatenate([(attention * tokens).sum(1), tokens.max(1), (attention * words).sum(1)], -1)
    return jax.nn.relu(pooled @ p["name"] + p["name_bias"]) @ p["sorts"] + p["sort_bias"]


class Network:
    """The vocabulary, with a vector for each word, and the layers above. Word 0 stands for every unknown one."""

    def __init__(self, corpus: Corpus, concepts: Concepts, vectors: dict[str, Array], fillers: list[str]) -> None:
        self.corpus, self.concepts = corpus, concepts
        self.words = [UNKNOWN, *sorted(vectors)]
        self.index = {word: i for i, word in enumerate(self.words)}
        self.styler = Styler(corpus, fillers, 1)
        # An abbreviation that is no noun of its own starts from its word's features.
        full = {form: word for word, forms in corpus.abbreviations.items() for form in forms if len(form) > 3 and not concepts.senses(form)}
        sources = [full.get(word, word) for word in self.words]
        features = np.array([self._features(word, vectors.get(word, vectors["chair"] * 0)) for word in sources], np.float32)
        self.params, self.vectors = self._train(features)

    def _features(self, word: str, vector: Array) -> Array:
        senses = self.concepts.vectors[[self.concepts.index[c] for c in self.concepts.senses(word)]]
        if len(senses) == 0:
            return np.concatenate([vector, np.zeros(2 * senses.shape[1])])
        # Games mean a word's physical senses.
        weights = (1.05 - (senses @ self.concepts.sort_vectors[0]).clip(0, 1)) ** 3 / np.arange(1, len(senses) + 1)
        return np.concatenate([vector, 9 * weights @ senses / weights.sum(), 9 * senses[weights.argmax()]])

    def encode(self, names: list[Tokens]) -> tuple[Array, Array, Array]:
        """Gives the words' numbers, their flags, and which places are filled."""
        numbers, flags = np.full((len(names), MAX_TOKENS), -1, np.int32), np.zeros((len(names), MAX_TOKENS), np.int32)
        for row, tokens in enumerate(names):
            numbers[row, : len(tokens)] = [self.index.get(w) or self.index.get(w.removesuffix("s"), 0) for w, _ in tokens]
            flags[row, : len(tokens)] = [flag for _, flag in tokens]
        return numbers.clip(0), flags, numbers >= 0

    def _examples(self) -> tuple[list[Tokens], Array]:
        """Draws styled names: most from the corpus, some from WordNet's nouns, and some that name nothing."""
        sorts, wordnet, pick = self.corpus.sorts, self.concepts.wordnet, self.styler.random
        listed = {name for sort in sorts for name in sort.names + sort.validation + sort.held_out}
        nouns = []
        for word, senses in wordnet.senses["n"].items():
            name, first = word.replace("_", " "), wordnet.synsets[senses[0]]
            if name not in listed and word in first.words and self.concepts.labels.get(first.id, [0])[0] and word.replace("_", "").isalpha():
                nouns.append((name, self.concepts.labels[first.id]))
        sizes = Counter(labels[0] for _, labels in nouns)
        drawn = [(name, pick.choice(labels)) for name, labels in pick.choices(nouns, [min(1, 90 / sizes[labels[0]]) for _, labels in nouns], k=EXAMPLES // 7)]
        drawn += [(pick.choice([UNKNOWN, pick.choice(self.styler.fillers)]), 0) for _ in range(EXAMPLES // 80)]
        weights = [(len(sort.names) + 3 * len(sort.templates)) ** 0.8 for sort in sorts]
        drawn += [(self.styler.draw(sorts[n]), n) for n in pick.choices(range(len(sorts)), weights, k=EXAMPLES - len(drawn))]
        return [self.styler.style(name, sorts[n]) for name, n in drawn], np.array([n for _, n in drawn])

    def _train(self, features: Array) -> tuple[Params, Array]:
        names, targets = self._examples()
        self.uses = Counter(word for tokens in names for word, _ in tokens)
        numbers, flags, present = self.encode(names)
        # The corpus's words get a vector of their own, which is added to what their features give.
        own = np.zeros(len(self.words), np.int32)
        known = [0, *sorted(self.index[word] for word in self.corpus.vocabulary())]
        own[known] = np.arange(1, len(known) + 1)
        verbs = np.array([[sort.labels.get(v, NO) for v in self.corpus.default_verbs if v[0] != "+"] for sort in self.corpus.sorts], np.float32)

        def names_loss(p: Params, x: Array, own: Array, flags: Array, present: Array, sorts: Array, noise: Array) -> Any:
            words = x @ p["words"] + OWN_GAIN * p["own"][own] * (own > 0)[..., None] + noise
            chances = jax.nn.log_softmax(logits(p, words, flags, present))
            said, truth = jnp.exp(chances) @ verbs, jnp.asarray(verbs)[sorts]
            mistakes = -(truth * jnp.log(said) + (1 - truth) * jnp.log(1 - said)).sum(1)
            return (0.5 * mistakes - 0.99 * chances[jnp.arange(len(sorts)), sorts] - 0.01 * chances.mean(1)).mean()

        # Names of like lengths are batched together, which halves the work.
        lengths = present.sum(1)
        groups = [(np.flatnonzero((lengths > low) & (lengths <= high)), high) for low, high in ((0, 3), (3, 5), (5, MAX_TOKENS))]
        shares = [len(group) / len(lengths) for group, _ in groups]
        noise = 0.5 * random.standard_normal((BATCH * 40, MAX_TOKENS, WORD), np.float32)

        def batch() -> tuple[Array, ...]:
            group, length = groups[random.choice(len(groups), p=shares)]
            rows, start = random.choice(group, BATCH), random.integers(len(noise) - BATCH)
            words = numbers[rows, :length]
            kept = own[words] * ((random.random(words.shape) > 0.3) | (words == 0))
            return features[words], kept, flags[rows, :length], present[rows, :length], targets[rows], noise[start : start + BATCH, :length]

        start = {
            "words": initial(features.shape[1], WORD, 0.7),
            "own": np.zeros((len(known) + 1, WORD), np.float32),
            "context": initial(5 * WORD, TOKEN) * np.repeat(np.array([2, 0.3, 0.3, 0.3, 0.3], np.float32), WORD)[:, None],
            "flags": initial(FLAGS, TOKEN, 0.3),
            "attention": initial(TOKEN, 1, 0.1),
            "name": initial(2 * TOKEN + WORD, NAME),
            "sorts": initial(NAME, len(verbs)),
        }
        start |= {name + "_bias": np.zeros(size, np.float32) for name, size in (("token", TOKEN), ("name", NAME), ("sort", len(verbs)))}

        p = fit(names_loss, start, batch, STEPS, 0.004, 0.12)
        return p, features @ p["words"] + OWN_GAIN * p["own"][own] * (own > 0)[:, None]

    def report(self) -> str:
        """Says how often the likeliest sort is right, for names that training saw and for those that it didn't."""
        shares = []
        for part in ("names", "validation"):
            rows = [(name, n) for n, sort in enumerate(self.corpus.sorts) for name in getattr(sort, part) if plain(name)]
            numbers, flags, present = self.encode([plain(name) for name, _ in rows])
            best = np.asarray(logits(self.params, self.vectors[numbers], flags, present)).argmax(1)
            shares.append(f"{part} {np.mean(best == [n for _, n in rows]):.3f}")
        return "the right sort: " + ", ".join(shares)
