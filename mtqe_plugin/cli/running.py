"""What the subcommands that read translations share."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from mtqe_plugin.cli.console import progress_bar, say, say_error
from mtqe_plugin.engine import Engine, Options
from mtqe_plugin.engine.scoring import Progress
from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.report import Report

if TYPE_CHECKING:
    from mtqe_plugin.corpus.cluster import Cluster

NO_SCORES = "scores need a predictor, and 'none' is chosen; give --predictor neural"


def create_engine(arguments: Namespace, cluster: "Cluster | None" = None) -> Engine:
    return Engine(
        Options(
            source_lang=arguments.source_lang,
            target_lang=arguments.target_lang,
            predictor=arguments.predictor,
            threshold=arguments.threshold,
            fail_on=getattr(arguments, "fail_on", None),
            use_cache=not arguments.no_cache,
            sensitivity=arguments.sensitivity,
        ),
        workers=cluster,
    )


@contextmanager
def connected(arguments: Namespace) -> Iterator["Cluster | None"]:
    if not arguments.scheduler:
        yield None
        return
    from mtqe_plugin.corpus.cluster import Cluster

    with closing(Cluster(arguments.scheduler)) as cluster:
        yield cluster


def input_path(arguments: Namespace) -> Path:
    path: Path = arguments.path or arguments.target
    if path.is_dir():
        raise InputError("is a folder; name one file", path)
    return path


@contextmanager
def engine_output(stage: str = "scoring") -> Iterator[Progress]:
    """Progress, and whatever a plugin prints, stay out of the results."""
    with progress_bar(stage) as progress, redirect_stdout(sys.stderr):
        yield progress


def say_gaps(report: Report) -> None:
    for note in report.notes:
        say(note)
    for problem in report.problems:
        say_error(problem)


def score_one_file(arguments: Namespace, engine: Engine) -> Report | None:
    """None, with the causes said, where the file could not be scored."""
    path = input_path(arguments)
    with engine_output() as progress:
        report = engine.check([path], arguments.source, progress)
    say_gaps(report)
    unscored = any(verdict.segment.is_checked and not verdict.estimate for verdict in report.verdicts)
    if report.files and not unscored:
        return report
    if report.problems:
        return None
    if not report.files:
        raise ConfigError("is excluded by .mtqe.yaml", path)
    raise ConfigError(NO_SCORES)
