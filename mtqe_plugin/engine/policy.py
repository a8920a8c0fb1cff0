"""Decides what is flagged, and how severely. Predictors and rules only give evidence."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from mtqe_plugin.config import SENSITIVITIES, Settings, prefixes
from mtqe_plugin.data import Estimate, Finding, Segment, Severity, Span, State, WordRisk

LOW_CONFIDENCE, OMISSION = "low-confidence", "omission"

_MOST_PHRASES = 3
# A bad translation raises the risk of all its words, so only those near the riskiest are marked.
_NEAR_THE_WORST = 0.2
_LONGEST_QUOTE = 60
# With more of the text in doubt than this, naming words would tell a reader nothing.
_MOST_SHARE_MARKED = 0.7


def apply_severities(findings: Iterable[Finding], segment: Segment, settings: Settings) -> Iterator[Finding]:
    for finding in findings:
        if any(f"ignore-{kind}" in segment.flags for kind in ("all", *prefixes(finding.code))):
            continue
        if (severity := settings.severity_of(finding.code, finding.severity)) is not None:
            # No program loads a draft, so a fault in one breaks nothing yet.
            if segment.state is State.DRAFT and finding.severity is Severity.ERROR:
                severity = min(severity, Severity.WARNING)
            yield replace(finding, severity=severity)


def threshold(own: float, settings: Settings) -> float:
    """`own` is the predictor's."""
    return own + SENSITIVITIES[settings.sensitivity] if settings.threshold is None else settings.threshold


def doubt(segment: Segment, estimate: Estimate, threshold: float, word_threshold: float) -> Iterator[Finding]:
    if estimate.score is None or estimate.score >= threshold:
        return
    # Rounded down, so that a flagged score never reads as the threshold itself.
    score = f"Score {math.floor(estimate.score)} of 100"
    if estimate.omitted:
        lost = ", ".join(_quoted(span.of(segment.source)) for span in estimate.omitted)
        message = f"{score}: part of the source may be missing; check that {lost} is translated."
        yield Finding(OMISSION, Severity.WARNING, message, source_spans=estimate.omitted)
        return
    spans = _suspect_phrases(segment.target, estimate.words, word_threshold)
    advice = "compare the whole translation with the source"
    if spans:
        advice = f"compare {', '.join(_quoted(span.of(segment.target)) for span in spans)} with the source"
    yield Finding(LOW_CONFIDENCE, Severity.WARNING, f"{score}: {'; '.join([*estimate.reasons, advice])}.", spans)


def _suspect_phrases(target: str, words: tuple[WordRisk, ...], word_threshold: float) -> tuple[Span, ...]:
    words = tuple(w if any(map(str.isalnum, target[w.start : w.end])) else w._replace(risk=-1) for w in words)
    if sum(span.end - span.start for span in _phrases(target, words, word_threshold)) > _MOST_SHARE_MARKED * len(
        target
    ):
        return ()
    least = max(word_threshold, max((word.risk for word in words), default=0) - _NEAR_THE_WORST)
    return tuple(sorted(_phrases(target, words, least)[:_MOST_PHRASES]))


def _phrases(target: str, words: tuple[WordRisk, ...], least_risk: float) -> list[Span]:
    """The runs of risky words, worst first."""
    runs: list[list[WordRisk]] = [[]]
    for word in words:
        if word.risk >= least_risk:
            # A predictor may name only some of the words.
            if runs[-1] and target[runs[-1][-1].end : word.start].strip():
                runs.append([])
            runs[-1].append(word)
        elif runs[-1]:
            runs.append([])
    worst = sorted(filter(None, runs), key=lambda run: -max(word.risk for word in run))
    return [Span(run[0].start, run[-1].end) for run in worst]


def _quoted(phrase: str) -> str:
    phrase = " ".join(phrase.split())
    if len(phrase) > _LONGEST_QUOTE:
        half = _LONGEST_QUOTE // 2
        phrase = f"{phrase[:half].rsplit(' ', 1)[0]} … {phrase[-half:].split(' ', 1)[-1]}"
    return f'"{phrase}"'
