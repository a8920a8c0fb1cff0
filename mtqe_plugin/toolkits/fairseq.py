"""Reads what fairseq-generate and fairseq-interactive print."""

import math
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from mtqe_plugin.data import Decoding, Segment
from mtqe_plugin.errors import InputError
from mtqe_plugin.streams import open_lines
from mtqe_plugin.toolkits.subwords import join_subwords

# Source, reference, hypothesis, detokenised hypothesis, and its tokens' scores.
_ENTRY = re.compile(r"([STHDP])-(\d+)(?:\t|$)(.*)", re.DOTALL)
_DICTIONARY = re.compile(r"\[([\w-]+)\] dictionary: \d+ types")


class Generation(NamedTuple):
    path: Path
    segments: dict[int, Segment]  # by fairseq's number, from 0 and in order
    languages: list[str]  # the source's and the target's, where the log is there


def read_generation(path: Path) -> Generation:
    """Of an n-best list it takes the best."""
    entries: dict[int, dict[str, tuple[int, str]]] = defaultdict(dict)
    languages = []
    with open_lines(path) as file:
        for number, line in enumerate(file, 1):
            if match := _ENTRY.match(line):
                kind, entry = match[1], entries[int(match[2])]
                if kind in "ST" and kind in entry:
                    raise InputError(f"has {kind}-{match[2]} twice; score each run by itself", file.path, number)
                entry.setdefault(kind, (number, match[3]))
            elif match := _DICTIONARY.search(line):
                languages.append(match[1])
    if not entries:
        raise InputError("has no H- lines; expected what fairseq-generate prints without --quiet", file.path)
    kinds = set().union(*entries.values())
    for index, entry in entries.items():
        if missing := sorted((kinds - entry.keys()) | (set() if kinds & {"H", "D"} else {"H"})):
            raise InputError(f"has no line {missing[0]}-{index}; is it cut short?", file.path, max(entry.values())[0])
    return Generation(
        file.path, {index: _segment(entries[index], file.path) for index in sorted(entries)}, languages[:2]
    )


def _segment(entry: dict[str, tuple[int, str]], path: Path) -> Segment:
    texts = {kind: text for kind, (_, text) in entry.items()}
    for kind in texts.keys() & {"H", "D"}:
        score, _, texts[kind] = texts[kind].partition("\t")
        _numbers(score or "?", path, entry[kind][0])
    target = join_subwords(texts["D"] if "D" in texts else texts["H"])
    decoding = None
    if "P" in texts:
        log_probs = tuple(value * math.log(2) for value in _numbers(texts["P"], path, entry["P"][0]))
        tokens = tuple(texts.get("H", "").split())
        # With --post-process the H line has words, while P still counts subwords and the end.
        decoding = Decoding(target, tokens if len(log_probs) == len(tokens) + 1 else (), log_probs)
    references = (join_subwords(texts["T"]),) if "T" in texts else ()
    return Segment(join_subwords(texts.get("S", "")), target, references=references, decoding=decoding)


def _numbers(text: str, path: Path, line: int) -> list[float]:
    try:
        return list(map(float, text.split()))
    except ValueError as error:
        raise InputError(f"expected fairseq's scores, not '{text[:40]}'", path, line) from error
