"""`mtqe correlate`"""

import json
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from mtqe_plugin.cli.console import say
from mtqe_plugin.cli.labelled import reading_engine
from mtqe_plugin.cli.running import NO_SCORES, engine_output
from mtqe_plugin.cli.tables import print_table
from mtqe_plugin.config import NO_PREDICTOR
from mtqe_plugin.data import Segment
from mtqe_plugin.engine import Engine, Options
from mtqe_plugin.errors import ConfigError
from mtqe_plugin.evaluation import read_ratings, require_count
from mtqe_plugin.judge.correlating import LEAST_SYSTEMS, STATISTICS, Figure, Level, Measure, correlate, plot_levels
from mtqe_plugin.judge.results import systems_of
from mtqe_plugin.judge.study import Study
from mtqe_plugin.judge.systems import System, read_systems
from mtqe_plugin.plotting import require_plottable


def run(arguments: Namespace) -> int:
    if arguments.plot:
        require_plottable(arguments.plot)
    engine = reading_engine(arguments)
    systems = _systems(arguments, engine)
    has_references = any(segment.references for segment in systems[0].segments)
    if arguments.metrics and not has_references:
        raise ConfigError("a metric needs references: give --reference, or measure a --predictor")
    metrics, predictors = arguments.metrics or [], arguments.predictor or []
    if not metrics and not predictors:
        metrics, predictors = (["bleu", "chrf", "ter"], []) if has_references else ([], ["neural"])
    measures = [_metric(engine, name.lower()) for name in metrics] + [
        _predictor(arguments, name) for name in predictors
    ]
    levels = correlate(systems, measures)
    labelled = sum(label is not None for system in systems for label in system.labels)
    if left_out := labelled - len(levels["segment"].human):
        say(f"{left_out} labelled translations are left out: a predictor abstains, or they have no reference")
    if "system" not in levels:
        say(f"figures by system need {LEAST_SYSTEMS} systems or more, judged on the same segments")
    if arguments.plot:
        plot_levels(levels, arguments.plot)
    if arguments.format == "json":
        records = {
            title: {
                "count": len(level.human),
                "measures": {name: {s: f._asdict() for s, f in row.items()} for name, row in level.figures.items()},
            }
            for title, level in levels.items()
        }
        if "system" in levels:
            records["system"]["scores"] = _by_system(levels["system"])
        print(json.dumps(records))
        return 0
    for title, level in levels.items():
        header = [f"{len(level.human)} {title}s", *(f" {name.title()} [95%]" for name in STATISTICS)]
        print_table(header, [[name, *map(_with_interval, row.values())] for name, row in level.figures.items()])
        print()
    if "system" in levels:
        rows = [[name, *scores.values()] for name, scores in _by_system(levels["system"]).items()]
        print_table(["system", "people", *levels["system"].scores], rows)
    return 0


def _by_system(level: Level) -> dict[str, dict[str, float]]:
    columns = {"people": level.human, **level.scores}
    return {
        system: {name: float(column[n]) for name, column in columns.items()} for n, system in enumerate(level.names)
    }


def _systems(arguments: Namespace, engine: Engine) -> list[System]:
    targets, labels = arguments.target or [], arguments.labels or []
    if arguments.study:
        if labels or arguments.source or arguments.reference or arguments.lower_is_better:
            raise ConfigError("has its own texts and labels; leave out the options that name others", arguments.study)
        return systems_of(Study(arguments.study), arguments.scale)
    if len(labels) != len(targets) or arguments.scale:
        raise ConfigError("give one --labels file for each --target file, in the same order, and no --scale")
    systems, sign = [], -1 if arguments.lower_is_better else 1
    read = read_systems(engine, targets, arguments.source, arguments.reference or [])
    for system, path in zip(read, labels, strict=True):
        ratings = [None if rating is None else sign * rating for rating in read_ratings(path)]
        require_count(path, len(ratings), system.segments)
        systems.append(replace(system, labels=ratings + [None] * (len(system.segments) - len(ratings))))
    return systems


def _metric(engine: Engine, name: str) -> Measure:
    def each(segments: Sequence[Segment]) -> list[float | None]:
        scores = iter(engine.measure_each(name, [segment for segment in segments if any(segment.references)]))
        return [next(scores) if any(segment.references) else None for segment in segments]

    rises = getattr(engine.registry.get("metric", name).create(), "higher_is_better", True)
    return Measure(
        name if rises else f"-{name}", each, lambda some: engine.measure(name, some).score, 1 if rises else -1
    )


def _predictor(arguments: Namespace, name: str) -> Measure:
    if name == NO_PREDICTOR:
        raise ConfigError(NO_SCORES)
    options = Options(arguments.source_lang, arguments.target_lang, name, use_cache=not arguments.no_cache)
    return Measure(name, partial(_scores, Engine(options)))


def _scores(engine: Engine, segments: Sequence[Segment]) -> list[float | None]:
    with engine_output() as progress:
        return [verdict.score for verdict in engine.judge(segments, progress)]


def _with_interval(figure: Figure) -> str:
    if figure.value is None:
        return " -"
    return f"{figure.value: .3f}" + ("" if figure.low is None else f" [{figure.low:.2f}, {figure.high:.2f}]")
