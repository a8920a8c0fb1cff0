"""Numbers that a translation changes, loses or invents, compared by value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from mtqe_plugin.data import Finding, Segment, Severity, Span
from mtqe_plugin.text.cldr import spellings
from mtqe_plugin.text.masking import EXAMPLE, masked
from mtqe_plugin.text.number_words import can_spell, converts, has_imperial_measure, says
from mtqe_plugin.text.numerals import MORNING, Numeral, read_numerals, scales
from mtqe_plugin.text.prose import is_blank

_DIGIT = re.compile(r"\d")
_WRITTEN = re.compile(r"[-−]?\d+(?:[.,]\d+)*[万萬億亿만억]?")
_NEEDS_READING = re.compile(r"\d(?:,\d{3}|\s?(?:[mb]n?\b|[mbt]r?il|thou|[^\W\x00-\x7f]))", re.I)
_MEASURE = re.compile(r"(?<![\d.,])(\d{1,9}(?:[.,]\d{1,9})?)\s?([mµk]?g|[mck]m|ml|[kKMGT]B|miles?|mph)\b")
_PHONE = re.compile(r"(?<![\d.,])(?:[0+]|\(?\d{3}\)?[ -]\d{3}-)[\d ()-]{3,18}\d")
_NEGATIVE = re.compile(r"(?:^|[\s(（=:：]|[\u3040-\u9fff])(?<![\d%°]\s)(?<![\d%][^\x00-\x7f])[-−－][$€£]?\Z")
_ANY_DASH = re.compile(r"[-−－–—‐‑▲△][\s\u200e\u200f$€£]{0,2}\Z")
_METRIC = re.compile(r"[\s-]?(?:[kcmкс]?[mм]\b|kg|[kcmz][ie]\w{2,3}m[eè]t|met|[^\x00-\x7f])", re.I)
_IMPERIAL = re.compile(r"[ -]?(?:mile|mph|f(?:ee|oo)?t|inch|yard|pound|lb|°F)")
_TWO_MEASURES = re.compile(r"\w \(\d[\d.,]* ?[\w°]+")
_BELOW_ZERO = re.compile(
    r"minus|negativ|below|unter null|ниже|мороз|bajo cero|sous z|零下|氷点下|영하|ติดลบ|تحت الصفر", re.I
)
# A table of figures is compared for its first ones: the time would grow with the square of their number.
_MOST_UNMATCHED = 12
_MOST_FINDINGS = 5
_LARGEST_USUALLY_SPELT = 12


@dataclass
class _Side:
    text: str
    language: str | None
    numerals: list[Numeral]


class NumberCheck:
    def check(self, segment: Segment) -> list[Finding]:
        if not _DIGIT.search(segment.source) and not _DIGIT.search(segment.target):
            return []
        source, target = masked(segment.source), masked(segment.target)
        changed_unit = _changed_unit(source, target)
        return [*filter(None, [changed_unit]), *self._other_values(segment, source, target)]

    def _other_values(self, segment: Segment, source: str, target: str) -> list[Finding]:
        if _WRITTEN.findall(source) == _WRITTEN.findall(target) and not _NEEDS_READING.search(source):
            return []
        if is_blank(segment.target) or is_blank(segment.source) or segment.source == segment.target:
            return []
        for phone in _PHONE.findall(source):  # Each country groups the digits in its own way.
            if same := re.search(r"[\s().-]{0,2}".join(_DIGIT.findall(phone)), target):
                source, target = source.replace(phone, " " * len(phone)), target.replace(same[0], " " * len(same[0]))
        ours = _Side(source, segment.source_lang, read_numerals(source, segment.source_lang))
        theirs = _Side(target, segment.target_lang, read_numerals(target, segment.target_lang))
        return list(islice(_differences(segment, ours, theirs), _MOST_FINDINGS))


def _changed_unit(source: str, target: str) -> Finding | None:
    def measures(text: str) -> dict[tuple[str, str], re.Match[str]]:
        return {(m[1].replace(",", "."), m[2].lower().removesuffix("s")): m for m in _MEASURE.finditer(text)}

    before = measures(source)
    now = measures(target) if before else {}
    lost = {number: old for (number, unit), old in before.items() if (number, unit) not in now}
    for (number, unit), new in now.items():
        if (old := lost.get(number)) and (number, unit) not in before:
            message = f"The measure {new[0]} is {old[0]} in the source; correct the unit, or convert the number."
            return Finding("number-changed", Severity.WARNING, message, (Span(*new.span()),), (Span(*old.span()),))
    return None


def _differences(segment: Segment, source: _Side, target: _Side) -> Iterator[Finding]:
    lost, added = _unmatched(source, target), _unmatched(target, source)
    if segment.plural:  # A form may follow either form of the source.
        forms = masked(f"{segment.plural.singular} {segment.plural.plural}")
        added = _unmatched(target, _Side(forms, source.language, read_numerals(forms, source.language)))
    _drop_equivalents(lost, source, added, target)
    _drop_equivalents(added, target, lost, source)
    lost = [old for old in lost if not _is_said(old, target, loosely=False)]
    added = [new for new in added if not _is_said(new, source, loosely=False)]
    for old in lost:
        if EXAMPLE.search(source.text, max(old.span.start - 90, 0), old.span.start) and len(source.numerals) > 2:
            return
        if new := next((new for new in added if _may_replace(old, source, new, target)), None):
            added.remove(new)
            yield _changed(segment, old, new)
        elif _matters(old, target) and not _is_restated(old, source):
            message = f"The number {old.span.of(segment.source)} is missing; put it back."
            yield Finding("number-missing", Severity.WARNING, message, (), (old.span,))
    for new in added:
        if _matters(new, source) and not _is_a_gloss(new, target, source):
            message = f"The source has no number {new.span.of(segment.target)}; remove it, or correct it."
            yield Finding("number-extra", Severity.WARNING, message, (new.span,))
    yield from _changed_signs(segment, source, target)


def _unmatched(ours: _Side, theirs: _Side) -> list[Numeral]:
    values = {value for numeral in theirs.numerals for value in numeral.values}
    if not MORNING.search(ours.text):
        values |= {numeral.hour for numeral in theirs.numerals if numeral.hour}
    any_hour = not MORNING.search(theirs.text)
    # "1.500" may be a version, which no language writes differently.
    copied = {written for numeral in theirs.numerals if "." in (written := numeral.span.of(theirs.text))}
    unmatched = {
        frozenset(numeral.values): numeral
        for numeral in reversed(ours.numerals)
        if not numeral.values & values
        and not (any_hour and numeral.hour in values)
        and not (numeral.scale == 1 and numeral.span.of(ours.text) in copied and "," not in numeral.span.of(ours.text))
    }
    return sorted(unmatched.values(), key=lambda numeral: numeral.span)[:_MOST_UNMATCHED]


def _drop_equivalents(ours: list[Numeral], our_side: _Side, theirs: list[Numeral], their_side: _Side) -> None:
    """Takes out of both lists the numbers that are the same in another shape."""
    whole = {value for numeral in their_side.numerals for value in numeral.values}
    for numeral in list(ours):
        following = our_side.text[numeral.span.end : numeral.span.end + 30]
        same = [
            other
            for other in theirs
            if any(converts(value, following, converted) for value in numeral.values for converted in other.values)
            or _shares_scale(numeral, other, their_side)
        ]
        pieces = numeral.pieces if len(numeral.pieces) > 1 else ()
        if pieces and not same and any(pieces[1:]):
            found = [piece in whole or piece - 12 in whole or _is_month(piece, their_side) for piece in pieces]
            if all(found):
                same = [other for other in theirs if other.values & {*pieces, pieces[0] - 12}]
                ours.remove(numeral)
        elif same:
            ours.remove(numeral)
        theirs[:] = [other for other in theirs if other not in same]


def _is_month(value: Decimal, side: _Side) -> bool:
    return 1 <= value <= 12 and says(side.text, side.language, value, loosely=False)


def _shares_scale(scaled: Numeral, bare: Numeral, side: _Side) -> bool:
    """The same digits, with a word for their scale that stands elsewhere or that CLDR does not list."""
    if scaled.scale == 1 or bare.scale > 1 or not scaled.digits & bare.digits:
        return False
    known = scales(side.language)[0]
    words = [word for word, scale in known.items() if scale == scaled.scale and word not in "千천"]
    initial = side.text[bare.span.end :].lstrip(" \u00a0-")[:1].lower()
    text = side.text.lower()
    return not can_spell(side.language) or any(
        word[0] == initial or (len(word) > 3 and word[:-1] in text) for word in words
    )


def _is_said(numeral: Numeral, side: _Side, *, loosely: bool) -> bool:
    return any(says(side.text, side.language, value, loosely=loosely) for value in numeral.values)


def _may_replace(old: Numeral, source: _Side, new: Numeral, target: _Side) -> bool:
    before, now = (side.text[: numeral.span.start][-2:] for numeral, side in ((old, source), (new, target)))
    if old.is_minor or new.is_minor:
        return (
            len(source.numerals) == len(target.numerals)
            and before == now
            and before[-1:] != "%"
            and old.is_minor == new.is_minor
        )
    # A 0 or 1 comes and goes freely, so it stands for another number only where there is little else.
    return min(*old.values, *new.values) > 1 or len(source.numerals) == len(target.numerals)


def _matters(numeral: Numeral, other: _Side) -> bool:
    """Whether a number with no counterpart is a fault. "1 file" is often just "file", or "a file"."""
    if numeral.is_minor or numeral.values & {0, 1}:
        return False
    if min(numeral.values) <= _LARGEST_USUALLY_SPELT and not can_spell(other.language):
        return False
    return not _is_said(numeral, other, loosely=True)


def _is_a_gloss(numeral: Numeral, target: _Side, source: _Side) -> bool:
    """Translators add a sum in their own currency, or a measure in their own unit, in brackets."""
    before = target.text[max(numeral.span.start - 20, 0) : numeral.span.start]
    if _METRIC.match(target.text, numeral.span.end) and has_imperial_measure(source.text) and not source.numerals:
        return True  # "a two-foot brim"
    return bool(source.numerals and re.search(r"[(（][^)）]*\Z", before))


def _is_restated(numeral: Numeral, source: _Side) -> bool:
    """Of "300 km (190 miles)" a translation needs only one."""
    around = source.text[max(numeral.span.start - 25, 0) : numeral.span.end + 25]
    return bool(_TWO_MEASURES.search(around)) and bool(_IMPERIAL.match(source.text, numeral.span.end))


def _changed(segment: Segment, old: Numeral, new: Numeral) -> Finding:
    was, now = old.span.of(segment.source), new.span.of(segment.target)
    message = f"The number {now} is {was} in the source; correct it."
    if was == now:
        message = f"In this language {now} has another value than in the source; use the language's own separator."
    return Finding("number-changed", Severity.WARNING, message, (new.span,), (old.span,))


def _changed_signs(segment: Segment, source: _Side, target: _Side) -> Iterator[Finding]:
    for ours, theirs in ((source, target), (target, source)):
        negative = [numeral for numeral in ours.numerals if _ends_before(_NEGATIVE, numeral, ours)]
        for numeral in negative[:_MOST_UNMATCHED]:
            if sum(each.values == numeral.values for each in ours.numerals) > 1:
                continue
            same = [other for other in theirs.numerals if other.values & numeral.values]
            if same and any(numeral.values) and not any(_may_be_negative(other, theirs) for other in same):
                old, new = (numeral, same[0]) if ours is source else (same[0], numeral)
                change = (
                    "has lost its minus sign; put it back"
                    if ours is source
                    else "is not negative in the source; remove the minus sign"
                )
                message = f"The number {new.span.of(segment.target)} {change}."
                yield Finding("number-changed", Severity.WARNING, message, (new.span,), (old.span,))


def _ends_before(pattern: re.Pattern[str], numeral: Numeral, side: _Side) -> bool:
    return bool(pattern.search(side.text, max(numeral.span.start - 4, 0), numeral.span.start))


def _may_be_negative(numeral: Numeral, side: _Side) -> bool:
    # Right-to-left text often has the sign after the digits.
    if _ends_before(_ANY_DASH, numeral, side) or side.text.startswith(("-", "−"), numeral.span.end):
        return True
    ones = spellings(side.language, 1)
    signs = {
        word.removesuffix(one).strip() for word in spellings(side.language, -1) for one in ones if word.endswith(one)
    }
    return bool(_BELOW_ZERO.search(side.text)) or any(sign and sign in side.text.lower() for sign in signs)
