"""Multiplies the corpus's names by the styles of real kits. It gives tokens as kbd's reader cuts them."""

import random
import re
from functools import cache

from corpus import Corpus, Sort

# A token's flags, as in affordance/internal/learned/network.go.
PHRASE, JOINED, TRAILING, FOLDER, FIRST, LAST, PLURAL = (1 << i for i in range(7))
FLAGS = 7
MAX_TOKENS = 8
UNKNOWN = "??"
LINKS = {"of", "with", "for", "to", "from", "and", "in", "on"}
# Things with these tags come in series that are named after something else: chair_tundra, lotus_bed.
THEMED = {"gear", "furniture", "storage", "opening", "light", "holder", "vehicle", "bed", "soft", "decor", "plumbing", "appliance"}
THEMES = [
    "{creature}",
    "{#person}",
    "{spell}",
    "{#place}",
    "{:effect}",
    "{#plant}",
    "{:sky}",
    "{:gem}",
    "{#material}",
    "{:terrain}",
    "{:water}",
    "{:shape}",
    "{#produce}",
]
GROUPS = {"thing": "#small #furniture #small #creature", "creature": "#creature"}

Tokens = list[tuple[str, int]]


def words_of(text: str) -> list[str]:
    """Cuts a text into the words that the model sees."""
    return re.findall(r"[a-z?]{2,}", text.lower())


def _marked(tokens: Tokens) -> Tokens:
    last = len(tokens) - 1
    return [(w, flags | FIRST * (i == 0) | LAST * (i == last) | PLURAL * (w[-1] == "s" and w[-2] != "s")) for i, (w, flags) in enumerate(tokens)]


class Styler:
    """Draws styled names. The fillers are words that the corpus has for no thing, as games put in names for their own reasons."""

    def __init__(self, corpus: Corpus, fillers: list[str], seed: int) -> None:
        self.corpus, self.fillers, self.random = corpus, fillers, random.Random(seed)
        self.select = cache(corpus.select)
        # Kits cut compounds that English writes as one word: BookShelf, Wheel_Barrow.
        words = {word for sort in corpus.sorts for name in sort.names if " " in name for word in name.split() if len(word) > 2}
        self.halves = {w: [w[:i], w[i:]] for w in sorted(corpus.vocabulary()) for i in range(3, len(w)) if w[:i] in words and w[i:] in words}

    def _chance(self, p: float) -> bool:
        return self.random.random() < p

    def _listed(self, key: str) -> list[str]:
        return words_of(self.random.choice(self.corpus.words[key]))

    def _slot(self, match: re.Match[str]) -> str:
        key = match[1]
        if key == "invented":
            return UNKNOWN if self._chance(0.5) else self.random.choice(self.fillers)
        if key == "things":
            return self._filled("{#small}").removesuffix("s") + "s"
        if key == "spell" and self._chance(0.25):
            return self.random.choice(self.fillers)
        if key in self.corpus.words:
            return self.random.choice(self.corpus.words[key])
        sorts = self.select(self.random.choice(GROUPS.get(key, key).split()).lstrip(":"))
        names = (sorts[0] if key[0] == ":" and self._chance(0.7) else self.random.choice(sorts)).names
        return names[int(len(names) * self.random.random() ** 4)]

    def _filled(self, template: str) -> str:
        return re.sub(r"{(.*?)}", self._slot, template)

    def draw(self, sort: Sort) -> str:
        """Draws one of a sort's names, or fills one of its templates."""
        if self._chance(min(0.4, 4 * len(sort.templates) / (len(sort.names) + 4 * len(sort.templates)))):
            return self._filled(self.random.choice(sort.templates))
        return sort.names[int(len(sort.names) * self.random.random() ** 1.8)]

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
            return words_of(self._filled(self.random.choice(["{:robot}", "{:monster}", "{#place}"])))
        if sort.tags & THEMED and roll < 0.89:
            return words_of(self._filled(self.random.choice(THEMES)))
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
        if not phrase and self._chance(0.2):
            words = [part for word in words for part in self.halves.get(word, [word])]
        head_first = not phrase and not LINKS.intersection(words) and self._chance(0.35)
        if head_first and self._chance(0.8):
            words = words[-1:] + words[:-1]
        for _ in range(self.random.choice([0, 0, 0, 1, 1, 1, 2, 2, 3])):
            before = self._chance(0.92 if phrase else 0.2 if head_first else 0.55)
            words = self._modifier(sort) + words if before else words + self._modifier(sort)
        if phrase and self._chance(0.1):
            link = self.random.choice(["of {spell}", "with {thing}", "on {#furniture}", "for {#person}", "in {#place}", "of the {creature}"])
            words += words_of(self._filled(link))
        if not phrase and self._chance(0.15):
            words += self._listed("suffix")
        if self._chance(0.1 if phrase else 0.4):
            words = self._prefix(sort) + words
        joining = 0 if phrase else self.random.choice([0, 0, 0.5, 1])
        flags, tokens = PHRASE if phrase and len(words) > 1 else 0, list[tuple[str, int]]()
        for word in words[-MAX_TOKENS:] or [UNKNOWN]:
            flags |= TRAILING if word in LINKS and tokens else 0
            tokens.append((word, flags | (JOINED if tokens and self._chance(joining) else 0)))
        tokens = _marked(tokens)
        if self._chance(0.08):
            folder = self._prefix(sort) if self._chance(0.6) else self._modifier(sort)
            tokens = [(word, FOLDER) for word in folder] + tokens
        return tokens[-MAX_TOKENS:]


def plain(name: str) -> Tokens:
    """Gives the tokens of a name as it is written."""
    words = words_of(name)[:MAX_TOKENS]
    return _marked([(word, PHRASE if len(words) > 1 else 0) for word in words])
