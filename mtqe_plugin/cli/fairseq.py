"""`mtqe fairseq`"""

import json
from argparse import Namespace
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mtqe_plugin.cli.console import say
from mtqe_plugin.cli.yardsticks import chosen_yardsticks
from mtqe_plugin.data import Segment
from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.reporters.rows import json_line
from mtqe_plugin.streams import read_lines
from mtqe_plugin.toolkits.fairseq import Generation, read_generation
from mtqe_plugin.toolkits.subwords import join_subwords
from mtqe_plugin.toolkits.yardsticks import Estimator, Yardstick, require_inputs, result_line


def run(arguments: Namespace) -> int:
    if arguments.user_dir:
        if not (found := find_spec("mtqe_fairseq")) or not found.origin:
            raise ConfigError("the package mtqe_fairseq is missing; install mtqe again")
        print(Path(found.origin).parent)
        return 0
    generation = read_generation(arguments.path)
    segments = _with_files(generation, arguments.source, arguments.reference)
    has_source, has_references = any(segment.source for segment in segments), bool(segments[0].references)
    default = ["bleu", "chrf"] * has_references + ["decoder"] * bool(has_source and segments[0].decoding)
    yardsticks = chosen_yardsticks(arguments, default or ["neural"], generation.languages)
    require_inputs(yardsticks, has_source=has_source, has_references=has_references)
    if any("<<unk>>" in text for segment in segments for text in segment.references):
        say("the T lines have <<unk>> for words outside the vocabulary; give the real references with -r")
    if arguments.format == "jsonl":
        _print_segments(list(generation.segments), segments, yardsticks, arguments.width)
        return 0
    scores = [(yardstick, yardstick.score(segments)) for yardstick in yardsticks]
    if arguments.format == "json":
        records = {
            one.name: {"score": round(score, arguments.width), "signature": one.signature} for one, score in scores
        }
        print(json.dumps(records, indent=1))
    else:
        print(*(result_line(yardstick, score, arguments.width) for yardstick, score in scores), sep="\n")
    return 0


def _with_files(generation: Generation, source: Path | None, references: list[Path]) -> list[Segment]:
    segments = list(generation.segments.values())

    def read(path: Path) -> list[str]:
        if list(generation.segments) != list(range(len(lines := read_lines(path)))):
            found = f"{len(segments)} sentences, numbered up to {max(generation.segments)}"
            raise InputError(f"has {len(lines)} lines, but {generation.path} has {found}", path)
        return list(map(join_subwords, lines))

    if source:
        segments = [replace(segment, source=text) for segment, text in zip(segments, read(source), strict=True)]
    if references:
        rows = zip(*map(read, references), strict=True)
        segments = [replace(segment, references=row) for segment, row in zip(segments, rows, strict=True)]
    return segments


def _print_segments(numbers: list[int], segments: list[Segment], yardsticks: list[Yardstick], width: int) -> None:
    records: list[dict[str, Any]] = [
        {"id": number, "source": segment.source, "target": segment.target, "scores": {}, "words": {}}
        for number, segment in zip(numbers, segments, strict=True)
    ]
    for yardstick in yardsticks:
        if isinstance(yardstick, Estimator):
            for record, estimate in zip(records, yardstick.estimate(segments), strict=True):
                record["scores"][yardstick.name] = estimate.score
                record["words"][yardstick.name] = [word._asdict() for word in estimate.words]
        else:
            for record, score in zip(records, yardstick.score_each(segments), strict=True):
                record["scores"][yardstick.name] = score and round(score, width)
    for record in records:
        print(json_line(record))
