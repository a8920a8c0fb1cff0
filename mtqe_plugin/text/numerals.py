"""The numbers that a string writes in digits, each with every value that it may stand for."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from mtqe_plugin.data import Span
from mtqe_plugin.languages import base_language
from mtqe_plugin.text.cldr import decimal_symbol, scale_words

_GROUPING = " \u00a0\u202f\u2009'’٬"
NUMERAL = re.compile(
    rf"\d{{1,3}}(?:[{_GROUPING}]\d{{3}}){{1,6}}(?!\d)(?:[.,٫]\d{{1,20}})?|\d{{1,30}}(?:[.,٫٬，．·]\d{{1,20}}|،\d{{3}}){{0,8}}"
)
_DIGITS = re.compile(r"\d{1,30}")
_AS_ASCII = str.maketrans("٫，．·،" + _GROUPING, ".,..," + " " * len(_GROUPING))
_GROUPED = re.compile(r"(?P<whole>\d{1,3}([., ])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](?P<fraction>\d+))?")
# Their writers differ, by country or by habit, on which of point and comma is the decimal sign.
_EITHER_SEPARATOR = frozenset({"es", "ar", "fa", "af", "ms", "ur", "ku", "ckb"})

_EAST_ASIAN_SCALES = {
    character: 10**power
    for characters, power in (("百백", 2), ("千천", 3), ("万萬만", 4), ("億亿억", 8), ("兆조", 12))
    for character in characters
}
_MORE_SCALES = {
    "en": {"hundred": 100, "lakh": 10**5, "crore": 10**7, "mn": 10**6, "mln": 10**6, "bn": 10**9, "tn": 10**12},
    "es": {"millardo": 10**9},
    "hi": {"मिलियन": 10**6, "बिलियन": 10**9, "ट्रिलियन": 10**12, "हजार": 10**3},
    "ar": {"مليون": 10**6, "مليار": 10**9, "بليون": 10**9},
    "vi": {"ngàn": 10**3, "tỉ": 10**9},
}
# These also begin the names of units, such as 千米, or are particles.
_DOUBTFUL_SCALES = "百千兆만조"
_SHORTEST_INFLECTED = 5

_AFTERNOON = re.compile(r"(?:[:.]\d\d)?\s?(?:p\.?\s?m\b|in the (?:afternoon|evening)|at night|tonight|o.clock)", re.I)
MORNING = re.compile(r"\d\s?a\.?\s?m\b", re.I)
_CLOCK = re.compile(r"[:.]\d\d|\s?(?:h|Uhr|時|时|点|시)")
_DECADE = re.compile(r"['’]?s\b|年代|년대")
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b|[ºª]|D\b|[a-f]{1,2}\d[0-9a-f]{3}")
_IN_A_NAME = re.compile(r"[A-Za-z_%]\Z|[A-Z]-\Z|(?<!\d)1/\Z")


@dataclass
class Numeral:
    span: Span
    digits: set[Decimal]  # what its digits alone may mean
    values: set[Decimal] = field(default_factory=set)  # with its scale, or on the other clock
    pieces: tuple[Decimal, ...] = ()  # if it is really several numbers, like the time 18.30
    scale: int = 1
    hour: Decimal | None = None  # on a twelve-hour clock
    is_minor: bool = False  # an ordinal, or part of a name like "MP3": a translation may do without it


def read_numerals(text: str, language: str | None) -> list[Numeral]:
    numerals: list[Numeral] = []
    for match in NUMERAL.finditer(text):
        written = match[0].translate(_AS_ASCII)
        parts = [(Span(*part.span()), Decimal(part[0])) for part in _DIGITS.finditer(text, *match.span())]
        is_time = "." in written and len(written) < 6 and re.match(r"\s?[ap]\.?m\b", text[match.end() :][:6], re.I)
        if (digits := _readings(written, language, is_certain="٫" in match[0])) and not is_time:
            found = [Numeral(Span(*match.span()), digits, pieces=tuple(value for _, value in parts))]
        else:  # A date, a version or a list.
            found = [Numeral(span, {value}) for span, value in parts]
        for numeral in found:
            numeral.is_minor = bool(_IN_A_NAME.search(text, max(match.start() - 2, 0), match.start()))
            # Turkish writes "%80", where Qt's "%1" is a placeholder.
            numeral.is_minor &= not (
                language in ("tr", "tr-TR", "eu") and re.match(r"%\d\d", text[match.start() - 1 : match.end()])
            )
            _read_context(numeral, text, language)
        numerals += found
    return _joined(numerals, text)


def _readings(written: str, language: str | None, *, is_certain: bool) -> set[Decimal]:
    separators = re.findall(r"\D", written)
    readings = set()
    if grouped := _GROUPED.fullmatch(written):
        readings.add(Decimal(re.sub(r"\D", "", grouped["whole"]) + "." + (grouped["fraction"] or "0")))
    if not separators or separators in (["."], [","]):
        plain = Decimal(written.replace(",", "."))
        if not grouped or plain < 1 or is_certain:
            return {plain}
        # "1,500" means what the language says.
        symbol = None if base_language(language or "") in _EITHER_SEPARATOR else decimal_symbol(language)
        if symbol == separators[0]:
            return {plain}
        if symbol is None:
            readings.add(plain)
    return readings


def _read_context(numeral: Numeral, text: str, language: str | None) -> None:
    start, end = numeral.span
    words, pattern = scales(language)
    is_doubtful = True
    while (word := pattern.match(text, end)) and numeral.scale < 10**15:
        name = " ".join((word["whole"] or word["stem"]).lower().split())
        if name not in words or words[name] <= numeral.scale:
            break
        is_doubtful = numeral.scale == 1 and (name in _DOUBTFUL_SCALES or (len(name) < 3 and name.isascii()))
        numeral.scale *= words[name]
        end = word.end()
    numeral.values = {value * numeral.scale for value in numeral.digits}
    if is_doubtful:
        numeral.values |= numeral.digits
    if numeral.scale > 1:
        numeral.span = Span(start, end)
        return
    value = min(numeral.digits)
    if value <= 12 and _AFTERNOON.match(text, end):
        numeral.values |= {value + 12, (value + 12) % 24}
    elif value == 12 and re.match(r"(?:[:.]\d\d)?\s?a\.?m\b", text[end : end + 9], re.I):
        numeral.values |= {Decimal(0), Decimal(24)}
    elif 12 < value <= 24 and (_CLOCK.match(text, end) or "." in text[start:end]):
        numeral.hour = value - 12
    elif 1900 <= value < 2100 and _DECADE.match(text, end):
        numeral.values |= {value % 100, value // 100 + 1}  # the 90s of the 20th century
    if end - start == 4 and text[start:end].isdigit():
        numeral.pieces = divmod(value, 100)  # "0930 GMT"
    numeral.is_minor |= bool(_ORDINAL.match(text, end))
    if re.match(r"(?:st|nd|rd|th)[ -]century", text[end : end + 10]):
        numeral.values.add((value - 1) * 100)


def _joined(numerals: list[Numeral], text: str) -> list[Numeral]:
    """Adds up "1億2000万", and lends "2 to 3 million" its scale."""
    joined = numerals[:1]
    for before, numeral in pairwise(numerals):
        gap = text[before.span.end : numeral.span.start]
        last = joined[-1]
        is_certain = before.scale > 1 and not (before.values & before.digits and text[before.span.end - 1].isascii())
        if is_certain and gap.strip() in ("", "و") and max(numeral.digits) < before.scale != numeral.scale:
            digits = max(numeral.digits)
            if numeral.scale > before.scale:  # "3천500만"
                head = max(before.digits) * before.scale
                total = max(last.values) - head + (head + digits) * numeral.scale
            else:
                total = max(last.values) + digits * numeral.scale
            last.pieces = (max(last.values), digits * numeral.scale)
            last.values, last.span = {total}, Span(last.span.start, numeral.span.end)
            continue
        if re.fullmatch(r"\s?[-–/]\s?", gap) and 1000 < min(before.digits) < 2100 and max(numeral.digits) < 100:
            numeral.values.add(min(before.digits) // 100 * 100 + max(numeral.digits))  # "1950-53"
        if before.scale == 1 and len(gap) < 9:
            before.values |= {value * numeral.scale for value in before.digits}
        joined.append(numeral)
    return joined


@lru_cache(maxsize=256)
def scales(language: str | None) -> tuple[dict[str, int], re.Pattern[str]]:
    """The words for thousands and millions, and a pattern for one that follows a number."""
    words = scale_words(language) | _MORE_SCALES.get(base_language(language or ""), {}) | _EAST_ASIAN_SCALES
    ordered = sorted(words, key=len, reverse=True)
    unspaced = [word for word in ordered if word[0] >= "\u0e00" and not "\u1e00" <= word[0] < "\u2000"]
    stems = [word for word in ordered if len(word) >= _SHORTEST_INFLECTED or word in unspaced]
    whole, stem = ("|".join(re.escape(word).replace("\\ ", r"\s") for word in group) for group in (ordered, stems))
    ending = r"(?:(?=[\0-\u0dff])[^\W\d]){0,6}"  # A wider range would take long to compile.
    link = r"[\s多余餘여-]?(?:de\s)?"
    return words, re.compile(rf"{link}(?:(?P<whole>{whole})(?![\w\u0900-\u0dff])|(?P<stem>{stem}){ending})", re.I)
