"""Fits the weights by which the model, the library's kinds and the knowledge base's evidence add up to a score.

It uses names that the network never saw and, for guessed verbs, guesses that were made without the verb's labels.
"""

import json
import math
import random
import subprocess
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from corpus import NO, Corpus, Sort
from fitting import Array
from styles import FOLDER, UNKNOWN, Styler

# Each case's rows: the features, the label and the row's weight.
Rows = dict[str, list[tuple[dict[str, float], float, float]]]

# Verbs that are asked about hold about one time in four, so each of a name's true verbs is drawn with this many false ones.
FALSE_VERBS = 3
# The corpus's labels agree with the model's by construction, so a free fit would give std's kinds and ConceptNet next to
# no say in labelled verbs. They are independent opinions, and keep a least weight.
LEAST_WEIGHTS = {"bias": None, "kind": 0.2, "UsedFor": 0.5, "ReceivesAction": 0.5}
# What a thing does is no sign of what is done to it: a barrel holds beer, and isn't therefore held.
UNRELATED = "GlossDoes of an object"


def written(name: str, sort: Sort, styler: Styler) -> str:
    """Writes a name in a style that is drawn at random."""
    words = ["zorvik" if word == UNKNOWN else word for word, flags in styler.style(name, sort) if not flags & FOLDER]
    joint = styler.random.choice([" ", "_", "_", ""])
    return joint.join(word if joint == " " else word.title() for word in words)


def _features(root: Path, knowledge: Path, queries: list[tuple[str, Sort, list[str]]]) -> list[list[tuple[str, dict[str, float]]] | None]:
    command = ["go", "run", "./affordance/internal/features", str(knowledge)]
    text = "".join("\t".join([name, *verbs]) + "\n" for name, _, verbs in queries)
    output = subprocess.run(command, cwd=root, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def _rows(corpus: Corpus, styler: Styler, guesses: dict[str, Array], root: Path, knowledge: Path) -> Rows:
    draw, rows = random.Random(1), defaultdict[str, list[tuple[dict[str, float], float, float]]](list)
    goals = [v for v in corpus.verbs if v[0] == "+"]
    actions = [v for v in corpus.verbs if v[0] != "+"]
    defaults = [v for v in corpus.default_verbs if v[0] != "+"]

    def asked(sort: Sort) -> list[str]:
        true = [v for v in sort.labels if v in guesses]
        true = draw.sample(true, min(len(true), 12))
        return defaults + true + draw.sample(actions, FALSE_VERBS * len(true)) + (goals if "person" in sort.tags else [])

    unseen = [(written(name, sort, styler) if i else name, sort, asked(sort)) for sort in corpus.sorts for name in sort.validation for i in range(4)]
    seen = [(name, sort, asked(sort)) for sort in corpus.sorts for name in sort.names[:6]]
    numbers = {sort.id: n for n, sort in enumerate(corpus.sorts)}
    for i, ((_, sort, verbs), answers) in enumerate(zip(unseen + seen, _features(root, knowledge, unseen + seen), strict=True)):
        for verb, (case, features) in zip(verbs, answers or [], strict=False):
            label = sort.labels.get(verb, NO)
            without = {name: value for name, value in features.items() if name != "model"}
            if verb[0] == "+":
                if "kind" not in features:
                    rows["goal"] += [(features, label, 1)] * (case == "goal")
                rows["unlabelled goal"].append(({k: v for k, v in without.items() if k != "kind"}, label, 1 + FALSE_VERBS * label))
            elif case == "labelled" and (i < len(unseen) or i % 3 == 0):
                rows[case].append((features, label, 1 + 0.5 * label))
            if verb in guesses and verb not in defaults and "kind" not in features:
                guess = guesses[verb][numbers[sort.id]]
                rows["guessed"].append((without | {"model": math.log(guess / (1 - guess))}, label, 1))
                rows["unknown"].append((without, label, 1 - 0.6 * label))
    return rows


def _fit(rows: list[tuple[dict[str, float], float, float]]) -> dict[str, float]:
    """Fits a logistic regression, in which no statement for a verb can count against it."""
    names = sorted({name for features, _, _ in rows for name in features} - {UNRELATED})
    x = np.array([[features.get(name, 0) for name in names] for features, _, _ in rows])
    y, weights = np.array([row[1:] for row in rows]).T

    def loss(w: Array) -> tuple[float, Array]:
        z = x @ w
        return weights @ (np.logaddexp(0, z) - y * z) + 0.25 * w @ w, (weights * (expit(z) - y)) @ x + 0.5 * w

    fitted = minimize(loss, np.zeros(len(names)), jac=True, bounds=[(LEAST_WEIGHTS.get(name, 0), None) for name in names]).x
    return {name: round(float(w), 2) for name, w in zip(names, fitted, strict=True) if abs(w) >= 0.005}


def calibrate(corpus: Corpus, styler: Styler, guesses: dict[str, Array], root: Path, knowledge: Path) -> str:
    """Returns the text of calibration.json."""
    return json.dumps({case: _fit(rows) for case, rows in sorted(_rows(corpus, styler, guesses, root, knowledge).items())}, indent=2) + "\n"


def held_out(corpus: Corpus, styler: Styler) -> str:
    """Returns the tests' table of names that neither training nor calibration saw."""
    lines = ["# Model-labelled names that training never saw, written by tools/train: the default actions that each affords, and doubtful ones."]
    actions = [v for v in corpus.default_verbs if v[0] != "+"]
    for sort in corpus.sorts:
        sure = " ".join(v for v in actions if sort.labels.get(v, 0) > 0.9)
        doubtful = " ".join(v for v in actions if 0 < sort.labels.get(v, 0) <= 0.9)
        lines += [f"{text}|{sure}|{doubtful}" for name in sort.held_out for text in (name, written(name, sort, styler))]
    return "\n".join(lines) + "\n"
