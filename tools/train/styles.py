"""Multiplies the corpus's names by the styles of real kits. It gives tokens as kbd's reader cuts them."""

import random
import re
from functools import cache

from corpus import Corpus, Sort

# A token's flags, as in affordance/internal/learned/network.go.
PHRASE, JOINED, TRAILING, FOLDER, FIRST, LAST = (1 << i for i in range(6))
FLAGS = 6
MAX_TOKENS = 8
UNKNOWN = "??"
LINKS = {"of", "with", "for", "to", "from", "and", "in", "on"}
GROUPS = {"thing": "#small #furniture #small #creature", "creature": "#creature"}

Tokens = list[tuple[str, int]]


def words_of(text: str) -> list[str]:
    """Cuts a text into the words that the model sees."""
    return re.findall(r"[a-z?]{2,}", text.lower())


class Styler:
    """Draws styled names. The fillers are words that name no thing, as games put in names for their own reasons."""

    def __init__(self, corpus: Corpus, fillers: list[str], seed: int) -> None:
        self.corpus, self.fillers, self.random = corpus, fillers, random.Random(seed)
        self.select = cache(corpus.select)

    def _chance(self, p: float) -> bool:
        return self.random.random() < p

    def _listed(self, key: str) -> list[str]:
        return words_of(self.random.choice(self.corpus.words[key]))

    def _slot(self, match: re.Match[str]) -> str:
        key = match[1]
        if key == "invented":
            return UNKNOWN if self._chance(0.5) else self.random.choice(self.fillers)
        if key == "spell" and self._chance(0.25):
            return self.random.choice(self.fillers)
        if key in self.corpus.words:
            return self.random.choice(self.corpus.words[key])
        names = self.random.choice(self.select(self.random.choice(GROUPS.get(key, key).split()).lstrip(":"))).names
        return names[int(len(names) * self.random.random() ** 2.5)]

    def draw(self, sort: Sort) -> str:
        """Draws one of a sort's names, or fills one of its templates."""
        if self._chance(min(0.5, 3 * len(sort.templates) / (len(sort.names) + 3 * len(sort.templates)))):
            return re.sub(r"{(.*?)}", self._slot, self.random.choice(sort.templates))
        return sort.names[int(len(sort.names) * self.random.random() ** 1.3)]

    def _modifier(self, sort: Sort) -> list[str]:
        roll = self.random.random()
        if roll < 0.28:
            return self._listed("look")
        if roll < 0.43:
            return self._listed("theme")
        if roll < 0.56:
            return [UNKNOWN]
        if roll < 0.74:
            return [self.random.choice(self.fillers)]
        if "person" in sort.tags and roll < 0.8:
            return words_of(re.sub(r"{(.*?)}", self._slot, self.random.choice(["{:robot}", "{:monster}", "{#place}"])))
        if sort.tags & {"gear", "furniture", "storage", "opening", "light", "holder", "vehicle"} and roll < 0.86:
            owner = self.random.choice(["{creature}", "{#person}", "{spell}", "{#place}", "{:effect}", "{#plant}", "{:sky}", "{:gem}", "{#material}"])
            return words_of(re.sub(r"{(.*?)}", self._slot, owner))
        for tags, key in ({"gear"}, "gear"), ({"food"}, "dish"), ({"furniture", "holder", "structure", "decor", "opening", "storage", "light", "tableware"}, "material"):
            if sort.tags & tags:
                return self._listed(key)
        return self._listed("look")

    def _prefix(self, sort: Sort) -> list[str]:
        if sort.tags & {"person", "being"}:
            return self._listed("person")
        if "animal" in sort.tags:
            return self._listed("beast")
        labels = [key for tag in sorted(sort.tags) if (key := "label " + tag) in self.corpus.words]
        return self._listed(self.random.choice(labels) if labels and self._chance(0.5) else "prefix")

    def style(self, name: str, sort: Sort) -> Tokens:
        """Dresses a name in modifiers, tags and a word order."""
        words, phrase = words_of(name), self._chance(0.3)
        head_first = not phrase and not LINKS.intersection(words) and self._chance(0.35)
        if head_first and self._chance(0.8):
            words = words[-1:] + words[:-1]
        for _ in range(self.random.choice([0, 0, 0, 1, 1, 1, 2, 2, 3])):
            before = self._chance(0.92 if phrase else 0.2 if head_first else 0.55)
            words = self._modifier(sort) + words if before else words + self._modifier(sort)
        if phrase and self._chance(0.1):
            link = self.random.choice(["of {spell}", "with {thing}", "on {#furniture}", "for {#person}", "in {#place}", "of the {creature}"])
            words += words_of(re.sub(r"{(.*?)}", self._slot, link))
        if not phrase and self._chance(0.15):
            words += self._listed("suffix")
        if self._chance(0.1 if phrase else 0.4):
            words = self._prefix(sort) + words
        joining = 0 if phrase else self.random.choice([0, 0, 0.5, 1])
        flags, tokens = PHRASE if phrase and len(words) > 1 else 0, list[tuple[str, int]]()
        for word in words[-MAX_TOKENS:] or [UNKNOWN]:
            flags |= TRAILING if word in LINKS and tokens else 0
            tokens.append((word, flags | (JOINED if tokens and self._chance(joining) else 0)))
        tokens[0] = tokens[0][0], tokens[0][1] | FIRST
        tokens[-1] = tokens[-1][0], tokens[-1][1] | LAST
        if self._chance(0.08):
            folder = self._prefix(sort) if self._chance(0.6) else self._modifier(sort)
            tokens = [(word, FOLDER) for word in folder] + tokens
        return tokens[-MAX_TOKENS:]


def plain(name: str) -> Tokens:
    """Gives the tokens of a name as it is written."""
    words = words_of(name)[:MAX_TOKENS]
    return [(w, (PHRASE if len(words) > 1 else 0) | (FIRST if i == 0 else 0) | (LAST if i == len(words) - 1 else 0)) for i, w in enumerate(words)]
