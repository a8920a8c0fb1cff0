"""Runs any registered metric over the translations of one or more systems, a batch at a time."""

import inspect
import logging
import math
import re
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pkgutil import resolve_name
from typing import Any, NamedTuple

from mtqe_plugin.data import Segment
from mtqe_plugin.errors import ConfigError
from mtqe_plugin.hooks import Metric
from mtqe_plugin.metrics.base import Columns, References, SummedMetric, Systems
from mtqe_plugin.registry import Registered
from mtqe_plugin.suggestions import suggest

_UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u4e00-\u9fff]"
_SPLITTING_AT_SPACES = ("|tok:13a|", "|tok:intl|", "|tok:tercom|norm:no|", "|tok:tercom|norm:yes|punct:yes|asian:no|")
_SAMPLE = 20


class Batch(NamedTuple):
    systems: Systems
    references: References
    sources: Sequence[str] = ()
    source_lang: str | None = None
    target_lang: str | None = None

    def segments(self, system: int) -> list[Segment]:
        rows = zip(self.sources or [""] * len(self.references), self.systems[system], self.references, strict=True)
        return [
            Segment(source, target, self.source_lang, self.target_lang, references=tuple(references))
            for source, target, references in rows
        ]


class Meter:
    """A metric with its options. It need have no more than `signature` and `score`."""

    def __init__(self, registered: Registered, options: Mapping[str, Any], **offered: Any) -> None:
        """Of the `offered` options, the metric gets those that it takes."""
        self.registered, self.name = registered, registered.component.name
        offered = {name: value for name, value in offered.items() if value}
        if options or offered:
            with registered.blamed():
                factory = registered.component.factory
                taken = inspect.signature(resolve_name(factory) if isinstance(factory, str) else factory).parameters
            takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken.values())
            if not takes_any and (unknown := next((name for name in options if name not in taken), None)):
                advice = suggest(unknown, taken) if taken else "it takes none"
                raise ConfigError(f"the metric '{self.name}' has no option '{unknown}'; {advice}")
            options = {**{name: value for name, value in offered.items() if name in taken}, **options}
        self.metric: Metric = registered.create(**options)
        self.summed = self.metric if isinstance(self.metric, SummedMetric) else None
        self.label: str = getattr(self.metric, "label", self.name)
        self.higher_is_better: bool = getattr(self.metric, "higher_is_better", True)
        self.may_warn = True

    @property
    def signature(self) -> str:
        with self.registered.blamed():
            return str(self.metric.signature)

    def warn_once_if_unspaced(self, references: References) -> None:
        sample = "".join(texts[0] for texts in references[:_SAMPLE] if texts)
        # Compiling the pattern would cost a small file more than its score does.
        if not self.may_warn or max(sample, default="") < "\u0e00":
            return
        is_unspaced = len(re.findall(_UNSPACED, sample)) > 4 * sample.count(" ") + 4
        if is_unspaced and any(setting in self.signature for setting in _SPLITTING_AT_SPACES):
            self.may_warn = False
            advice = "--ter-normalized --ter-asian-support" if self.name == "ter" else "-tok zh or -tok char"
            message = f"the references have hardly any spaces for {self.label} to split at; give {advice}"
            logging.getLogger(__name__).warning(message)

    def score(self, segments: Sequence[Segment]) -> float:
        self.warn_once_if_unspaced([segment.references for segment in segments[:_SAMPLE]])
        with self.registered.blamed():
            if not math.isfinite(score := float(self.metric.score(segments))):
                raise ValueError(f"it gave the score {score}")
        return score

    def score_each(self, segments: Sequence[Segment]) -> list[float]:
        tally = Tally(self)
        if self.summed and segments:
            batch = Batch([[segment.target for segment in segments]], [segment.references for segment in segments])
            ((tally,),) = measure([self], [batch], keep_segments=True)
        else:
            tally.segments += segments
        return [score for score, _ in tally.each()]


class Tally:
    """One system's result: statistics where the metric has them, else the segments themselves."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.totals: list[float] = []
        self.columns: list[array[float]] = []
        self.segments: list[Segment] = []

    def add(self, columns: Columns, keep_segments: bool) -> None:
        starts = self.totals or [0] * len(columns)
        self.totals = [sum(column, start) for column, start in zip(columns, starts, strict=True)]
        if keep_segments:
            self.columns = self.columns or [array("d") for _ in columns]
            for kept, column in zip(self.columns, columns, strict=True):
                kept.extend(column)

    @property
    def score(self) -> float:
        return self.meter.summed.from_totals(self.totals) if self.meter.summed else self.meter.score(self.segments)

    @property
    def details(self) -> str:
        return self.meter.summed.details(self.totals) if self.meter.summed else ""

    def each(self) -> Iterator[tuple[float, list[float]]]:
        """Each segment's score and statistics. From here on the metric uses its formula for single segments."""
        if not (summed := self.meter.summed):
            return ((self.meter.score([segment]), []) for segment in self.segments)
        summed.for_single_segments()
        return ((summed.from_totals(row), row) for row in map(list, zip(*self.columns, strict=True)))


def measure(meters: Sequence[Meter], batches: Iterable[Batch], *, keep_segments: bool = False) -> list[list[Tally]]:
    """By meter and system. A batch is forgotten once it is counted, unless a metric needs the whole corpus."""
    tallies: list[list[Tally]] = [[] for _ in meters]
    waiting = [bool(meter.summed and meter.summed.needs_whole_corpus) for meter in meters]
    held: list[Batch] = []

    def count(meter: Meter, results: list[Tally], batch: Batch) -> None:
        results += [Tally(meter) for _ in batch.systems[len(results) :]]
        if not meter.summed:
            for system, tally in enumerate(results):
                tally.segments += batch.segments(system)
            return
        meter.warn_once_if_unspaced(batch.references)
        with meter.registered.blamed():
            for tally, columns in zip(results, meter.summed.statistics(batch.systems, batch.references), strict=True):
                tally.add(columns, keep_segments)

    for batch in batches:
        held += [batch] if any(waiting) else []
        for meter, results, waits in zip(meters, tallies, waiting, strict=True):
            if not waits:
                count(meter, results, batch)
    for meter, results, waits in zip(meters, tallies, waiting, strict=True):
        if waits:
            count(meter, results, join(held))
    return tallies


def join(batches: Iterable[Batch]) -> Batch:
    first, *_ = batches = list(batches)
    return first._replace(
        systems=[[text for batch in batches for text in batch.systems[n]] for n in range(len(first.systems))],
        references=[texts for batch in batches for texts in batch.references],
        sources=[text for batch in batches for text in batch.sources],
    )
