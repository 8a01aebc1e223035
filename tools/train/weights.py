"""Writes the file that affordance/internal/learned reads: sections, each after a line with its name and length."""

import math
from pathlib import Path

import numpy as np

from concepts import Concepts
from corpus import Sort
from fitting import Array
from network import Network
from senses import Senses

# What 1 is, in a layer's weight, a word's vector and a concept's vector.
WEIGHT_ONE, WORD_ONE, CONCEPT_ONE = 1024, 16, 127


def _integers(values: Array, one: float, kind: str) -> bytes:
    limit = np.iinfo(np.dtype(kind))
    rounded: Array = np.round(values * one).clip(limit.min, limit.max)
    return rounded.astype(kind).tobytes()


def _table(name: str, rows: dict[str, bytes]) -> dict[str, bytes]:
    keys = sorted(rows)
    offsets = np.cumsum([0, *(len(key.encode()) for key in keys)])
    return {name + ".keys": "".join(keys).encode(), name + ".offsets": _integers(offsets, 1, "<u4"), name + ".rows": b"".join(rows[key] for key in keys)}


def _sort_line(sort: Sort) -> str:
    facts = [sort.facts.get(key, "") for key in ("state", "diet", "tools")]
    fields = [sort.id, " ".join(sort.concepts), ", ".join(sort.names[:4]), sort.size, sort.rests, "solid" * sort.solid, " ".join(sort.places), *facts]
    return "\t".join(fields) + "\n"


def _costs(network: Network, pieces: dict[str, int]) -> dict[str, float]:
    """Estimates minus the log of each word's frequency in names, by which glued words are cut and slips mended."""
    total = network.uses.total()
    return {word: -math.log((network.uses[word] + 0.3) / total + (0.02 / pieces[word] if word in pieces else 0)) for word in network.words}


def _spelling(words: list[str]) -> Array:
    """Gives minus the log of each letter's chance after each other, by which invented words are priced. 0 is a word's start."""
    counts = np.ones((27, 27))
    for word in filter(str.isalpha, words):
        letters = [0, *(ord(letter) - ord("a") + 1 for letter in word)]
        np.add.at(counts, (letters[:-1], letters[1:]), 1)
    costs: Array = -np.log(counts / counts.sum(1, keepdims=True))
    return costs


def verb_sections(table: dict[str, Array], labelled: set[str]) -> dict[str, bytes]:
    """A verb's row has a byte for whether it was labelled, and then its likelihoods. Guesses are coarse, so they compress."""
    rounded = {verb: row if verb in labelled else np.round(row * 16) / 16 for verb, row in table.items()}
    return _table("verbs", {verb: bytes([verb in labelled]) + _integers(row.clip(1 / 256), 256, "u1") for verb, row in rounded.items()})


def name_sections(network: Network, concepts: Concepts, senses: Senses, pieces: dict[str, int]) -> dict[str, bytes]:
    """Gives the sections that read a name."""
    costs = _costs(network, pieces)
    words = {w: bytes([round(8 * costs[w])]) + _integers(v, WORD_ONE, "i1") for w, v in zip(network.words, network.vectors, strict=True)}
    sections = _table("words", words)
    sections |= _table("concepts", {c: _integers(concepts.vectors[concepts.index[c]], CONCEPT_ONE, "i1") for c in concepts.stored()})
    sections["sorts.text"] = "".join(map(_sort_line, network.corpus.sorts)).encode()
    sections["sorts.vectors"] = _integers(concepts.sort_vectors, CONCEPT_ONE, "i1")
    layers = {key: value for key, value in network.params.items() if key not in ("words", "own")}
    layers |= {"sense": senses.sense_weights, "meaning": senses.meaning_weights, "spelling": _spelling(network.words)}
    return sections | {"layer." + key: _integers(value, WEIGHT_ONE, "<i2") for key, value in sorted(layers.items())}


def write(path: Path, sections: dict[str, bytes]) -> None:
    """Writes the sections."""
    path.write_bytes(b"".join(f"{name} {len(data)}\n".encode() + data for name, data in sections.items()))
