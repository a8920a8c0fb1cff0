"""From paths or segments to verdicts."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Protocol

from mtqe_plugin import locations
from mtqe_plugin.config import FAIL_ON, Settings, parse_language, parse_predictor, parse_sensitivity, parse_threshold
from mtqe_plugin.data import Estimate, MetricScore, Segment
from mtqe_plugin.documents import Document, Entry
from mtqe_plugin.engine import measuring
from mtqe_plugin.engine.cache import EstimateCache
from mtqe_plugin.engine.discovery import walk
from mtqe_plugin.engine.jobs import Job, explain_gaps
from mtqe_plugin.engine.project import Project
from mtqe_plugin.engine.rules import Checks, Rules
from mtqe_plugin.engine.scoring import Progress, Scored, Scorer
from mtqe_plugin.errors import ConfigError, InputError, MtqeError, NotTranslationError, SourceFileError
from mtqe_plugin.files import Files
from mtqe_plugin.hooks import PredictorSetup
from mtqe_plugin.model_folder import read_manifest
from mtqe_plugin.registry import Registry
from mtqe_plugin.report import FileReport, Report, Verdict
from mtqe_plugin.suggestions import suggest

PredictorChoice = tuple[str | Path, Path | None]  # its name or folder, and the encoder's folder


class Workers(Protocol):
    """Other processes that run a predictor."""

    def predict(
        self, choice: PredictorChoice, signature: str, batches: Sequence[Sequence[Segment]]
    ) -> Iterator[list[Estimate]]: ...


def predictor_of(settings: Settings) -> PredictorChoice:
    return settings.predictor, settings.encoder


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
    sensitivity: str | None = None


class Engine:
    def __init__(
        self, options: Options | None = None, registry: Registry | None = None, workers: Workers | None = None
    ) -> None:
        self._workers = workers
        self.registry = registry or Registry()
        self._options = options or Options()
        self._overrides = self._read_options(self._options)
        self._cache = EstimateCache(locations.cache_dir()) if self._options.use_cache else None
        self._scorers: dict[PredictorChoice, Scorer] = {}

    def check(
        self,
        paths: Iterable[str | Path],
        source: Path | None = None,
        progress: Progress | None = None,
        *,
        files: Files | None = None,
        changed_since: Files | None = None,
        skip_other_files: bool = False,
    ) -> Report:
        """Checks files and folders. What cannot be checked goes into the report's problems."""
        report = Report(problems=list(self.registry.failures))
        project = self.project(files or Files(), source)
        read: list[tuple[Document, list[Job]]] = []
        for path, is_named in self._paths(map(Path, paths), project, report):
            try:
                if not is_named or not project.config(path.parent).excludes(path):
                    document = project.read(path)
                    read.append((document, project.jobs(path, document.entries)))
                    if changed_since:
                        _mark_unchanged(*read[-1], project, changed_since)
            except NotTranslationError as error:
                # `locales/*.json` names the source too.
                is_mistake = is_named and not skip_other_files and not isinstance(error, SourceFileError)
                (report.problems if is_mistake else report.skipped).append(error)
            except MtqeError as error:
                report.problems.append(error)

        # All files at once, so that the model sees full batches.
        verdicts = iter(self._judge([jobs for _, jobs in read], project.rules, report.problems, progress))
        for document, jobs in read:
            settings = jobs[0].settings if jobs else project.settings(document.file.path)
            report.files.append(FileReport(document, [next(verdicts) for _ in jobs], settings.fail_on))
            explain_gaps(report.files[-1], jobs, report)
        if report.skipped and not (read or report.problems or skip_other_files):
            nothing = InputError("found no translation files; --list-files says why others were skipped")
            report.problems.append(report.skipped.pop() if len(report.skipped) == 1 else nothing)
        report.problems[:] = {str(problem): problem for problem in report.problems}.values()
        return report

    def judge(self, segments: Iterable[Segment], progress: Progress | None = None) -> list[Verdict]:
        """Judges segments that are in no file, under the current folder's config. Raises any problem."""
        project = self.project(Files())
        settings = project.settings(None)
        named = [
            replace(
                segment,
                source_lang=parse_language(segment.source_lang) if segment.source_lang else settings.source_lang,
                target_lang=parse_language(segment.target_lang) if segment.target_lang else settings.target_lang,
            )
            for segment in segments
        ]
        jobs = [Job(segment, project.settings(None, segment.target_lang)) for segment in named]
        if unknown := next((job.unknown_sides for job in jobs if job.wants_score and job.unknown_sides), None):
            raise ConfigError(f"the {unknown[0]} language is unknown; give {unknown[0]}_lang")
        return self.judge_jobs(jobs, project.rules, progress)

    def judge_jobs(
        self, jobs: list[Job], rules: Rules, progress: Progress | None, *, compare: bool = True
    ) -> list[Verdict]:
        """Raises any problem. Without `compare` the jobs are no file, and are not compared with one another."""
        problems: list[MtqeError] = []
        verdicts = self._judge([jobs], rules, problems, progress, compare=compare)
        if problems:
            raise problems[0]
        return verdicts

    def score(self, jobs: Sequence[Job], problems: list[MtqeError], progress: Progress | None) -> list[Scored | None]:
        """Each job's predictor alone."""
        by_predictor: dict[PredictorChoice, list[int]] = defaultdict(list)
        for index, job in enumerate(jobs):
            if job.wants_score and not job.unknown_sides:
                by_predictor[predictor_of(job.settings)].append(index)
        scored: dict[int, Scored] = {}
        for choice, indices in by_predictor.items():
            try:
                scorer = self.scorer(choice)
                elsewhere = partial(self._workers.predict, choice, scorer.signature) if self._workers else None
                results = scorer.score([jobs[index].segment for index in indices], progress, elsewhere)
                scored.update(zip(indices, results, strict=True))
            except MtqeError as error:
                problems.append(error)
        return list(map(scored.get, range(len(jobs))))

    def scorer(self, choice: PredictorChoice) -> Scorer:
        if choice not in self._scorers:
            self._scorers[choice] = self.create_scorer(choice, self._options.may_download)
        return self._scorers[choice]

    def measure(self, metric: str, segments: Sequence[Segment], **options: Any) -> MetricScore:
        """A metric of the segments taken together."""
        return measuring.measure(self.registry.get("metric", metric), segments, options)

    def measure_each(self, metric: str, segments: Sequence[Segment], **options: Any) -> list[float]:
        return measuring.measure_each(self.registry.get("metric", metric), segments, options)

    def read(self, path: Path, source: Path | None = None, files: Files | None = None) -> Document:
        """A file's segments, unjudged."""
        return self.project(Files(), source).read(path, files)

    def settings(self, path: Path, target_lang: str | None = None) -> Settings:
        return self.project(Files()).settings(path, target_lang)

    def project(self, files: Files, source: Path | None = None) -> Project:
        overrides = self._overrides | ({"source": source, "source_is_named": True} if source else {})
        return Project(self.registry, files, overrides, Rules(self._checks, files))

    def create_scorer(self, choice: PredictorChoice, may_download: bool, on_download: Progress | None = None) -> Scorer:
        predictor, encoder = choice
        folder = predictor if isinstance(predictor, Path) else None
        name = read_manifest(folder)["predictor"] if folder else str(predictor)
        setup = PredictorSetup(locations.cache_dir(), folder, encoder, may_download, on_download)
        return Scorer(self.registry.get("predictor", name), setup, self._cache)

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
        if options.sensitivity:
            overrides["sensitivity"] = parse_sensitivity(options.sensitivity)
        if options.predictor:
            overrides["predictor"] = parse_predictor(str(options.predictor), Path(), self.registry.names("predictor"))
        if encoder := locations.encoder_dir():
            overrides["encoder"] = encoder
        return overrides

    @cached_property
    def _checks(self) -> Checks:
        return Checks(self.registry.all("check"))

    def _paths(self, given: Iterable[Path], project: Project, report: Report) -> Iterator[tuple[Path, bool]]:
        """Each file once, and whether it was named itself."""
        suffixes = [suffix for found in self.registry.all("format") for suffix in found.component.suffixes]
        seen = set()
        for path in given:
            is_named = not os.path.isdir(path)
            found = [path] if is_named else list(walk(path, suffixes, report.problems.append))
            if not found:
                report.problems.append(InputError("holds no translation files", path))
            for file in found:
                if (identity := os.path.realpath(file)) in seen or not (is_named or _is_wanted(file, path, project)):
                    continue
                seen.add(identity)
                yield file, is_named

    def _judge(
        self,
        files: list[list[Job]],
        rules: Rules,
        problems: list[MtqeError],
        progress: Progress | None,
        *,
        compare: bool = True,
    ) -> list[Verdict]:
        scored = self.score([job for file in files for job in file], problems, progress)
        verdicts: list[Verdict] = []
        for file in files:
            compared = rules.compare(file) if compare else {}
            for index, job in enumerate(file):
                verdicts.append(job.verdict([*rules.check(job), *compared.get(index, ())], scored[len(verdicts)]))
        problems += rules.failures.values()
        return verdicts


def _is_wanted(file: Path, named_folder: Path, project: Project) -> bool:
    """The folder's config may exclude what lies under another config, too."""
    with suppress(MtqeError):  # A bad config is reported with the files that it governs.
        return not any(project.config(folder).excludes(file) for folder in (named_folder, file.parent))
    return True


def _mark_unchanged(document: Document, jobs: list[Job], project: Project, before: Files) -> None:
    def identity(entry: Entry) -> tuple[object, ...]:
        return entry.segment, entry.key, *(fault.code for fault in entry.faults)

    # A file that could not be read then is new as a whole.
    with suppress(InputError):
        old = Counter(map(identity, project.read(document.file.path, before).entries))
        for job, now in zip(jobs, map(identity, document.entries), strict=True):
            job.is_unchanged = old[now] > 0
            old[now] -= 1
