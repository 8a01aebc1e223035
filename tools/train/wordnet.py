"""Reads WordNet 3.0's database files, for the definitions that kbd's own copy leaves out."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj"}

# The lexicographer files of animals, artifacts, the body, food, natural objects, people, plants and substances.
PHYSICAL_FILES = {5, 6, 8, 13, 17, 18, 20, 27}


@dataclass
class Synset:
    """A concept, such as chair.n.01."""

    id: str
    file: int
    words: list[str]
    gloss: str
    parents: list[str]
    is_instance: bool

    @property
    def definition(self) -> str:
        """The gloss without its examples."""
        return self.gloss.split('"')[0].strip("; ")


class WordNet:
    """The nouns, verbs and adjectives of a folder that holds data.noun and the rest."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.synsets: dict[str, Synset] = {}
        # By part of speech and then by word, the commonest first.
        self.senses: dict[str, dict[str, list[str]]] = {}
        for pos in PARTS_OF_SPEECH:
            self._read(pos)

    def _lines(self, name: str) -> list[str]:
        return [line for line in (self.folder / name).read_text("latin-1").splitlines() if not line.startswith(" ")]

    def _read(self, pos: str) -> None:
        offsets = {}
        for line in self._lines("index." + PARTS_OF_SPEECH[pos]):
            fields = line.split()
            offsets[fields[0]] = fields[-int(fields[2]) :]
        ids, found = {}, []
        for line in self._lines("data." + PARTS_OF_SPEECH[pos]):
            head, _, gloss = line.partition(" | ")
            fields = head.split()
            end = 4 + 2 * int(fields[3], 16)
            words = [word.split("(")[0] for word in fields[4:end:2]]
            first = words[0].lower()
            ids[fields[0]] = f"{first}.{pos}.{offsets[first].index(fields[0]) + 1:02}"
            parents = [fields[i + 1] for i in range(end, len(fields)) if fields[i] in ("@", "@i")]
            found.append(Synset(ids[fields[0]], int(fields[1]), words, gloss.strip(), parents, "@i" in fields))
        for synset in found:
            synset.parents = [ids[offset] for offset in synset.parents]
            self.synsets[synset.id] = synset
        self.senses[pos] = {word: [ids[offset] for offset in listed] for word, listed in offsets.items()}

    def lookup(self, name: str) -> str:
        """Turns couch.1, the first noun sense of couch, into its id, sofa.n.01."""
        word, _, number = name.rpartition(".")
        return self.senses["n"][word][int(number) - 1]

    def ancestors(self, concept: str) -> list[str]:
        """Lists a concept and those above it, the nearest first."""
        found = [concept]
        for below in found:
            found += [parent for parent in self.synsets[below].parents if parent not in found]
        return found

    @cached_property
    def counts(self) -> Counter[tuple[str, str]]:
        """How often each word was tagged as each part of speech."""
        counts: Counter[tuple[str, str]] = Counter()
        for line in self._lines("cntlist.rev"):
            key, _, count = line.split()
            word, _, rest = key.partition("%")
            counts[word, " nvara"[int(rest[0])]] += int(count)
        return counts

    @cached_property
    def sense_counts(self) -> Counter[tuple[str, int]]:
        """How often each noun was tagged in each of its senses, which count from 1."""
        rows = (line.split() for line in self._lines("index.sense") if "%1:" in line)
        return Counter({(key.partition("%")[0], int(number)): int(count) for key, _, number, count in rows})

    def words(self, common: set[str]) -> set[str]:
        """The single words that name something physical, were ever tagged, or are among the common ones."""
        words = {word for word, _ in self.counts} | common
        for synset in self.synsets.values():
            if ".n." in synset.id and synset.file in PHYSICAL_FILES and not synset.is_instance:
                words.update(synset.words)
        return {word for word in words if re.fullmatch("[a-z]{2,}", word)}

    def verbs(self, common: set[str]) -> set[str]:
        """The verbs that were tagged twice, are among the common words, or are mostly done by hand to a thing."""
        contact, creation, consumption = 35, 36, 34
        return {
            verb
            for verb, senses in self.senses["v"].items()
            if re.fullmatch("[a-z]{3,}", verb)
            and (self.counts[verb, "v"] > 1 or verb in common or (len(senses) > 1 and self.synsets[senses[0]].file in (contact, creation, consumption)))
        }
