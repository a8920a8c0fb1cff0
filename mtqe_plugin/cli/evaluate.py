"""`mtqe evaluate`"""

import json
from argparse import Namespace
from pathlib import Path

from mtqe_plugin.cli.console import say
from mtqe_plugin.cli.labelled import scale_of
from mtqe_plugin.cli.running import create_engine, input_path, score_one_file
from mtqe_plugin.data import Segment
from mtqe_plugin.engine import Engine
from mtqe_plugin.errors import ConfigError
from mtqe_plugin.evaluation import evaluate, read_labels, read_tags, require_count
from mtqe_plugin.files import Files
from mtqe_plugin.model_folder import TrainedModel

# Labels that never pass this are z-scores, HTER or a five-point scale.
_SMALL_SCALE = 10


def run(arguments: Namespace) -> int:
    labels, scale = read_labels(arguments.labels), scale_of(arguments)
    engine = create_engine(arguments)
    if not (report := score_one_file(arguments, engine)):
        return 2
    segments = [verdict.segment for verdict in report.verdicts]
    require_count(arguments.labels, len(labels), segments)
    tags = read_tags(arguments.tags, segments) if arguments.tags else None
    mean = None
    if not scale and (model := _trained_model(engine, arguments, segments)):
        scale, mean = model.scale, model.mean_label
    figures = evaluate(report.verdicts, labels, tags, scale, mean)
    given = [label for label in labels if label is not None]
    if not scale and (max(given) <= _SMALL_SCALE or min(given) < 0):
        say("the labels do not look like ratings from 0 to 100: give --scale, or trust only the correlations")
    elif scale and 2 * sum(not 0 <= scale.to_score(label) <= 100 for label in given) > len(given):
        say(f"most labels are outside the scale {scale}, so mae and rmse mislead; give theirs with --scale")
    signature = " ".join(report.signatures)
    if arguments.format == "json":
        print(json.dumps({**figures, "signature": signature}))
    else:
        for name, value in figures.items():
            print(f"{name:<16} {'undefined' if value is None else round(value, 4)}")
        print(f"{'signature':<16} {signature}")
    return 2 if report.problems else 0


def _trained_model(engine: Engine, arguments: Namespace, segments: list[Segment]) -> TrainedModel | None:
    """The one that gave the scores, which `.mtqe.yaml` may have named."""
    project, path = engine.project(Files(), arguments.source), input_path(arguments)
    predictors = {project.settings(path, segment.target_lang).predictor for segment in segments}
    models = [TrainedModel.find(predictor) for predictor in predictors if isinstance(predictor, Path)]
    if any(models) and len(predictors) > 1:
        raise ConfigError("has languages with different predictors; choose one with --predictor", path)
    return next(iter(models), None)
