"""Agreement with people on MLQE-PE, through the installed int8 path and in float32."""

import tempfile
from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors import safe_open

from mtqe_plugin import (
    Component,
    Engine,
    Estimate,
    Options,
    PredictorSetup,
    Registry,
    Segment,
    Verdict,
    hookimpl,
    locations,
)
from mtqe_plugin.correlation import pearson
from mtqe_plugin.evaluation import token_risk
from mtqe_plugin.predictors.neural import download, graph, labse
from mtqe_plugin.predictors.neural.estimation import Estimator
from mtqe_plugin.predictors.neural.predictor import NeuralPredictor
from mtqe_plugin.predictors.neural.runtime import Runtime
from mtqe_plugin.predictors.neural.wordpiece import WordPiece
from mtqe_plugin.training.example import Example
from mtqe_plugin.training.mlqe import PAIRS, read_split


class Float32Plugin:
    """The same adapter on the published weights, with nothing rounded."""

    signature, threshold = "float32", 0

    def __init__(self, encoder: Path, scratch: Path) -> None:
        download.verify(labse.LABSE, encoder)
        neural = NeuralPredictor(PredictorSetup(locations.cache_dir()))
        files = replace(neural.store.ready_files(), embeddings=scratch / "words.npy", graph=scratch / "graph.onnx")
        graph.write_graph(encoder / labse.WEIGHTS_NAME, neural.adapter.weights, files.graph, int8=False)
        with safe_open(encoder / labse.WEIGHTS_NAME, "numpy") as weights:
            words = weights.get_tensor("embeddings.word_embeddings.weight")
        records = np.ones(len(words), [("scale", "f4"), ("values", "f4", words.shape[1:])])
        records["values"] = words
        np.save(files.embeddings, records)
        self._estimator = Estimator(WordPiece(files.vocabulary), Runtime(files, neural.adapter))

    def predict(self, segments: Sequence[Segment]) -> list[Estimate]:
        return self._estimator.estimate(segments)

    @hookimpl
    def mtqe_predictors(self) -> list[Component]:
        return [Component("float32", "", lambda setup: self)]


def figures(examples: list[Example], verdicts: list[Verdict]) -> list[float | None]:
    scored = [(e, v.estimate) for e, v in zip(examples, verdicts, strict=True) if v.estimate and v.score is not None]
    people = [example.labels["z"][0] for example, _ in scored]
    words = [
        (token_risk(estimate.words, word.start, word.end) >= 0.5, word.bad)
        for example, estimate in scored
        for word in example.target_words
    ]
    return [
        pearson([estimate.score or 0 for _, estimate in scored], people),
        pearson(*zip(*words, strict=True)),
        pearson([-len(example.source) for example, _ in scored], people),
        len(examples) - len(scored),
    ]


def report(engine: Engine, examples: list[Example]) -> None:
    print("| Pair | Pearson | Word MCC | Pearson of shortness | Abstained |\n|---|---|---|---|---|")
    rows = []
    for pair in PAIRS:
        ours = [example for example in examples if example.group == pair]
        rows.append(figures(ours, engine.judge(Segment(e.source, e.target, *pair.split("-")) for e in ours)))
        print("| {} | {:.3f} | {:.3f} | {:.3f} | {} |".format(pair, *rows[-1]), flush=True)
    print("| mean | {:.4f} | {:.4f} | {:.3f} | |".format(*np.mean(np.array(rows, float), axis=0)))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("mlqe", type=Path, help="a clone of sheffieldnlp/mlqe-pe")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--predictor", default="neural")
    parser.add_argument("--float32", type=Path, metavar="DIR", help="a copy of LaBSE, to measure float32 instead")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use only every Nth row")
    arguments = parser.parse_args()
    examples = list(read_split(arguments.mlqe, arguments.split))[:: arguments.every]
    with tempfile.TemporaryDirectory() as scratch:
        plugins = [Float32Plugin(arguments.float32, Path(scratch))] if arguments.float32 else []
        options = Options(predictor="float32" if plugins else arguments.predictor, use_cache=False)
        report(Engine(options, Registry(plugins)), examples)


if __name__ == "__main__":
    main()
