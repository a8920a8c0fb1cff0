"""`python -m mtqe_plugin.training`: from public data to a model folder. See docs/training.md."""

import logging
import random
from argparse import ArgumentParser, Namespace
from pathlib import Path

import torch
from safetensors.torch import load_file

from mtqe_plugin.errors import ModelError
from mtqe_plugin.predictors.neural import download
from mtqe_plugin.predictors.neural.adapter import open_adapter
from mtqe_plugin.predictors.neural.labse import LABSE, VOCABULARY_NAME, WEIGHTS_NAME
from mtqe_plugin.predictors.neural.wordpiece import WordPiece
from mtqe_plugin.training import corpora, mlqe
from mtqe_plugin.training.batches import Row, encode, group_by_length
from mtqe_plugin.training.example import Example
from mtqe_plugin.training.export import export
from mtqe_plugin.training.faults import make_examples
from mtqe_plugin.training.loop import fit
from mtqe_plugin.training.model import Estimator

# Drawn afresh for each epoch.
_INTERFACE_EXAMPLES = {"train": 26_000, "dev": 6_000}
_NEWS_EXAMPLES = {"train": 4_500, "dev": 1_500}


def _parse_arguments() -> Namespace:
    parser = ArgumentParser(prog="python -m mtqe_plugin.training", description="Trains the neural predictor's adapter.")
    parser.add_argument("--mlqe", type=Path, required=True, help="a clone of sheffieldnlp/mlqe-pe")
    parser.add_argument("--ntrex", type=Path, required=True, help="a folder of NTREX-128 files")
    parser.add_argument(
        "--catalogues", type=Path, required=True, help="a folder of wheels that hold gettext catalogues"
    )
    parser.add_argument("--exclude", type=Path, help="a folder of PO files whose sources training must not see")
    parser.add_argument("--encoder", type=Path, required=True, help="LaBSE's folder; downloaded if it is not there")
    parser.add_argument("--output", type=Path, required=True, help="the model folder; run again to resume")
    parser.add_argument("--layers", type=int, default=8, help="how many of LaBSE's 12 layers to keep")
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--refine", type=Path, metavar="DIR", help="a model to train further, more gently")
    parser.add_argument("--no-compile", action="store_true", help="slower, but needs no C++ compiler")
    return parser.parse_args()


def _rated(arguments: Namespace, split: str) -> list[Example]:
    """Refining also learns from four in five rows of MLQE-PE's dev split."""
    development = list(mlqe.read_split(arguments.mlqe, "dev"))
    if split == "dev":
        return development[::5] if arguments.refine else development
    borrowed = [row for index, row in enumerate(development) if index % 5 and arguments.refine]
    return [*mlqe.read_split(arguments.mlqe, "train"), *mlqe.read_zero_shot(arguments.mlqe), *borrowed]


def _epochs(arguments: Namespace, split: str, count: int, rng: random.Random) -> list[list[Row]]:
    tokenizer = WordPiece(arguments.encoder / VOCABULARY_NAME)
    rated = encode(_rated(arguments, split), tokenizer)
    excluded = corpora.sources_in(arguments.exclude) if arguments.exclude else frozenset()
    interface = corpora.read_catalogues(arguments.catalogues, split, excluded)
    news = corpora.read_ntrex(arguments.ntrex, split)
    return [
        rated
        + encode(make_examples(interface, _INTERFACE_EXAMPLES[split], rng, prose=False), tokenizer)
        + encode(make_examples(news, _NEWS_EXAMPLES[split], rng, prose=True), tokenizer)
        for _ in range(count)
    ]


def main() -> None:
    arguments = _parse_arguments()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("mtqe_plugin").setLevel(logging.INFO)
    try:
        download.verify(LABSE, arguments.encoder)
    except ModelError:
        download.download(LABSE, arguments.encoder)
    rng = random.Random(1 if arguments.refine else 0)
    torch.manual_seed(0)
    batches = [
        batch for rows in _epochs(arguments, "train", arguments.epochs, rng) for batch in group_by_length(rows, rng)
    ]
    (development,) = _epochs(arguments, "dev", 1, random.Random(0))
    model = Estimator(arguments.encoder / WEIGHTS_NAME, range(arguments.layers))
    if arguments.refine:
        model.load_state_dict(load_file(open_adapter(arguments.refine).weights))
    for layer in () if arguments.no_compile else model.layers.values():
        layer.compile(dynamic=True)
    arguments.output.mkdir(parents=True, exist_ok=True)
    fit(model, batches, arguments.output / "checkpoint.pt", pace=0.35 if arguments.refine else 1.0)
    export(model, development, arguments.output)


if __name__ == "__main__":
    main()
