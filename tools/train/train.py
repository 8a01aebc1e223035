"""Trains the suggester's model from the corpus, and writes it into the repository. README.md is the model's card."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np

import weights
from calibration import calibrate, held_out
from concepts import Concepts
from corpus import Corpus, lines_of
from fitting import principal
from network import Network
from pretrained import Pretrained
from senses import Senses
from styles import Styler
from verbs import verb_table
from wordnet import WordNet

ROOT = Path(__file__).resolve().parents[2]
MODEL, TEST_DATA = ROOT / "affordance/internal/learned", ROOT / "affordance/testdata"
VECTOR_WIDTH = 160


def train(corpus: Corpus, wordnet: WordNet, pretrained: Pretrained) -> None:
    """Writes the weights, and caches what calibration needs."""
    words = sorted(wordnet.words(set(pretrained.pieces)) | corpus.vocabulary())
    vectors = dict(zip(words, principal(pretrained.embed(words), VECTOR_WIDTH), strict=True))
    concepts = Concepts(wordnet, corpus, vectors)
    heads = {name.split()[-1] for sort in corpus.sorts for name in sort.names}
    abstract = [word for word in words if all(concepts.labels.get(c) == [0] for c in concepts.senses(word)[:1])]
    fillers = [word for word in abstract if word in pretrained.pieces and word not in heads]
    senses = Senses(concepts, Styler(corpus, fillers, 2))
    table, guesses = verb_table(corpus, wordnet, pretrained)
    richer = np.hstack([list(vectors.values()), 0.7 * principal(pretrained.piece_vectors(words), VECTOR_WIDTH // 2)])
    network = Network(corpus, concepts, dict(zip(words, richer, strict=True)), fillers)
    print(network.report())
    sections = weights.name_sections(network, concepts, senses, pretrained.pieces) | weights.verb_sections(table, set(corpus.verbs))
    weights.write(MODEL / "weights.bin", sections)
    (pretrained.cache / "trained.json").write_text(json.dumps([fillers, {verb: row.tolist() for verb, row in guesses.items()}]))


def main() -> None:
    """Trains and calibrates."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="a folder with WordNet 3.0's data.noun, cntlist.rev and the rest")
    parser.add_argument("knowledge", type=Path, help="a data folder of kbd's into which ConceptNet has been imported")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "kbd-train", help="where the pretrained models' output is kept")
    parser.add_argument("--calibrate", action="store_true", help="keep the weights of the last run, and only calibrate")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    wordnet = WordNet(args.wordnet)
    corpus = Corpus(wordnet)
    if seen := {line.split(":")[0] for line in lines_of(TEST_DATA / "unseen_verbs.txt")}.intersection(corpus.verbs):
        parser.error(f"the tests need these verbs to stay out of the corpus: {', '.join(sorted(seen))}")
    if not args.calibrate:
        train(corpus, wordnet, Pretrained(args.cache))
    fillers, guesses = json.loads((args.cache / "trained.json").read_text())
    styler = Styler(corpus, fillers, 3)
    (TEST_DATA / "held_out.txt").write_text(held_out(corpus, styler))
    (MODEL / "calibration.json").write_text(calibrate(corpus, styler, {verb: np.array(row) for verb, row in guesses.items()}, ROOT, args.knowledge.resolve()))


if __name__ == "__main__":
    main()
