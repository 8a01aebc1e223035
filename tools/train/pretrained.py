"""Runs the two pretrained encoders that training starts from, and caches what they give. Both are BERTs."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file

Floats = NDArray[np.float32]

SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MASKED_MODEL = "google-bert/bert-base-uncased"
ATTENTION_HEADS = 12
BATCH = 128


def unit(vectors: Floats) -> Floats:
    """Scales each row to a length of 1."""
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)
    return scaled


def _gelu(x: Floats) -> Floats:
    y: Floats = 0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x)))
    return y


class Bert:
    """The forward pass of a model on the hub."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def weights(self) -> dict[str, Floats]:
        """The tensors, under the names that both models share."""
        tensors = load_file(hf_hub_download(self.name, "model.safetensors"))
        return {k.removeprefix("bert.").replace("gamma", "weight").replace("beta", "bias"): v for k, v in tensors.items()}

    def dense(self, name: str, x: Floats) -> Floats:
        """Applies a linear layer."""
        y: Floats = x.reshape(-1, x.shape[-1]) @ self.weights[name + ".weight"].T + self.weights[name + ".bias"]
        return y.reshape(*x.shape[:-1], -1)

    def norm(self, name: str, x: Floats) -> Floats:
        """Applies a layer's normalisation."""
        x = x - x.mean(-1, keepdims=True)
        x /= np.sqrt((x * x).mean(-1, keepdims=True) + 1e-12)
        y: Floats = x * self.weights[name + ".LayerNorm.weight"] + self.weights[name + ".LayerNorm.bias"]
        return y

    def states(self, ids: NDArray[np.int64]) -> Floats:
        """Gives the last layer's states for texts of one length."""
        w, (count, length) = self.weights, ids.shape
        x = w["embeddings.word_embeddings.weight"][ids] + w["embeddings.position_embeddings.weight"][:length]
        x = self.norm("embeddings", x + w["embeddings.token_type_embeddings.weight"][0])
        for layer in (f"encoder.layer.{i}." for i in range(sum(k.endswith("query.bias") for k in w))):
            query, key, value = (
                self.dense(layer + "attention.self." + part, x).reshape(count, length, ATTENTION_HEADS, -1).swapaxes(1, 2) for part in ("query", "key", "value")
            )
            scores = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5
            attention = np.exp(scores - scores.max(-1, keepdims=True))
            mixed = (attention / attention.sum(-1, keepdims=True) @ value).swapaxes(1, 2).reshape(x.shape)
            x = self.norm(layer + "attention.output", x + self.dense(layer + "attention.output.dense", mixed))
            inner = _gelu(self.dense(layer + "intermediate.dense", x))
            x = self.norm(layer + "output", x + self.dense(layer + "output.dense", inner))
        return x


class Pretrained:
    """Vectors for texts, and guesses at a masked word."""

    def __init__(self, cache: Path) -> None:
        self.cache = cache
        self.sentences, self.masked = Bert(SENTENCE_MODEL), Bert(MASKED_MODEL)
        tokenizer = Path(hf_hub_download(SENTENCE_MODEL, "tokenizer.json"))
        # Both models have these pieces, and the commoner words come first.
        self.pieces: dict[str, int] = json.loads(tokenizer.read_text("utf-8"))["model"]["vocab"]

    def _word_pieces(self, text: str) -> list[int]:
        pieces = ["[CLS]"]
        for word in re.findall(r"\[MASK\]|[a-z0-9]+|[.,:]", text):
            rest, mark = word, ""
            while rest:
                length = next(n for n in range(len(rest), 0, -1) if mark + rest[:n] in self.pieces)
                pieces.append(mark + rest[:length])
                rest, mark = rest[length:], "##"
        return [self.pieces[piece] for piece in [*pieces, "[SEP]"]]

    def _cached(self, name: str, texts: Sequence[str], encode: Callable[[NDArray[np.int64]], Floats]) -> Floats:
        path, known = self.cache / f"{name}.npz", {}
        if path.exists():
            with np.load(path) as stored:
                known = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True))
        by_length = defaultdict(list)
        for text in sorted(set(texts) - known.keys()):
            ids = self._word_pieces(text)
            by_length[len(ids)].append((text, ids))
        for group in by_length.values():
            for start in range(0, len(group), BATCH):
                batch, pieces = zip(*group[start : start + BATCH], strict=True)
                known.update(zip(batch, encode(np.array(pieces)), strict=True))
        if by_length:
            np.savez(path, texts=list(known), vectors=np.array(list(known.values())))
        return np.array([known[text] for text in texts])

    def embed(self, texts: Sequence[str]) -> Floats:
        """Gives a unit vector for each text."""
        return self._cached("sentences", texts, lambda ids: unit(self.sentences.states(ids).mean(1)))

    def piece_vectors(self, words: Sequence[str]) -> Floats:
        """Gives the mean of the masked model's input vectors for each word's pieces."""
        table = self.masked.weights["embeddings.word_embeddings.weight"]
        return unit(np.array([table[self._word_pieces(word)[1:-1]].mean(0) for word in words]))

    def fill(self, texts: Sequence[str], words: Sequence[str]) -> Floats:
        """Gives, for each text, the logit of each word in the place of its [MASK]. The words must be whole pieces."""
        bert, head = self.masked, "cls.predictions.transform"

        def at_mask(ids: NDArray[np.int64]) -> Floats:
            return bert.norm(head, _gelu(bert.dense(head + ".dense", bert.states(ids)[ids == self.pieces["[MASK]"]])))

        pieces = bert.weights["embeddings.word_embeddings.weight"][[self.pieces[word] for word in words]]
        return self._cached("masked", texts, at_mask) @ pieces.T
