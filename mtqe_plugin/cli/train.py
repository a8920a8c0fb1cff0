"""`mtqe train`"""

import json
import re
from argparse import Namespace
from pathlib import Path
from typing import Any

from mtqe_plugin import locations
from mtqe_plugin.cli.console import say, stages
from mtqe_plugin.cli.labelled import reading_engine, recipe_of, scale_of
from mtqe_plugin.cli.running import input_path
from mtqe_plugin.cli.tables import print_table
from mtqe_plugin.config import parse_threshold
from mtqe_plugin.data import Span
from mtqe_plugin.engine import Engine
from mtqe_plugin.errors import ConfigError
from mtqe_plugin.evaluation import read_labels, read_tags, require_count
from mtqe_plugin.files import Files
from mtqe_plugin.git import GitFiles
from mtqe_plugin.hooks import PredictorSetup
from mtqe_plugin.learning.examples import Example, Labelling, learnable
from mtqe_plugin.learning.fitted import MEAN, TRAINED, Fitted, require_writable
from mtqe_plugin.learning.post_edits import HTER_SCALE, from_post_edits
from mtqe_plugin.plotting import require_plottable

_OF_QUEST = (
    "features",
    "corpus",
    "source_lm",
    "target_lm",
    "lexicon",
    "source_tagger",
    "target_tagger",
    "select",
    "plot",
)
_OF_LABELS = ("tags", "scale", "lower_is_better")


def run(arguments: Namespace) -> int:
    _refuse_idle_options(arguments)
    require_writable(arguments.output)
    if arguments.plot:
        require_plottable(arguments.plot)
    threshold = None if arguments.threshold is None else parse_threshold(arguments.threshold)
    engine, path = reading_engine(arguments), input_path(arguments)
    examples = learnable(_examples(arguments, engine, path))
    scale = scale_of(arguments) if arguments.labels else HTER_SCALE
    labelling = Labelling(scale, arguments.lower_is_better, arguments.labels)
    with stages() as progress:
        if arguments.predictor == "quest":
            from mtqe_plugin.learning.quest import train_quest

            recipe, selects, plot = recipe_of(arguments, engine), arguments.select, arguments.plot
            fitted = train_quest(examples, labelling, recipe, progress, selects=selects, plot=plot, threshold=threshold)
        else:
            from mtqe_plugin.learning.neural import adapt

            setup = PredictorSetup(locations.cache_dir(), None, engine.project(Files()).settings(path).encoder)
            fitted = adapt(examples, labelling, setup, progress, threshold=threshold)
    fitted.save(arguments.output)
    if arguments.format == "json":
        kept = ("predictor", "labels", "threshold", "features")
        print(json.dumps({key: value for key, value in fitted.manifest.items() if key in kept} | fitted.figures))
    else:
        _print_report(fitted, selected=arguments.select)
    say(f"saved; use it with --predictor {arguments.output}, or with 'predictor: {arguments.output}' in .mtqe.yaml")
    return 0


def _refuse_idle_options(arguments: Namespace) -> None:
    for names, applies, condition in (
        (_OF_QUEST, arguments.predictor == "quest", "--predictor quest"),
        (("tags",), arguments.predictor == "neural", "--predictor neural"),
        (_OF_LABELS, arguments.labels, "--labels"),
        (("only_edited",), not arguments.labels, "--post-edits or --revisions"),
        (("plot",), arguments.select, "--select"),
    ):
        if not applies and (name := next((name for name in names if getattr(arguments, name)), None)):
            raise ConfigError(f"--{name.replace('_', '-')} goes only with {condition}")


def _examples(arguments: Namespace, engine: Engine, path: Path) -> list[Example]:
    source = arguments.source
    if not arguments.labels:
        if arguments.post_edits:
            versions = [engine.read(path, source), engine.read(arguments.post_edits, source)]
        else:
            old, dots, new = re.match(r"(.*?)(\.{2,3}|$)(.*)", arguments.revisions, re.DOTALL).groups()  # type: ignore[union-attr]
            files = GitFiles(old or "HEAD", path.parent), GitFiles(new or "HEAD", path.parent) if dots else Files()
            versions = [engine.read(path, source, version) for version in files]
        return [example for example in from_post_edits(*versions) if example.label or not arguments.only_edited]
    segments = [entry.segment for entry in engine.read(path, source).entries]
    labels = read_labels(arguments.labels)
    require_count(arguments.labels, len(labels), segments)
    tags: list[dict[Span, bool] | None] = [None] * len(labels)
    if arguments.tags:
        tags = [
            dict(zip((Span(*token.span()) for token in re.finditer(r"\S+", segment.target)), row, strict=True))
            for segment, row in zip(segments, read_tags(arguments.tags, segments), strict=False)
        ]
    rows = zip(segments, labels, tags, strict=False)
    return [Example(segment, label, tagged) for segment, label, tagged in rows if label is not None]


def _print_report(fitted: Fitted, *, selected: bool) -> None:
    figures = fitted.figures
    print(f"{figures['segments']} translations, with labels from {fitted.scale}. On held-out folds:\n")
    rows = figures["held_out"]
    print_table(["", "MAE", "RMSE", "Pearson", "Spearman"], [[name, *row.values()] for name, row in rows.items()])
    print(f"\n{_verdict(figures)}")
    if words := figures.get("words"):
        kept = (
            "the new ones are saved"
            if fitted.manifest["word_head"]
            else "no better beyond chance, so the shipped ones stay"
        )
        print(f"Word risks: MCC {words['mcc_before']:.3f} before and {words['mcc_after']:.3f} after; {kept}.")
    if selected:
        print(f"Selected features: {' '.join(fitted.manifest['features'])}")
    flags = figures["flags"]
    print(
        f"Scores below {fitted.manifest['threshold']:g} of 100 are flagged: {flags['flagged']} of these translations. "
        f"{flags['both']} of those are among the {flags['poor']} labelled worse than {flags['poor_label']:.3g}."
    )


def _verdict(figures: dict[str, Any]) -> str:
    rival = "predicting the mean" if figures["rival"] == MEAN else "the shipped model on the same scale"
    if figures["is_better"]:
        gain = 1 - figures["held_out"][TRAINED]["mae"] / figures["held_out"][figures["rival"]]["mae"]
        return f"The trained model is better than {rival}: its MAE is {gain:.0%} lower."
    outcome = "Do not rely on it" if figures["saved"] == TRAINED else "Its scores are the shipped model's, rescaled"
    return f"The trained model is no better than {rival}, beyond chance. {outcome}; more labels may help."
