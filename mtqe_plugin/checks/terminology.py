"""Terms that a glossary requires, forbids or keeps untranslated."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from mtqe_plugin.data import Finding, Segment, Severity, Span
from mtqe_plugin.files import Files
from mtqe_plugin.languages import base_language
from mtqe_plugin.text.masking import masked
from mtqe_plugin.text.prose import is_blank
from mtqe_plugin.text.terms import UNSPACED, find_term, holds_name, match_term, may_hold, plain

if TYPE_CHECKING:
    from mtqe_plugin.checks.glossary import Concept

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+(?:[&_][^\W_{UNSPACED}]+)?|[^\w\s]")
_MOST_FINDINGS = 10


@dataclass
class _Term:
    source: str
    accepted: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)

    @property
    def is_name(self) -> bool:
        return self.accepted == [self.source]


class _Index:
    """Terms by how they begin, so that the size of a glossary hardly matters."""

    def __init__(self, terms: Sequence[_Term], language: str) -> None:
        self._language = language
        self._terms: dict[str, list[_Term]] = defaultdict(list)
        for term in terms:
            first = _key(_WORD.findall(term.source)[0]) if _WORD.search(term.source) else ""
            self._terms[first[:-1] if len(first) > 2 else first].append(term)

    def find(self, text: str) -> Iterator[tuple[_Term, Span]]:
        """From left to right, the longest term at each place."""
        done = 0
        for word in _WORD.finditer(text) if self._terms else ():
            if word.start() < done:
                continue
            key = _key(word[0])
            found = [
                (term, span)
                for length in range(max(len(key) - 4, 1), len(key) + 1)
                for term in self._terms.get(key[:length], ())
                if (
                    span := match_term(
                        term.source,
                        text,
                        word.start(),
                        self._language,
                        exact_case=term.is_name or term.source.isupper(),
                    )
                )
            ]
            if found:
                longest = max(found, key=lambda each: (each[1].end, len(each[0].source)))
                done = longest[1].end
                yield longest


def _key(word: str) -> str:
    return plain(word).replace("&", "").replace("_", "")


class TerminologyCheck:
    def __init__(self, glossaries: Sequence[Sequence["Concept"]] = ()) -> None:
        self._glossaries = glossaries
        self._indices: dict[tuple[str, str], tuple[_Index, _Index]] = {}
        self._last: TerminologyCheck = self

    def with_glossaries(self, paths: Sequence[Path], files: Files) -> "TerminologyCheck":
        if not paths:
            return self
        from mtqe_plugin.checks.glossary import read_glossary

        if (glossaries := [read_glossary(path, files) for path in paths]) != self._last._glossaries:
            self._last = TerminologyCheck(glossaries)
        return self._last

    def check(self, segment: Segment) -> list[Finding]:
        if not self._glossaries or is_blank(segment.target):
            return []
        languages = segment.source_lang or "en", segment.target_lang or ""
        if languages not in self._indices:
            self._indices[languages] = _indices(
                [concept for concepts in self._glossaries for concept in concepts], *languages
            )
        required, banned = self._indices[languages]
        target, language = masked(segment.target), base_language(languages[1])
        terms = {term.source: (term, span) for term, span in reversed(list(required.find(masked(segment.source))))}
        accepted = [wording for term, _ in terms.values() for wording in term.accepted]
        findings = [
            _forbidden(segment, span, ())
            for term, span in banned.find(target)
            if not _is_part_of(span, accepted, target, language)
        ]
        for term, place in terms.values():
            wrong = [span for wording in term.forbidden for span in find_term(wording, target, language)]
            if wrong := [span for span in wrong if not _is_part_of(span, accepted, target, language)]:
                findings.append(_forbidden(segment, wrong[0], term.accepted))
            elif segment.source != segment.target and (finding := _missing(term, place, segment.target, language)):
                findings.append(finding)
        return findings[:_MOST_FINDINGS]


def _indices(concepts: list["Concept"], source_lang: str, target_lang: str) -> tuple[_Index, _Index]:
    """The terms to look for in a source, and those that no translation may hold."""
    terms: dict[str, _Term] = {}
    banned: list[_Term] = []
    for concept in concepts:
        if concept.language and not _serves(concept.language, target_lang):
            continue
        sources = _in_language(concept.terms, "source", source_lang)
        forbidden = _in_language(concept.forbidden, "target", target_lang)
        is_same_language = base_language(source_lang) == base_language(target_lang) and target_lang not in concept.terms
        accepted = [] if is_same_language else _in_language(concept.terms, "target", target_lang)
        banned += [] if sources else map(_Term, forbidden)
        for source in sources:
            term = terms.setdefault(source, _Term(source))
            term.accepted += [each for each in accepted or [source] * concept.is_kept if each not in term.accepted]
            term.forbidden += forbidden
    wanted = [term for term in terms.values() if term.accepted or term.forbidden]
    return _Index(wanted, base_language(source_lang)), _Index(banned, base_language(target_lang))


def _serves(written: str, language: str) -> bool:
    """`pt` serves `pt-BR`, and `de-DE` serves `de`. `pt-BR` does not serve `pt-PT`."""
    return f"{language}-".startswith(f"{written}-") or written.startswith(f"{language}-")


def _in_language(terms: dict[str, list[str]], side: str, language: str) -> list[str]:
    served = (found for written, found in terms.items() if _serves(written, language))
    if side == "source":  # Any English is as good as another.
        served = (found for written, found in terms.items() if base_language(written) == base_language(language))
    return terms.get(language) or next(served, None) or terms.get(side, [])


def _is_part_of(span: Span, accepted: list[str], target: str, language: str) -> bool:
    """A forbidden word may be a part of the right term."""
    found = (whole for wording in accepted for whole in find_term(wording, target, language))
    return any(whole.start <= span.start and span.end <= whole.end for whole in found)


def _forbidden(segment: Segment, span: Span, accepted: Sequence[str]) -> Finding:
    advice = f"use '{accepted[0]}'" if accepted else "choose another word"
    message = f"The glossary forbids '{span.of(segment.target)}'; {advice}."
    return Finding("terminology-forbidden", Severity.WARNING, message, (span,))


def _missing(term: _Term, place: Span, target: str, language: str) -> Finding | None:
    if term.is_name and not term.source.islower():
        if holds_name(term.source, target, language):
            return None
    elif not term.accepted or any(may_hold(wording, masked(target), language) for wording in term.accepted):
        return None
    if term.is_name:
        message = f"The glossary keeps '{term.source}' untranslated; write it as the source does."
        return Finding("terminology-translated", Severity.WARNING, message, (), (place,))
    wordings = " or ".join(f"'{wording}'" for wording in term.accepted)
    message = f"The glossary translates '{term.source}' as {wordings}; use that term."
    return Finding("terminology-missing", Severity.WARNING, message, (), (place,))
