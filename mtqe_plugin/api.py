"""The Python API in three functions. `Engine` offers the same with more control."""

import os
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from mtqe_plugin import locations
from mtqe_plugin.data import MetricScore, Segment
from mtqe_plugin.engine import Engine, Options
from mtqe_plugin.errors import InputError
from mtqe_plugin.report import Report, Verdict

_PathLike = str | os.PathLike[str]


def estimate(
    sources: str | Iterable[str],
    targets: str | Iterable[str],
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    predictor: str | Path | None = None,
    use_cache: bool = True,
) -> list[Verdict]:
    """A verdict for each pair, in order. Raises `MtqeError` if they cannot be judged."""
    pairs = _rows({"sources": sources, "targets": targets})
    segments = [Segment(source, target, source_lang, target_lang) for source, target in pairs]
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


def score(metric: str, hypotheses: Iterable[str], *references: Iterable[str]) -> MetricScore:
    """A registered metric of the hypotheses, against one or more sets of references."""
    if not references:
        raise InputError("a metric needs references")
    columns = {"hypotheses": hypotheses} | {f"references in set {n}": lines for n, lines in enumerate(references, 1)}
    segments = [Segment("", row[0], references=row[1:]) for row in _rows(columns)]
    return _engine(Options()).measure(metric, segments)


def _rows(columns: dict[str, str | Iterable[str]]) -> list[tuple[str, ...]]:
    lists: dict[str, Sequence[str]] = {
        name: [column] if isinstance(column, str) else list(column) for name, column in columns.items()
    }
    if len({len(column) for column in lists.values()}) > 1:
        raise InputError(f"got {' but '.join(f'{len(column)} {name}' for name, column in lists.items())}")
    for name, column in lists.items():
        for index, item in enumerate(column):
            if not isinstance(item, str):
                raise InputError(f"item {index} of the {name} is {item!r}, not a string")
    return list(zip(*lists.values(), strict=True))


def _engine(options: Options) -> Engine:
    """Calls share an engine, and with it a loaded model, while its surroundings stay the same."""
    return _shared_engine(options, Path.cwd(), locations.cache_dir(), locations.encoder_dir())


@lru_cache(maxsize=2)
def _shared_engine(options: Options, *_surroundings: Path | None) -> Engine:
    return Engine(options)
