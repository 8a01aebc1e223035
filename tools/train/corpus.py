"""Reads the corpus. README.md gives its form."""

import itertools
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from wordnet import WordNet

FOLDER = Path(__file__).parent / "corpus"
LISTS = ("abbreviations.txt", "words.txt", "places.txt", "verbs.txt")
LIKELIHOODS = {"?": 0.17, "~": 0.68}
YES, NO = 0.99, 0.004
# A sort's first names are its commonest, and are never held out.
COMMONEST = 8


@dataclass
class Sort:
    """Things that share their labels and facts, with the names that they go by."""

    id: str
    concepts: list[str]
    size: str = "0x0x0"
    rests: str = ""
    solid: bool = False
    places: list[str] = field(default_factory=list)
    tags: set[str] = field(default_factory=set)
    # By verb, or for a goal by + and the verb.
    labels: dict[str, float] = field(default_factory=dict)
    facts: dict[str, str] = field(default_factory=dict)
    # The names are for training, the next are for calibration, and the last are for the tests.
    names: list[str] = field(default_factory=list)
    validation: list[str] = field(default_factory=list)
    held_out: list[str] = field(default_factory=list)
    templates: list[str] = field(default_factory=list)

    @property
    def family(self) -> str:
        """The id of the sort that this one is a part of, or its own."""
        return self.id.split("/")[0]


def lines_of(path: Path) -> Iterator[str]:
    """Yields the lines that are neither blank nor comments."""
    return (line for line in path.read_text("utf-8").splitlines() if line and not line.startswith("#"))


class Corpus:
    """The sorts, the lists of words, and the labelled verbs. The first sort is for names that name no thing."""

    def __init__(self, wordnet: WordNet) -> None:
        self.places = {p.split(".")[0]: wordnet.lookup(p) for line in lines_of(FOLDER / "places.txt") for p in line.split()}
        self.words = {key: rest.split(", ") for key, rest in (line.split(": ") for line in lines_of(FOLDER / "words.txt"))}
        shortened = (entry.split() for line in lines_of(FOLDER / "abbreviations.txt") for entry in line.split(", "))
        self.abbreviations = {word: forms for word, *forms in shortened}
        self.sorts = [Sort("nothing", ["entity.n.01"])]
        self.headers: dict[str, list[list[str]]] = {}
        for path in sorted(FOLDER.glob("*.txt")):
            if path.name not in LISTS:
                for entry in re.split(r"\n(?=\[)", "\n".join(lines_of(path))):
                    header, *names = entry.splitlines()
                    self.sorts.append(self._sort(header, wordnet))
                    self._add_names(self.sorts[-1], ", ".join(names))
        self.by_id = {sort.id: sort for sort in self.sorts}
        self.default_verbs = sorted({verb for sort in self.sorts for verb in sort.labels})
        for line in lines_of(FOLDER / "verbs.txt"):
            verbs, selectors = (part.split() for part in line.split(": "))
            chosen = {sort.id for s in selectors if s[0] != "-" for sort in self.select(s)}
            for name in chosen - {sort.id for s in selectors if s[0] == "-" for sort in self.select(s[1:])}:
                self.by_id[name].labels.update(dict.fromkeys(verbs, 0.93))
        self.verbs = sorted({verb for sort in self.sorts for verb in sort.labels})

    def select(self, selector: str) -> list[Sort]:
        """Finds the sorts with a #tag, or the one with an id and its parts."""
        found = [sort for sort in self.sorts if selector in (sort.id, sort.family) or (selector[0] == "#" and selector[1:] in sort.tags)]
        if not found:
            raise ValueError(f"no sort is {selector}")
        return found

    def _sort(self, header: str, wordnet: WordNet) -> Sort:
        name, _, rest = header[1:].partition("]")
        own = self.headers[name] = [part.split() for part in rest.split("|")]
        whole = self.headers[name.split("/")[0]]
        fields = [inherited if given == ["="] else given for given, inherited in itertools.zip_longest(own, whole, fillvalue=["="])]
        _, (size, rests, *solid), places, tags, verbs, *facts = fields
        sort = Sort(name, list(dict.fromkeys(map(wordnet.lookup, own[0] + whole[0]))), size, rests, bool(solid))
        sort.places, sort.tags = [self.places[place] for place in places], set(tags)
        sort.labels = {verb.rstrip("?~"): LIKELIHOODS.get(verb[-1], YES) for verb in verbs}
        sort.facts = dict(fact.split("=") for fact in itertools.chain(*facts))
        if "tools" in sort.facts:
            sort.facts["tools"] = " ".join(wordnet.lookup(tool) for tool in sort.facts["tools"].split(","))
        return sort

    @staticmethod
    def _add_names(sort: Sort, line: str) -> None:
        names: list[str] = []
        for entry in line.split(", "):
            if "{" in entry:
                sort.templates.append(entry)
            elif "/" in entry:
                names += map(" ".join, itertools.product(*(part.split("/") for part in entry.rsplit(" ", 1))))
            else:
                names.append(entry)
        for place, name in enumerate(dict.fromkeys(names)):
            part = zlib.crc32(name.encode()) % 25 if place >= COMMONEST else -1
            {0: sort.held_out, 1: sort.validation}.get(part, sort.names).append(name)

    def vocabulary(self) -> set[str]:
        """Every word of the names that training sees, and of the lists."""
        texts = [text for sort in self.sorts for text in sort.names + sort.templates]
        texts += itertools.chain(*self.words.values(), *self.abbreviations.values())
        return set(re.findall("[a-z]{2,}", re.sub(r"{.*?}", "", " ".join(texts)).lower()))
