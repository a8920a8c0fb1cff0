"""From paths or segments to verdicts."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from mtqe_plugin import locations
from mtqe_plugin.config import (
    FAIL_ON,
    Config,
    Settings,
    find_config,
    load_config,
    parse_language,
    parse_predictor,
    parse_threshold,
)
from mtqe_plugin.data import Estimate, MetricScore, Segment
from mtqe_plugin.documents import Document
from mtqe_plugin.engine import measuring, policy
from mtqe_plugin.engine.cache import EstimateCache
from mtqe_plugin.engine.discovery import walk
from mtqe_plugin.engine.jobs import Job, explain_gaps
from mtqe_plugin.engine.reading import read_document
from mtqe_plugin.engine.rules import Rules
from mtqe_plugin.engine.scoring import Progress, Scorer
from mtqe_plugin.errors import ConfigError, InputError, MtqeError, NotTranslationError
from mtqe_plugin.files import Files
from mtqe_plugin.hooks import PredictorSetup
from mtqe_plugin.model_folder import read_manifest
from mtqe_plugin.registry import Registry
from mtqe_plugin.report import FileReport, Report, Verdict
from mtqe_plugin.suggestions import suggest

_PredictorChoice = tuple[str | Path, Path | None]  # its name or folder, and the encoder's folder


@dataclass(frozen=True)
class Options:
    """What a host sets. It outranks `.mtqe.yaml`; None leaves the choice to that file."""

    source_lang: str | None = None
    target_lang: str | None = None
    predictor: str | Path | None = None
    threshold: float | None = None
    fail_on: str | None = None
    use_cache: bool = True
    may_download: bool = True


class Engine:
    def __init__(self, options: Options | None = None, registry: Registry | None = None) -> None:
        self.registry = registry or Registry()
        self._options = options or Options()
        self._overrides = self._read_options(self._options)
        self._cache = EstimateCache(locations.cache_dir()) if self._options.use_cache else None
        self._scorers: dict[_PredictorChoice, Scorer] = {}

    def check(
        self, paths: Iterable[str | Path], source: Path | None = None, progress: Progress | None = None
    ) -> Report:
        """Checks files and folders. What cannot be checked goes into the report's problems."""
        report = Report(problems=list(self.registry.failures))
        configs: dict[Path | None, Config] = {}
        files: list[tuple[Document, Settings, list[Job]]] = []
        named = list(map(Path, paths))
        for path in self._files(named, report, configs):
            try:
                config = self._config(path.parent, configs)
                if config.excludes(path):
                    continue
                settings = config.settings(path).updated(self._overrides | ({"source": source} if source else {}))
                document = read_document(path, settings, self.registry, Files())
            except NotTranslationError as error:
                (report.problems if path in named else report.skipped).append(error)
                continue
            except MtqeError as error:
                report.problems.append(error)
                continue
            jobs = self._jobs([entry.segment for entry in document.entries], config, path)
            jobs = [
                replace(job, faults=e.faults) if e.faults else job
                for job, e in zip(jobs, document.entries, strict=True)
            ]
            files.append((document, jobs[0].settings if jobs else settings, jobs))

        # All files at once, so that the model sees full batches.
        verdicts = iter(self._judge([jobs for *_, jobs in files], report.problems, progress))
        for document, settings, jobs in files:
            report.files.append(FileReport(document, [next(verdicts) for _ in jobs], settings.fail_on))
            explain_gaps(report.files[-1], jobs, report)
        report.problems[:] = {str(problem): problem for problem in report.problems}.values()
        return report

    def judge(self, segments: Iterable[Segment], progress: Progress | None = None) -> list[Verdict]:
        """Judges segments that are in no file, under the current folder's config. Raises any problem."""
        config = self._config(Path(), {})
        settings = config.settings(None).updated(self._overrides)
        named = [
            replace(
                segment,
                source_lang=parse_language(segment.source_lang) if segment.source_lang else settings.source_lang,
                target_lang=parse_language(segment.target_lang) if segment.target_lang else settings.target_lang,
            )
            for segment in segments
        ]
        jobs = self._jobs(named, config, None)
        if unknown := next((job.unknown_sides for job in jobs if job.wants_score and job.unknown_sides), None):
            raise ConfigError(f"the {unknown[0]} language is unknown; give {unknown[0]}_lang")
        problems: list[MtqeError] = []
        verdicts = self._judge([jobs], problems, progress)
        if problems:
            raise problems[0]
        return verdicts

    def measure(self, metric: str, segments: Sequence[Segment], **options: Any) -> MetricScore:
        """A metric of the segments taken together."""
        return measuring.measure(self.registry.get("metric", metric), segments, options)

    def measure_each(self, metric: str, segments: Sequence[Segment], **options: Any) -> list[float]:
        return measuring.measure_each(self.registry.get("metric", metric), segments, options)

    def read(self, path: Path, source: Path | None = None, files: Files | None = None) -> Document:
        """A file's segments, unjudged."""
        settings = self._config(path.parent, {}).settings(path)
        changes = self._overrides | ({"source": source} if source else {})
        return read_document(path, settings.updated(changes), self.registry, files or Files())

    def _read_options(self, options: Options) -> dict[str, Any]:
        overrides: dict[str, Any] = {}
        for name, language in (("source_lang", options.source_lang), ("target_lang", options.target_lang)):
            if language:
                overrides[name] = parse_language(language)
        if options.fail_on:
            if options.fail_on not in FAIL_ON:
                raise ConfigError(f"cannot fail on '{options.fail_on}'; {suggest(options.fail_on, FAIL_ON)}")
            overrides["fail_on"] = FAIL_ON[options.fail_on]
        if options.threshold is not None:
            overrides["threshold"] = parse_threshold(options.threshold)
        if options.predictor:
            overrides["predictor"] = parse_predictor(str(options.predictor), Path(), self._predictor_names)
        if encoder := locations.encoder_dir():
            overrides["encoder"] = encoder
        return overrides

    @property
    def _predictor_names(self) -> list[str]:
        return [registered.component.name for registered in self.registry.all("predictor")]

    @cached_property
    def _rules(self) -> Rules:
        return Rules(self.registry.all("check"))

    def _files(self, paths: Iterable[Path], report: Report, configs: dict[Path | None, Config]) -> Iterator[Path]:
        suffixes = [suffix for found in self.registry.all("format") for suffix in found.component.suffixes]
        seen = set()
        for path in paths:
            files = list(walk(path, suffixes, report.problems.append)) if os.path.isdir(path) else [path]
            if not files:
                report.problems.append(InputError(f"holds no translation files ({', '.join(suffixes)})", path))
            with suppress(MtqeError):  # A bad config is reported with the files that it governs.
                config = self._config(path, configs)
                files = [file for file in files if not config.excludes(file)]
            for file in files:
                if (identity := os.path.realpath(file)) not in seen:
                    seen.add(identity)
                    yield file

    def _config(self, folder: Path, loaded: dict[Path | None, Config]) -> Config:
        path = find_config(folder, Files())
        if path not in loaded:
            checks = [registered.component for registered in self.registry.all("check")]
            codes = [policy.LOW_CONFIDENCE, *(code for check in checks for code in check.codes or [check.name])]
            codes += [code for found in self.registry.all("format") for code in found.component.codes]
            loaded[path] = load_config(Files().read(path), codes, self._predictor_names) if path else Config()
        return loaded[path]

    def _jobs(self, segments: list[Segment], config: Config, path: Path | None) -> list[Job]:
        languages = {segment.target_lang for segment in segments}
        settings = {language: config.settings(path, language).updated(self._overrides) for language in languages}
        return [Job(segment, settings[segment.target_lang]) for segment in segments]

    def _judge(self, files: list[list[Job]], problems: list[MtqeError], progress: Progress | None) -> list[Verdict]:
        jobs = [job for file in files for job in file]
        by_predictor: dict[_PredictorChoice, list[int]] = defaultdict(list)
        for index, job in enumerate(jobs):
            if job.wants_score and not job.unknown_sides:
                by_predictor[job.settings.predictor, job.settings.encoder].append(index)
        scored: dict[int, tuple[Estimate, float]] = {}
        for choice, indices in by_predictor.items():
            try:
                scorer = self._scorer(choice)
                estimates = scorer.estimate([jobs[index].segment for index in indices], progress)
            except MtqeError as error:
                problems.append(error)
            else:
                scored |= {index: (found, scorer.threshold) for index, found in zip(indices, estimates, strict=True)}
        findings, failures = self._rules.check(files)
        problems += failures
        return [job.verdict(findings[index], scored.get(index)) for index, job in enumerate(jobs)]

    def _scorer(self, choice: _PredictorChoice) -> Scorer:
        if choice not in self._scorers:
            predictor, encoder = choice
            folder = predictor if isinstance(predictor, Path) else None
            name = read_manifest(folder)["predictor"] if folder else str(predictor)
            setup = PredictorSetup(locations.cache_dir(), folder, encoder, self._options.may_download)
            self._scorers[choice] = Scorer(self.registry.get("predictor", name), setup, self._cache)
        return self._scorers[choice]
