"""Splits a corpus into kept and rejected: it is counted, then judged into a journal, then written out."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from mtqe_plugin.corpus.journal import Journal, part_key
from mtqe_plugin.corpus.outputs import Outputs
from mtqe_plugin.corpus.sifting import Outcome, Sifter
from mtqe_plugin.corpus.units import Corpus, Unit, batched
from mtqe_plugin.data import Segment
from mtqe_plugin.engine.scoring import Progress
from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.reporters.rows import tsv_row

log = logging.getLogger(__name__)

PART = 1000  # units between two entries of the journal
_BELOW_SHARE = "below-share"

_Segments = Sequence[Sequence[Segment] | None]
_Part = tuple[str, _Segments]  # its key, and each unit's segments
_Judgement = Callable[[Outcome], bool]  # whether a unit that passed the rules is rejected


@dataclass
class Tally:
    kept: int = 0
    rejected: Counter[str] = field(default_factory=Counter)  # by the first reason
    unscored: Counter[str] = field(default_factory=Counter)  # of the kept, by the predictor's reason
    lowest_kept: float | None = None


def filter_corpus(
    corpus: Corpus, sifter: Sifter, outputs: Outputs, share: float | None, progress: Progress, parts_at_once: int = 1
) -> Tally:
    before = _versions(corpus)
    # Also finds bad bytes and unequal lengths before hours are spent.
    if not (total := sum(1 for _ in corpus.units())):
        raise InputError("holds no translations", corpus.path)
    with outputs.claimed():
        journal = Journal(outputs.journal)
        _judge(corpus, sifter, journal, parts_at_once, lambda done: progress(done, total))
        is_rejected = sifter.is_doubted if share is None else _outside_best(journal, round(share * total))
        tally = Tally()
        with outputs.writing() as writers:
            writers.reasons.write(tsv_row(("line", "score", "codes", "reason")) + "\n")
            for unit, outcome in zip(corpus.units(), journal.outcomes(), strict=False):
                codes = outcome.codes or [_BELOW_SHARE if share else str(outcome.doubt)] * is_rejected(outcome)
                for file, text in zip(writers.rejected if codes else writers.kept, unit.texts, strict=True):
                    file.write(text)
                if codes:
                    writers.reasons.write(tsv_row((unit.line, outcome.score, " ".join(codes), outcome.reason)) + "\n")
                _count(tally, outcome, codes[0] if codes else None)
            if _versions(corpus) != before:
                raise InputError("changed while it was being filtered; run the command again", corpus.path)
    return tally


def _versions(corpus: Corpus) -> list[tuple[int, int]]:
    return [(path.stat().st_size, path.stat().st_mtime_ns) for path in corpus.paths if path.exists()]


def _judge(corpus: Corpus, sifter: Sifter, journal: Journal, parts_at_once: int, report: Callable[[int], None]) -> None:
    done = 0

    def unjudged() -> Iterator[_Part]:
        nonlocal done
        is_first = True
        for units in batched(corpus.units(), PART):
            segments = corpus.segments(units)
            if journal.has_next(key := _key(corpus, units, segments, sifter)):
                report(done := done + len(units))
                continue
            if done and is_first:
                log.info("going on after the first %d, which an earlier run judged", done)
            is_first = False
            yield key, segments

    report(0)
    for parts in batched(unjudged(), parts_at_once):
        units = [unit for _, segments in parts for unit in segments]
        outcomes = sifter.sift(units, lambda scored, _: report(done + scored))
        for (key, _), part in zip(parts, batched(outcomes, PART), strict=True):
            journal.add(key, part)
        report(done := done + len(units))


def _key(corpus: Corpus, units: list[Unit], segments: _Segments, sifter: Sifter) -> str:
    pairs = dict.fromkeys((segment.source_lang, segment.target_lang) for unit in segments for segment in unit or ())
    settings = (f"{source} {target} {sifter.fingerprint(target)}" for source, target in pairs)
    return part_key(
        [corpus.head, str(sifter.settings.target_lang), *settings, *(text for unit in units for text in unit.texts)]
    )


def _outside_best(journal: Journal, wanted: int) -> _Judgement:
    """Scores have two decimals, so counting them takes no more memory for a larger corpus. Of equals, the first win."""
    counts = Counter(_or_lowest(outcome) for outcome in journal.outcomes() if not outcome.codes)
    if list(counts) == [-1]:
        raise ConfigError("--keep needs scores, and the predictor gave none; leave it out to filter by the rules")
    if counts.total() < wanted:
        log.warning("only %d pass the rules, so fewer than the %d asked for are kept", counts.total(), wanted)
    places = {}
    for score in sorted(counts, reverse=True):
        places[score] = min(counts[score], wanted)
        wanted -= places[score]

    def is_rejected(outcome: Outcome) -> bool:
        places[_or_lowest(outcome)] -= 1
        return places[_or_lowest(outcome)] < 0

    return is_rejected


def _or_lowest(outcome: Outcome) -> float:
    return -1 if outcome.score is None else outcome.score


def _count(tally: Tally, outcome: Outcome, code: str | None) -> None:
    if code:
        tally.rejected[code] += 1
        return
    tally.kept += 1
    if outcome.score is not None:
        tally.lowest_kept = min(outcome.score, 100 if tally.lowest_kept is None else tally.lowest_kept)
    elif outcome.reason:
        tally.unscored[outcome.reason] += 1
