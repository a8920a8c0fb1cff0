"""The five hooks, and what the components that they announce must do."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, TextIO, runtime_checkable

import pluggy

from mtqe_plugin.data import Estimate, Finding, Segment
from mtqe_plugin.documents import Document, TextFile
from mtqe_plugin.files import Files
from mtqe_plugin.report import Report

hookspec = pluggy.HookspecMarker("mtqe")
hookimpl = pluggy.HookimplMarker("mtqe")


@dataclass(frozen=True)
class Component:
    """An announcement. `factory` is a callable, or `"module:name"` of one to import when chosen."""

    name: str
    summary: str
    factory: str | Callable[..., Any]
    suffixes: tuple[str, ...] = ()  # of a format: the file names that it reads
    codes: tuple[str, ...] = ()  # of a check's findings, if not just its name; of a format's faults
    opt_in: tuple[str, ...] = ()  # those of its codes that are off until the config gives them a severity

    def create(self, *arguments: Any, **options: Any) -> Any:
        if not isinstance(self.factory, str):
            return self.factory(*arguments, **options)
        module, _, name = self.factory.partition(":")
        return getattr(import_module(module), name)(*arguments, **options)


class Format(Protocol):
    def encoding(self, data: bytes) -> str:
        """The encoding that the file declares, or that the format prescribes."""

    def parse(self, file: TextFile, source_file: TextFile | None) -> Document:
        """Raises `file.error(offset, message)` where the file is malformed."""


@runtime_checkable
class DivisibleFormat(Protocol):
    """Lets an editor read again only what was typed in, and read around a syntax error."""

    def cuts(self, text: str) -> Sequence[int]:
        """Offsets between entries. The text before the first, with any later piece, is a file of its own."""


class Check(Protocol):
    def check(self, segment: Segment) -> Iterable[Finding]: ...


@runtime_checkable
class FileCheck(Protocol):
    """A check that compares the segments of one file. It needs no `check` method."""

    def check_file(self, segments: Sequence[Segment]) -> Iterable[tuple[int, Finding]]:
        """Each finding with the index of its segment. An editor calls it after every edit."""


@runtime_checkable
class GlossaryCheck(Protocol):
    def with_glossaries(self, paths: Sequence[Path], files: Files) -> Check:
        """The check for segments under these glossaries. Called again when one of them changes."""


@dataclass(frozen=True)
class PredictorSetup:
    """What a predictor's factory is given."""

    cache_dir: Path
    model_dir: Path | None = None  # set where the user named a model folder
    encoder_dir: Path | None = None  # a local copy of what would be downloaded
    may_download: bool = True
    on_download: Callable[[int, int], None] | None = None  # to be told the bytes so far, and in all


class Predictor(Protocol):
    @property
    def signature(self) -> str:
        """Results are cached under it, so it must change whenever they would."""

    @property
    def threshold(self) -> float:
        """A segment that scores less is flagged, unless the user sets another threshold."""

    def predict(self, segments: Sequence[Segment]) -> Sequence[Estimate]:
        """One estimate for each segment, which must not depend on the other segments."""


class Metric(Protocol):
    @property
    def signature(self) -> str: ...

    def score(self, segments: Sequence[Segment]) -> float:
        """The score of the targets, taken together, against their references."""


class Reporter(Protocol):
    def write(self, report: Report, stream: TextIO) -> None: ...


class HookSpecs(Protocol):
    @hookspec
    def mtqe_formats(self) -> Iterable[Component]:
        """Announces readers of translation files: factories of a `Format`."""

    @hookspec
    def mtqe_checks(self) -> Iterable[Component]:
        """Announces rules: factories of a `Check`."""

    @hookspec
    def mtqe_predictors(self) -> Iterable[Component]:
        """Announces quality estimators: factories that take a `PredictorSetup` and give a `Predictor`."""

    @hookspec
    def mtqe_metrics(self) -> Iterable[Component]:
        """Announces reference metrics: factories of a `Metric`."""

    @hookspec
    def mtqe_reporters(self) -> Iterable[Component]:
        """Announces output formats of `mtqe check`: factories of a `Reporter`."""
