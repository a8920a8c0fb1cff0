"""Compares a predictor's verdicts with people's labels."""

import logging
import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from mtqe_plugin.correlation import agreement, pearson, spearman
from mtqe_plugin.data import Segment, WordRisk
from mtqe_plugin.documents import TextFile
from mtqe_plugin.errors import InputError
from mtqe_plugin.files import read_text
from mtqe_plugin.model_folder import Scale
from mtqe_plugin.report import Verdict

_SUSPECT_RISK = 0.5
_TAGS = {"OK": False, "BAD": True, "0": False, "1": True}
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE)
_LARGEST_LABEL = 1e12
_GAPS = frozenset({"", "-", "na", "n/a", "nan", "none", "null"})
_HEADING = re.compile(r"\"?[^\W\d][^\t]*")
_NO_HEADINGS = _GAPS | {"inf"}


def read_labels(path: Path) -> list[float | None]:
    """As `read_ratings`, for where the gaps will be left out."""
    labels = read_ratings(path)
    if gaps := labels.count(None):
        logging.getLogger(__name__).info("%d not used: no label", gaps)
    return labels


def read_ratings(path: Path) -> list[float | None]:
    """A number for each line, or None for a gap. The first line may be a heading."""
    file = read_text(path)
    lines = _without_blank_end(file)
    if lines and _HEADING.fullmatch(lines[0][1].strip()) and lines[0][1].strip().lower() not in _NO_HEADINGS:
        del lines[0]
    return [parse_rating(line, file, offset) for offset, line in lines]


def parse_rating(text: str, file: TextFile, offset: int) -> float | None:
    bare = text.strip().strip('"').replace("\N{MINUS SIGN}", "-")
    if bare.lower() in _GAPS:
        return None
    if _NUMBER.fullmatch(bare) and abs(number := float(bare)) < _LARGEST_LABEL:
        return number
    advice = "; write a point, not a comma, before decimals" if re.fullmatch(r"-?\d+,\d+", bare) else ""
    raise file.error(offset, f"expected one number such as 72.5, not '{text[:30]}'{advice}")


def _without_blank_end(file: TextFile) -> list[tuple[int, str]]:
    lines = file.lines()
    while lines and not lines[-1][1].strip():
        lines.pop()
    return lines


def read_tags(path: Path, segments: Sequence[Segment]) -> list[list[bool]]:
    """Whether each space-separated token is bad. Tags for the gaps between tokens are passed over."""
    file = read_text(path)
    lines, rows = _without_blank_end(file), []
    lines += [(len(file.text), "")] * sum(1 for _ in takewhile(lambda s: not s.target.strip(), segments[len(lines) :]))
    require_count(path, len(lines), segments)
    for (offset, line), segment in zip(lines, segments, strict=False):
        tags, tokens = line.upper().split(), len(segment.target.split())
        if len(tags) not in (tokens, 2 * tokens + 1) or not _TAGS.keys() >= set(tags):
            raise file.error(
                offset, f"expected OK or BAD for each of the translation's {tokens} space-separated tokens"
            )
        rows.append([_TAGS[tag] for tag in (tags if len(tags) == tokens else tags[1::2])])
    return rows


def require_count(path: Path, found: int, segments: Sequence[Segment]) -> None:
    """Blank lines at the end of both the source and the translation need no partner."""
    if found > len(segments) or any((segment.source + segment.target).strip() for segment in segments[found:]):
        message = f"has {found} lines, but there are {len(segments)} translations"
        raise InputError(message, path, min(found, len(segments)) + 1)


def token_risk(words: Sequence[WordRisk], start: int, end: int) -> float:
    """The mean risk of the words in a token of somebody else's tokenisation."""
    risks = [word.risk for word in words if word.start < end and start < word.end]
    return sum(risks) / len(risks) if risks else 0.0


def evaluate(
    verdicts: Sequence[Verdict],
    labels: Sequence[float | None],
    tags: Sequence[Sequence[bool]] | None = None,
    scale: Scale | None = None,
    mean: float | None = None,
) -> dict[str, float | None]:
    """Over the segments that have a score, on the labels' `scale`. `mean` is the training labels', if it is known."""
    scale = scale or Scale(0, 100)
    labelled = {index: label for index, label in enumerate(labels) if label is not None}
    scored = {index: estimate for index in labelled if (estimate := verdicts[index].estimate)}
    scores = {index: estimate.score for index, estimate in scored.items() if estimate.score is not None}
    if not scores:
        reason = next((f": {estimate.reasons[0]}" for estimate in scored.values()), "")
        raise InputError(f"no segment has a score{reason}" if labelled else "no segment has a label")
    truth = [labelled[index] for index in scores]
    figures = agreement([scale.to_label(score) for score in scores.values()], truth)
    of_mean = agreement([sum(truth) / len(truth) if mean is None else mean] * len(truth), truth)
    figures |= {"mean_mae": of_mean["mae"], "mean_rmse": of_mean["rmse"]}
    shortness = [scale.to_label(-len(verdicts[index].segment.source) * 1.0) for index in scores]
    figures |= {"length_pearson": pearson(shortness, truth), "length_spearman": spearman(shortness, truth)}
    if tags is not None:
        suspect = [
            token_risk(scored[index].words, *token.span()) >= _SUSPECT_RISK
            for index in scores
            for token in re.finditer(r"\S+", verdicts[index].segment.target)
        ]
        figures["word_mcc"] = pearson(suspect, [bad for index in scores for bad in tags[index]])
    return figures | {"segments": len(scores), "abstained": len(labelled) - len(scores)}
