"""`mtqe estimate`"""

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from mtqe_plugin.cli.console import say
from mtqe_plugin.cli.running import (
    NO_SCORES,
    connected,
    create_engine,
    engine_output,
    input_path,
    score_one_file,
)
from mtqe_plugin.corpus.units import is_plain_text, unpacked
from mtqe_plugin.data import Estimate, Span
from mtqe_plugin.engine import Engine
from mtqe_plugin.engine.jobs import abstentions
from mtqe_plugin.engine.scoring import Progress, uniform_risks
from mtqe_plugin.errors import ConfigError
from mtqe_plugin.report import Verdict
from mtqe_plugin.reporters.rows import json_line, tsv_row
from mtqe_plugin.reporters.terminal import printable

_TSV_COLUMNS = ("line", "score", "flagged", "source", "target", "reason")
_STREAMED_FROM_BYTES = 2**20

_Placed = list[tuple[int, Verdict]]  # each with its line


def run(arguments: Namespace) -> int:
    results = sys.stdout
    with connected(arguments) as cluster:
        engine = create_engine(arguments, cluster)
        if _is_corpus(engine, input_path(arguments), arguments.source):
            with engine_output() as progress:
                _write(_stream(engine, arguments, progress), arguments.format, results)
            return 0
        if not (report := score_one_file(arguments, engine)):
            return 2
    (file,) = report.files
    starts = (entry.target.raw_span(Span(0, 0)).start for entry in file.document.entries)
    lines = (file.document.file.position(start).line for start in starts)
    _write([list(zip(lines, file.verdicts, strict=True))], arguments.format, results)
    return 2 if report.problems else 0


def _is_corpus(engine: Engine, path: Path, source: Path | None) -> bool:
    """Plain text that is packed or long is read as a stream. A pipe cannot be counted first, so it is read whole."""
    if not (source and is_plain_text(path, engine.registry)):
        return False
    is_long = os.path.isfile(source) and os.path.isfile(path) and path.stat().st_size > _STREAMED_FROM_BYTES
    return is_long or (source, path) != (unpacked(source), unpacked(path))


def _stream(engine: Engine, arguments: Namespace, progress: Progress) -> Iterator[_Placed]:
    from mtqe_plugin.corpus.estimating import judge_corpus
    from mtqe_plugin.corpus.opening import open_corpus

    path = input_path(arguments)
    corpus = open_corpus(path, arguments.source, engine.settings(path), engine.registry)
    unscored: Counter[str] = Counter()
    for placed in judge_corpus(engine, corpus, progress):
        if any(verdict.segment.is_checked and not verdict.estimate for _, verdict in placed):
            raise ConfigError(NO_SCORES)
        unscored += abstentions(verdict for _, verdict in placed)
        yield placed
    for reason, count in unscored.items():
        say(f"{path}: {count} not scored: {reason}")


def _write(parts: Iterable[_Placed], layout: str, results: TextIO) -> None:
    spell = {"text": _text, "tsv": _tsv, "jsonl": json_line}[layout]
    signatures: set[str] = set()
    for number, placed in enumerate(parts):
        if layout == "tsv" and not number:
            print(tsv_row(_TSV_COLUMNS), file=results)
        results.writelines(spell(_record(line, verdict, layout == "jsonl")) + "\n" for line, verdict in placed)
        results.flush()
        signatures.update(verdict.estimate.signature for _, verdict in placed if verdict.estimate)
    for signature in sorted(signatures) if layout != "jsonl" else ():
        say(f"signature: {signature}")


def _record(line: int, verdict: Verdict, with_words: bool) -> dict[str, Any]:
    segment = verdict.segment
    estimate = verdict.estimate or Estimate(None, uniform_risks(segment.target, 0.0), (segment.state.value,))
    return {
        "line": line,
        "score": estimate.score,
        "flagged": verdict.flagged,
        "reason": "; ".join(estimate.reasons) or None,
        "codes": [finding.code for finding in verdict.findings],
        "source": segment.source,
        "target": segment.target,
        "words": [{"start": start, "end": end, "risk": risk} for start, end, risk in estimate.words if with_words],
        "signature": estimate.signature or None,
    }


def _text(record: dict[str, Any]) -> str:
    score = "-" if record["score"] is None else f"{record['score']:.1f}"
    remarks = record["codes"] or ([record["reason"]] if record["score"] is None else [])
    return printable(f"{score:>5}  {record['target']}" + (f"  [{', '.join(remarks)}]" if remarks else ""))


def _tsv(record: dict[str, Any]) -> str:
    return tsv_row(record[column] for column in _TSV_COLUMNS)
