"""Reads experts' error spans in the TED talks of github.com/google/wmt-mqm-human-evaluation."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from mtqe_plugin.data import Span
from mtqe_plugin.training.example import NO_FAULT, Example, at_least, at_most, exactly, tag

PAIRS = ("en-de", "zh-en")
_PENALTIES = {"Major": 5.0, "Minor": 1.0}
_WORD_WEIGHT = 0.7


def read_split(folder: Path, split: str) -> Iterator[Example]:
    """Each distinct translation once. The last talk is the `dev` split."""
    for pair in PAIRS:
        header, *lines = (folder / f"mqm_ted_{pair.replace('-', '')}.tsv").read_text(encoding="utf-8").split("\n")
        rows = [dict(zip(header.split("\t"), line.split("\t"), strict=False)) for line in lines if line]
        last_talk = max(rows, key=lambda row: int(row["seg_id"]))["doc"]
        judgements: dict[tuple[str, str], dict[str, list[dict[str, str]]]] = defaultdict(lambda: defaultdict(list))
        for row in rows:
            if (row["doc"] == last_talk) == (split == "dev"):
                judgements[_unmarked(row["source"]), _unmarked(row["target"])][row["system"]].append(row)
        for (source, target), by_system in judgements.items():
            errors = [row for rows in by_system.values() for row in rows if row["severity"] in _PENALTIES]
            penalty = sum(map(_penalty, errors)) / len(by_system)
            labels = exactly(z=0.6 - 0.22 * min(penalty, 10))
            if not penalty:
                labels = at_least(80, 0.5) | NO_FAULT
            elif penalty >= 5 and any(row["category"].startswith("Accuracy") for row in errors):
                labels = at_most(70, 0) | labels
            words = tag(target, _marked(errors))
            yield Example(f"mqm {pair}", source, target, labels, words, [] if penalty else tag(source), _WORD_WEIGHT)


def _penalty(error: dict[str, str]) -> float:
    is_slight = (error["category"], error["severity"]) == ("Fluency/Punctuation", "Minor")
    return 0.1 if is_slight else _PENALTIES[error["severity"]]


def _unmarked(text: str) -> str:
    return text.replace("<v>", "").replace("</v>", "")


def _marked(errors: list[dict[str, str]]) -> list[Span]:
    targets = [row["target"] for row in errors if "</v>" in row["target"]]
    return [Span(target.find("<v>"), target.find("</v>") - len("<v>")) for target in targets]
