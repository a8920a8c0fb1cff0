"""`mtqe select`"""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

from mtqe_plugin.cli.console import say
from mtqe_plugin.cli.running import create_engine, engine_output
from mtqe_plugin.cli.tables import print_table
from mtqe_plugin.corpus.lines import LinesCorpus, read_rows
from mtqe_plugin.corpus.selecting import Selection, chrf_between, select
from mtqe_plugin.data import Segment
from mtqe_plugin.engine.jobs import Job, abstentions, require_languages
from mtqe_plugin.engine.reading import TOO_LONG, is_too_long
from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.files import Files
from mtqe_plugin.report import Verdict
from mtqe_plugin.reporters.rows import json_line


def run(arguments: Namespace) -> int:
    paths: list[Path] = arguments.paths
    if not (rows := list(read_rows([arguments.source, *paths]))):
        raise InputError("is empty", arguments.source)
    sources, *systems = zip(*rows, strict=True)
    verdicts = _judge(arguments, sources, systems)
    selection = select(verdicts, chrf_between(systems))
    for line, winner in enumerate(selection.winners.tolist()):
        verdict = verdicts[winner][line]
        record = {"line": line + 1, "system": str(paths[winner]), "score": verdict.score, "flagged": verdict.flagged}
        target = verdict.segment.target
        print(json_line(record | {"target": target}) if arguments.format == "jsonl" else target)
    sys.stdout.flush()
    with redirect_stdout(sys.stderr):
        _report(paths, systems, selection)
    for reason, count in abstentions(verdict for system in verdicts for verdict in system).items():
        say(f"{count} not scored: {reason}")
    return 0


def _judge(arguments: Namespace, sources: tuple[str, ...], systems: list[tuple[str, ...]]) -> list[list[Verdict]]:
    engine, paths = create_engine(arguments), arguments.paths
    project = engine.project(Files())
    named = {LinesCorpus(arguments.source, path, project.settings(paths[0])).languages for path in paths}
    languages = [pair for pair in named if pair[1]] or list(named)
    if len(languages) > 1:
        raise ConfigError("the files' names suggest different languages; give --target-lang")
    settings = project.settings(paths[0], languages[0][1])
    jobs: dict[tuple[str, str], Job] = {}
    for path, targets in zip(paths, systems, strict=True):
        for line, pair in enumerate(zip(sources, targets, strict=True), 1):
            if is_too_long(jobs.setdefault(pair, Job(Segment(*pair, *languages[0]), settings)).segment):
                raise InputError(TOO_LONG, path, line)
    require_languages(jobs.values(), paths[0])
    with engine_output() as progress:
        verdicts = engine.judge_jobs(list(jobs.values()), project.rules, progress, compare=False)
    by_pair = dict(zip(jobs, verdicts, strict=True))
    return [[by_pair[pair] for pair in zip(sources, targets, strict=True)] for targets in systems]


def _report(paths: list[Path], systems: list[tuple[str, ...]], selection: Selection) -> None:
    chosen = [systems[winner][line] for line, winner in enumerate(selection.winners)]
    rows = []
    for index in np.argsort(-selection.levels, kind="stable"):
        scores = selection.scores[index][~np.isnan(selection.scores[index])]
        won = int((selection.winners == index).sum())
        same = sum(ours == theirs for ours, theirs in zip(systems[index], chosen, strict=True))
        means = (
            round(float(values.mean()), 1) if len(values) else None for values in (scores, selection.agreement[index])
        )
        rows.append((str(paths[index]), won, same - won, *means))
    print_table(("System", "Won", "Tied", "Mean score", "Agreement"), rows, digits=1)
