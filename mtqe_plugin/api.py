"""The Python API as functions. `Engine` offers the same with more control."""

import os
import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from mtqe_plugin import locations
from mtqe_plugin.data import MetricScore, Segment
from mtqe_plugin.engine import Engine, Options
from mtqe_plugin.errors import InputError
from mtqe_plugin.metrics.corpus import Batch, Meter, Tally, measure
from mtqe_plugin.registry import Registry
from mtqe_plugin.report import Report, Verdict

_PathLike = str | os.PathLike[str]
_Texts = str | Iterable[str]
_ONE_SET_AN_ARGUMENT = "pass each set of references as an argument of its own, with one string for each hypothesis"


def estimate(
    sources: _Texts,
    targets: _Texts,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    predictor: str | Path | None = None,
    use_cache: bool = True,
) -> list[Verdict]:
    """A verdict for each pair, in order. Raises `MtqeError` if they cannot be judged."""
    columns = {"sources": _as_list(sources), "targets": _as_list(targets)}
    _require_parallel(columns)
    segments = [
        Segment(source, target, source_lang, target_lang) for source, target in zip(*columns.values(), strict=True)
    ]
    return _engine(Options(predictor=predictor, use_cache=use_cache)).judge(segments)


def check(
    *paths: _PathLike,
    source: _PathLike | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    predictor: str | Path | None = None,
    use_cache: bool = True,
) -> Report:
    """As `mtqe check`. What could not be checked is in the report's `problems`."""
    engine = _engine(Options(source_lang, target_lang, predictor, use_cache=use_cache))
    return engine.check(map(Path, paths or ["."]), Path(source) if source else None)


def score(metric: str, hypotheses: _Texts, *references: _Texts, **options: Any) -> MetricScore:
    """A registered metric of the hypotheses, against one or more sets of references."""
    return score_systems(metric, [hypotheses], *references, **options)[0]


def score_systems(metric: str, systems: Iterable[_Texts], *references: _Texts, **options: Any) -> list[MetricScore]:
    """As `score`, for each system's hypotheses. The references are prepared once."""
    tallies = _tallies(metric, systems, references, options, keep_segments=False)
    return [MetricScore(tally.score, f"{metric}|{tally.meter.signature}") for tally in tallies]


def score_each(metric: str, hypotheses: _Texts, *references: _Texts, **options: Any) -> list[float]:
    """As `score`, for each hypothesis."""
    (tally,) = _tallies(metric, [hypotheses], references, options, keep_segments=True)
    return [score for score, _ in tally.each()]


def _tallies(
    metric: str, systems: Iterable[_Texts], references: Sequence[_Texts], options: dict[str, Any], keep_segments: bool
) -> list[Tally]:
    if not references:
        raise InputError("a metric needs references")
    outputs, sets = list(map(_as_list, systems)), list(map(_as_list, references))
    for targets in outputs:
        _require_references(targets, sets)
    meter = Meter(_registry(tuple(sys.path)).get("metric", metric), options)
    return measure([meter], [Batch(outputs, list(zip(*sets, strict=True)))], keep_segments=keep_segments)[0]


def _require_references(targets: list[Any], sets: list[list[Any]]) -> None:
    got, first = f"got {len(targets)} hypotheses but", sets[0]
    if first and isinstance(first[0], list | tuple):
        raise InputError(f"{got} {len(first)} lists of {len(first[0])} references; {_ONE_SET_AN_ARGUMENT}")
    if 1 < len(sets) == len(targets) != len(first):
        raise InputError(f"{got} {len(sets)} sets of {len(first)} references; {_ONE_SET_AN_ARGUMENT}")
    _require_parallel({"hypotheses": targets} | {f"references in set {n}": texts for n, texts in enumerate(sets, 1)})


def _as_list(texts: _Texts) -> list[Any]:
    return [texts] if isinstance(texts, str) else list(texts)


def _require_parallel(columns: dict[str, list[Any]]) -> None:
    if len({len(column) for column in columns.values()}) > 1:
        raise InputError(f"got {' but '.join(f'{len(column)} {name}' for name, column in columns.items())}")
    for name, column in columns.items():
        for index, item in enumerate(column if set(map(type, column)) != {str} else ()):
            if not isinstance(item, str):
                raise InputError(f"item {index} of the {name} is {item!r}, not a string")


@lru_cache(maxsize=1)
def _registry(_search_path: tuple[str, ...]) -> Registry:
    return Registry()


def _engine(options: Options) -> Engine:
    """Calls share an engine, and with it a loaded model, while its surroundings stay the same."""
    return _shared_engine(options, Path.cwd(), locations.cache_dir(), locations.encoder_dir())


@lru_cache(maxsize=2)
def _shared_engine(options: Options, *_surroundings: Path | None) -> Engine:
    return Engine(options)
