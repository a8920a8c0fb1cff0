"""Text that was copied, not translated: the whole string, or a stretch of it."""

import re

from mtqe_plugin.data import Finding, Segment, Severity, Span
from mtqe_plugin.languages import base_language, same_language
from mtqe_plugin.text.copies import ENGLISH_GRAMMAR, LETTERS, is_copy, is_forgotten, looks_like_code
from mtqe_plugin.text.masking import masked

_CJK = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_CJK}]|[^\W{_CJK}]+(?:['’-][^\W{_CJK}]+)*")
_BETWEEN_WORDS = re.compile(r"[,.;，。、]?\s?")
_QUOTED = re.compile(
    r"""["“„«»‘‚「『《][^"“”„«»「」『』《》]{1,300}["”“»«’‘」』》]|(?<!\w)['`][^']{1,300}'|[(（\[][^()（）]{1,300}[)）\]]"""
)
_ENGLISH_WORD = re.compile(rf"\b(?:{'|'.join(sorted(ENGLISH_GRAMMAR))})\b", re.ASCII)
_FEWEST_ENGLISH_WORDS = 4
_FEWEST_WORDS = 7
_FEWEST_CHARACTERS = 10
_SHINGLE = 3


class UntranslatedCheck:
    def check(self, segment: Segment) -> list[Finding]:
        source, target = masked(segment.source), masked(segment.target)
        first = LETTERS.search(target)
        sources = segment.source + segment.plural.singular + segment.plural.plural if segment.plural else segment.source
        if first and first[0].casefold() in sources.casefold() and is_copy(segment):
            message = "The translation is a copy of the source; translate it."
            return [Finding("untranslated", Severity.WARNING, message)] if is_forgotten(segment) else []
        if source.isascii() and len(set(source.split()).intersection(target.split())) < 2:
            return []
        if same_language(segment.source_lang, segment.target_lang) or not (span := _copied(segment, source, target)):
            return []
        message = "This part is still in the source's language; translate it."
        return [Finding("untranslated-part", Severity.WARNING, message, (span,))]


def _copied(segment: Segment, source: str, target: str) -> Span | None:
    """The first stretch of the source's prose that stands in the target, outside quotation marks."""
    if source.isascii() and segment.source_lang == "en" and not _ENGLISH_WORD.search(target.lower()):
        return None
    theirs = _WORD.findall(source.lower())
    if len(set(theirs).intersection(_WORD.findall(target.lower()))) < _SHINGLE:
        return None
    shingles = set(zip(*(theirs[start:] for start in range(_SHINGLE)), strict=False))
    unquoted = _QUOTED.sub(lambda match: "|" * len(match[0]), target)
    runs: list[list[re.Match[str]]] = [[]]
    for word in _WORD.finditer(unquoted):
        run = runs[-1]
        if run and not _BETWEEN_WORDS.fullmatch(unquoted, run[-1].end(), word.start()):
            runs.append([word])
        elif len(run) < _SHINGLE - 1 or (run[-2][0].lower(), run[-1][0].lower(), word[0].lower()) in shingles:
            run.append(word)
        else:
            runs.append([run[-1], word])
    for run in runs:
        if len(run) < _SHINGLE or 2 * unquoted.count(",", run[0].start(), run[-1].end()) >= len(run):
            continue
        is_sentence = run[0][0].istitle() and unquoted.startswith((".", "!", "?"), run[-1].end())
        if _is_prose([word[0] for word in run], segment, is_sentence=is_sentence):
            return None if looks_like_code(source) else Span(run[0].start(), run[-1].end())
    return None


def _is_prose(words: list[str], segment: Segment, *, is_sentence: bool) -> bool:
    if re.match(f"[{_CJK}]", words[0]):
        # Chinese and Japanese share whole phrases.
        return len(words) >= _FEWEST_CHARACTERS and base_language(segment.target_lang or "zh") not in (
            "zh",
            "ja",
            "yue",
        )
    plain = [word for word in words if word[0].isalpha() and not word[0].isupper() and "_" not in word]
    grammar = sum(word.lower() in ENGLISH_GRAMMAR for word in words)
    if 3 * len(plain) < 2 * len(words):
        return False
    if base_language(segment.source_lang or "en") == "en":
        return grammar > 0 and (is_sentence or len(plain) + (grammar > 1) >= _FEWEST_ENGLISH_WORDS)
    # Closely related languages share whole clauses.
    return len(plain) >= (_FEWEST_WORDS if segment.target_lang != "en" else _FEWEST_ENGLISH_WORDS)
