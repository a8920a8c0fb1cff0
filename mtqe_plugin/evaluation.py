"""Compares a predictor's verdicts with people's labels."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

from mtqe_plugin.correlation import agreement, pearson, spearman
from mtqe_plugin.data import WordRisk
from mtqe_plugin.errors import InputError
from mtqe_plugin.files import read_text
from mtqe_plugin.report import Verdict

_SUSPECT_RISK = 0.5
_TAGS = {"OK": False, "BAD": True, "0": False, "1": True}


def read_labels(path: Path) -> list[float]:
    file = read_text(path)
    lines, labels = file.lines(), []
    while lines and not lines[-1][1].strip():
        lines.pop()
    for offset, line in lines:
        try:
            labels.append(float(line))
        except ValueError:
            labels.append(math.nan)
        if not math.isfinite(labels[-1]):
            raise file.error(offset, f"expected one number such as 72.5 on each line, not '{line[:30]}'")
    return labels


def read_tags(path: Path, targets: Sequence[str]) -> list[list[bool]]:
    """Whether each space-separated token is bad. Tags for the gaps between tokens are passed over."""
    file = read_text(path)
    lines, rows = file.lines(), []
    require_count(path, len(lines), len(targets))
    for (offset, line), target in zip(lines, targets, strict=True):
        tags, tokens = line.upper().split(), len(target.split())
        if len(tags) not in (tokens, 2 * tokens + 1) or not _TAGS.keys() >= set(tags):
            raise file.error(
                offset, f"expected OK or BAD for each of the translation's {tokens} space-separated tokens"
            )
        rows.append([_TAGS[tag] for tag in (tags if len(tags) == tokens else tags[1::2])])
    return rows


def require_count(path: Path, found: int, expected: int) -> None:
    if found != expected:
        message = f"has {found} lines, but there are {expected} translations"
        raise InputError(message, path, min(found, expected) + 1)


def token_risk(words: Sequence[WordRisk], start: int, end: int) -> float:
    """The mean risk of the words in a token of somebody else's tokenisation."""
    risks = [word.risk for word in words if word.start < end and start < word.end]
    return sum(risks) / len(risks) if risks else 0.0


def evaluate(
    verdicts: Sequence[Verdict], labels: Sequence[float], tags: Sequence[Sequence[bool]] | None = None
) -> dict[str, float | None]:
    """Over the segments that have a score."""
    scored = {index: verdict.estimate for index, verdict in enumerate(verdicts) if verdict.estimate}
    scores = {index: estimate.score for index, estimate in scored.items() if estimate.score is not None}
    if not scores:
        reason = next((f": {estimate.reasons[0]}" for estimate in scored.values()), "")
        raise InputError(f"no segment has a score{reason}")
    truth = [labels[index] for index in scores]
    figures = agreement(list(scores.values()), truth)
    shortness = [-len(verdicts[index].segment.source) for index in scores]
    figures |= {"length_pearson": pearson(shortness, truth), "length_spearman": spearman(shortness, truth)}
    if tags is not None:
        suspect = [
            token_risk(scored[index].words, *token.span()) >= _SUSPECT_RISK
            for index in scores
            for token in re.finditer(r"\S+", verdicts[index].segment.target)
        ]
        figures["word_mcc"] = pearson(suspect, [bad for index in scores for bad in tags[index]])
    return figures | {"segments": len(scores), "abstained": len(verdicts) - len(scores)}
