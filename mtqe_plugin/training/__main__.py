"""`python -m mtqe_plugin.training`: from public data to a model folder. See docs/training.md."""

import gc
import logging
import os
import random
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

import torch
from safetensors.torch import load_file

from mtqe_plugin import locations
from mtqe_plugin.hooks import PredictorSetup
from mtqe_plugin.predictors.neural.adapter import open_adapter
from mtqe_plugin.predictors.neural.predictor import NeuralPredictor
from mtqe_plugin.predictors.neural.wordpiece import WordPiece
from mtqe_plugin.training.batches import encode, group_by_length
from mtqe_plugin.training.export import export
from mtqe_plugin.training.loop import fit
from mtqe_plugin.training.mixture import Data
from mtqe_plugin.training.model import Estimator


def _parse_arguments() -> Namespace:
    parser = ArgumentParser(prog="python -m mtqe_plugin.training", description="Trains the neural predictor's adapter.")
    for option, meaning in {
        "--mlqe": "a clone of sheffieldnlp/mlqe-pe",
        "--mqm": "a folder with the TED files of google/wmt-mqm-human-evaluation",
        "--ntrex": "a folder of NTREX-128 files",
        "--catalogues": "a folder of wheels that hold gettext catalogues",
        "--chromium": "Chromium's `locales` folder",
        "--output": "the model folder; run again to resume",
    }.items():
        parser.add_argument(option, type=Path, required=True, help=meaning)
    parser.add_argument("--exclude", type=Path, help="a folder of translations whose sources training must not see")
    parser.add_argument("--layers", type=int, default=10, help="how many of LaBSE's 12 layers to use")
    parser.add_argument("--keep", type=float, default=0.72, help="the share of their heads and neurons to keep")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--refine", type=Path, metavar="DIR", help="a model to start from")
    parser.add_argument("--steps", type=int, help="use only so many batches")
    parser.add_argument("--pace", type=float, default=1.0, help="scales the learning rate")
    parser.add_argument("--seed", type=int, default=0, help="of the planted faults and the order of batches")
    parser.add_argument("--no-compile", action="store_true", help="slower, but needs no C++ compiler")
    return parser.parse_args()


def main() -> None:
    arguments = _parse_arguments()
    # oneDNN compiles a kernel for each shape of product. Its usual 1,024 are too few for layers of unequal width.
    for cache in ("ONEDNN_PRIMITIVE", "ONEDNN_KERNEL"):
        os.environ.setdefault(f"{cache}_CACHE_CAPACITY", "12000")
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("mtqe_plugin").setLevel(logging.INFO)
    files = NeuralPredictor(PredictorSetup(locations.cache_dir(), None, locations.encoder_dir())).store.ready_files()
    tokenizer, rng = WordPiece(files.vocabulary), random.Random(arguments.seed)
    data = Data(*(getattr(arguments, field.name) for field in fields(Data)))
    epochs = data.epochs(arguments.epochs, rng)
    batches = [batch for examples in epochs for batch in group_by_length(encode(examples, tokenizer), rng)]
    gc.freeze()  # The collector would walk the examples again and again.
    torch.manual_seed(0)
    model = Estimator(files, arguments.layers, compiled=not arguments.no_compile)
    if arguments.refine:
        model.start_from(load_file(open_adapter(arguments.refine).weights))
    arguments.output.mkdir(parents=True, exist_ok=True)
    fit(model, batches[: arguments.steps], arguments.output / "checkpoint.pt", keep=arguments.keep, pace=arguments.pace)
    export(model, files, encode(data.development(), tokenizer), arguments.output)


if __name__ == "__main__":
    main()
