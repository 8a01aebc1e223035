"""Multiplies the corpus's names by the styles of real kits. It gives tokens as kbd's reader cuts them."""

import random
import re
from collections import Counter
from collections.abc import Callable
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
THEMED |= {"seat", "text", "machine", "electronic", "control", "toy", "instrument", "drinkable", "baked", "stirred", "structure"}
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
ENDINGS = ["of {spell}", "with {thing}", "on {#furniture}", "for {#person}", "in {#place}", "of the {creature}"]
GROUPS = {"thing": "#small #furniture #small #creature", "creature": "#creature"}

Tokens = list[tuple[str, int]]


def words_of(text: str) -> list[str]:
    """Cuts a text into the words that the model sees."""
    return re.findall(r"[a-z?]{2,}", text.lower())


def _marked(tokens: Tokens) -> Tokens:
    last = len(tokens) - 1
    return [(w, flags | FIRST * (i == 0) | LAST * (i == last) | PLURAL * (w[-1] == "s" and w[-2] != "s")) for i, (w, flags) in enumerate(tokens)]


def _heads(sort: Sort) -> list[str]:
    """Lists a sort's one-word names, each as often as longer names end in it. Kits use those words far more than the rest."""
    endings = Counter(name.split()[-1] for name in sort.names if " " in name)
    return [name for name in sort.names for _ in range(endings[name])]


class Styler:
    """Draws styled names. The fillers are words that the corpus has for no thing, as games put in names for their own reasons."""

    def __init__(self, corpus: Corpus, fillers: list[str], seed: int) -> None:
        self.corpus, self.fillers, self.random = corpus, fillers, random.Random(seed)
        self.select = cache(corpus.select)
        # Kits cut compounds that English writes as one word: BookShelf, Wheel_Barrow.
        words = {word for sort in corpus.sorts for name in sort.names for word in name.split() if len(word) > 2}
        self.halves = {w: [w[:i], w[i:]] for w in sorted(corpus.vocabulary()) for i in range(3, len(w)) if w[:i] in words and w[i:] in words}
        self.heads = {sort.id: _heads(sort) for sort in corpus.sorts}
        single = [(sort, [name for name in sort.names if name.isalpha() and len(name) > 1]) for sort in corpus.sorts]
        self.nouns = [name for _, names in single for name in names]
        # A motif is a thing that others are named after. It seldom heads a name that has a themed thing's word too.
        self.motifs = [names for sort, names in single if names and (not sort.tags & THEMED or "place" in sort.tags)]
        self.codes = sorted({word for word in fillers + self.nouns if len(word) <= 3})

    def _chance(self, p: float) -> bool:
        return self.random.random() < p

    def _listed(self, key: str) -> list[str]:
        return words_of(self.random.choice(self.corpus.words[key]))

    def _slot(self, match: re.Match[str]) -> str:
        key = match[1]
        if key == "invented":
            return UNKNOWN if self._chance(0.5) else self.random.choice(self.fillers)
        if key == "title":
            return " ".join(self._title())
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

    def _motif(self) -> str:
        names = self.random.choices(self.motifs, k=2)
        return self.random.choice(max(names, key=len))

    def _title(self) -> list[str]:
        """Draws words that say nothing of what a thing is, as in BookWolfQueen or DrinkRustyAnchor."""
        sources: list[Callable[[], str]] = [self._motif, lambda: self.random.choice(self.fillers), lambda: self.random.choice(self.nouns), lambda: UNKNOWN]
        return [source() for source in self.random.choices(sources, [9, 6, 2, 3], k=self.random.choice([1, 1, 2, 2, 3]))]

    def _code(self) -> list[str]:
        """Draws a series' code, or the short words that an invented one is taken apart into."""
        return [UNKNOWN if self._chance(0.3) else self.random.choice(self.codes) for _ in range(self.random.choice([1, 1, 2]))]

    def draw(self, sort: Sort) -> str:
        """Draws one of a sort's names, or fills one of its templates."""
        if self._chance(min(0.4, 4 * len(sort.templates) / (len(sort.names) + 4 * len(sort.templates)))):
            return self._filled(self.random.choice(sort.templates))
        if (heads := self.heads[sort.id]) and self._chance(0.25 if sort.tags & THEMED else 0.08):
            return self.random.choice(heads)
        return sort.names[int(len(sort.names) * self.random.random() ** 1.8)]

    def _modifier(self, sort: Sort) -> list[str]:
        if sort.tags & THEMED and self._chance(0.15):
            return [self._motif()]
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
        if self._chance(0.1):
            words = [self.random.choice(self.corpus.abbreviations.get(word, [word])) for word in words]
        if sort.tags & THEMED and len(words) == 1 and self._chance(0.22):
            words = words + self._title() if head_first else self._title() + words
        elif not head_first and not sort.tags & {"person", "being", "animal"} and self._chance(0.04):
            words = [self.random.choice(self.nouns), *words]
        for _ in range(self.random.choice([0, 0, 0, 1, 1, 1, 2, 2, 3])):
            at = 0 if self._chance(0.92 if phrase else 0.2 if head_first else 0.55) else len(words)
            if not phrase and len(words) > 1 and self._chance(0.05):
                at = self.random.randrange(1, len(words))
            words = words[:at] + self._modifier(sort) + words[at:]
        if phrase and self._chance(0.1):
            link = self.random.choice(ENDINGS + ["filled with {things}", "full of {goods}"] * bool(sort.tags & {"holder", "vessel", "storage"}))
            words += words_of(self._filled(link))
        if not phrase and self._chance(0.15):
            words += self._listed("suffix")
        if not phrase and self._chance(0.12):
            words = self._code() + words if self._chance(0.75) else words + self._code()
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
