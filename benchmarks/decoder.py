"""Measures the decoder predictor on the log-probabilities that MLQE-PE publishes with its translations."""

import tarfile
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

from mtqe_plugin import Decoding, Engine, Options, Segment
from mtqe_plugin.correlation import pearson
from mtqe_plugin.evaluation import token_risk
from mtqe_plugin.predictors.decoder import DecoderPredictor
from mtqe_plugin.training.example import Example
from mtqe_plugin.training.mlqe import read_split

POOR, GOOD = 50, 70  # people's mean rating, from 0 to 100


def segments(archive: Path, examples: list[Example]) -> Iterator[Segment]:
    with tarfile.open(archive) as tar:
        files = {Path(one.name).name.split(".")[0]: tar.extractfile(one).readlines() for one in tar if one.isfile()}
    for example, tokens, values in zip(examples, files["mt"], files["word_probas"], strict=True):
        decoding = Decoding(example.target, tuple(tokens.decode().split()), tuple(map(float, values.split())))
        yield Segment(example.source, example.target, *example.group.split("-"), decoding=decoding)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a copy of github.com/sheffieldnlp/mlqe-pe")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    scorer = Engine(Options(use_cache=False)).create_scorer(("decoder", None), may_download=False)
    print("| Pair | Sentences | Words | Poor ones flagged | Good ones flagged |\n|---|---|---|---|---|")
    all_good = []
    for pair, group in groupby(read_split(arguments.data, arguments.split), lambda example: example.group):
        examples = list(group)
        archive = arguments.data / "data/direct-assessments" / arguments.split / f"{pair}-{arguments.split}.tar.gz"
        found = zip(examples, scorer.score(list(segments(archive, examples)), None), strict=True)
        scored = [(example, result.estimate) for example, result in found if result.estimate.score is not None]
        scores, ratings, z = np.array([(e.score, x.labels["rating"][0], x.labels["z"][0]) for x, e in scored]).T
        words = [(token_risk(e.words, word.start, word.end), word.bad) for x, e in scored for word in x.target_words]
        flagged = scores < DecoderPredictor.threshold
        all_good += scores[ratings >= GOOD].tolist()
        shares = f"{flagged[ratings < POOR].mean():.0%} | {flagged[ratings >= GOOD].mean():.1%}"
        print(f"| {pair} | {pearson(scores, z):.3f} | {pearson(*zip(*words, strict=True)):.3f} | {shares} |")
    print(f"\n2% of the good translations score under {np.percentile(all_good, 2):.1f}.")


if __name__ == "__main__":
    main()
