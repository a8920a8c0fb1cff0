"""Tags and Markdown that a translation loses, invents or breaks."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from mtqe_plugin.checks.memories import softened
from mtqe_plugin.data import Finding, Segment, Severity, Span
from mtqe_plugin.text.prose import is_blank
from mtqe_plugin.text.tags import MARKDOWN_LINK, XLIFF_ENDS, Tag, codes_of_the_unit, read_tags, unpaired

_SPECIAL = re.compile(r"[<`&]|\]\(|\*\*")
_MOST_FINDINGS = 5
# What readers see or what follows the language. Addresses are the url rule's.
_FREE_ATTRIBUTES = re.compile(
    r"title|alt|placeholder|label|value|content|aria-.*|(?:xml:|href)?lang|dir|href|src|example"
)
_LINE_BREAKS = frozenset({"br", "wbr"})
_BROKEN_LINK = re.compile(r"[\]】］]\s*[(（]\s*(?P<address>[^\s()（）]{1,500})\s*[)）]?")
_ENTITY = re.compile(r"&(#?\w{2,10});")
_BROKEN_QUOTES = re.compile(
    r"""<\w+\s(?:[^<>"]|"[^<>"]{0,500}"){0,200}?\b([\w-]{1,30}=(?:[“”„«»‘’][^\s<>]{0,500}|"[^"<>]{0,500}(?=>[^"]{0,500}(?:<|\Z))))"""
)
_ANGULAR_CODE = re.compile(r'<x id="(START|CLOSE)_(\w+?)(?:_\d+)?"/>')
_FENCES = ("`", "**")


class MarkupCheck:
    def check(self, segment: Segment) -> list[Finding]:
        if not (_SPECIAL.search(segment.source) or "<" in segment.target) or is_blank(segment.target):
            return []
        tags = (softened(finding, segment) for finding in _wrong_tags(segment))
        faults = (
            _broken_quotes(segment),
            _crossed_codes(segment),
            tags,
            _broken_links(segment),
            _broken_entities(segment),
            _open_fences(segment),
        )
        return next(filter(None, (list(islice(kind, _MOST_FINDINGS)) for kind in faults)), [])


def _wrong_tags(segment: Segment) -> Iterator[Finding]:
    source, target = read_tags(segment.source, segment.target)
    shared = codes_of_the_unit(segment.flags)
    if segment.plural:
        forms = (read_tags(form, segment.target)[0] for form in (segment.plural.singular, segment.plural.plural))
        shared |= set.symmetric_difference(*({tag.key for tag in tags} for tags in forms))
    if not unpaired(source) and (loose := unpaired(target)):
        yield _unbalanced(loose[0], source, segment)
        return
    source, target = (
        [tag for tag in tags if not {tag.key, tag.attributes.get("id")} & shared] for tags in (source, target)
    )
    lost, added = _surplus(source, target), _surplus(target, source)
    before, now = {tag.key for tag in source}, {tag.key for tag in target}
    renamed = [tag for tag in added if tag.key not in before and tag.name not in _LINE_BREAKS]
    has_wordings = "|" in segment.source or "{" in segment.source  # Their number varies with the language.
    for old in lost:
        is_gone = old.key not in now or old.is_closing
        if is_gone and (new := next((tag for tag in renamed if tag.is_closing == old.is_closing), None)):
            renamed.remove(new)
            message = f"The tag {new.text} is {old.text} in the source; write it as the source does."
            yield Finding("markup-changed", Severity.ERROR, message, (new.span,), (old.span,))
        elif is_gone or not (has_wordings or old.name in _LINE_BREAKS):
            severity = Severity.ERROR if is_gone and old.name not in _LINE_BREAKS else Severity.WARNING
            yield Finding("markup-missing", severity, f"The tag {old.text} is missing; put it back.", (), (old.span,))
    for new in renamed:
        # HTML may gain emphasis. An XLIFF code or a numbered tag stands for something that the program lacks.
        severity = Severity.ERROR if new.key != new.name or new.name.isdigit() or new.is_closing else Severity.WARNING
        yield Finding("markup-extra", severity, f"The source has no tag {new.text}; remove it.", (new.span,))
    if not lost and not added:
        yield from _changed_attributes(source, target)


def _surplus(ours: list[Tag], theirs: list[Tag]) -> list[Tag]:
    """One tag for each kind that we have more of. A closing tag counts only where it has no opening one."""
    loose = [tag for tags in (ours, theirs) for tag in unpaired(tags)]
    open_ended = {tag.name for tag in loose}
    counts = Counter((tag.key, tag.is_closing) for tag in ours)
    counts.subtract((tag.key, tag.is_closing) for tag in theirs)
    found = {
        tag.key: tag
        for tag in reversed(ours)
        if counts[tag.key, tag.is_closing] > 0 and (not tag.is_closing or tag.name in open_ended)
    }
    ends = {
        f"{end} {tag.attributes.get('id')}"
        for tag in found.values()
        for end, start in XLIFF_ENDS.items()
        if tag.name == start
    }
    return sorted((tag for tag in found.values() if tag.key not in ends), key=lambda tag: tag.span)


def _unbalanced(tag: Tag, source: list[Tag], segment: Segment) -> Finding:
    if all(tag.name != old.name for old in source):
        message = f"The source has no tag {tag.text}; remove it, or write it as the source does."
    elif tag.is_closing:
        message = f"The tag {tag.text} closes nothing that is open here; nest the tags as the source does."
    else:
        message = f"The tag {tag.text} is never closed; add </{tag.name}>."
    return Finding("markup-unbalanced", Severity.ERROR, message, (tag.span,))


def _changed_attributes(source: list[Tag], target: list[Tag]) -> Iterator[Finding]:
    def fixed(tag: Tag) -> tuple[str, frozenset[tuple[str, str]]]:
        values = {
            (name, "" if _FREE_ATTRIBUTES.fullmatch(name) else re.sub(r"[\s;]", "", value))
            for name, value in tag.attributes.items()
            if name in ("href", "src") or not _FREE_ATTRIBUTES.fullmatch(name)
        }
        return tag.key, frozenset(values)

    source, target = ([tag for tag in tags if not tag.is_closing] for tags in (source, target))
    known, kept = set(map(fixed, source)), set(map(fixed, target))
    lost = {tag.key: tag for tag in source if fixed(tag) not in kept}
    for new in target:
        if fixed(new) not in known and (old := lost.get(new.key)):
            message = f"The attributes of {new.text} differ from the source's {old.text}; write them as it does."
            yield Finding("markup-changed", Severity.WARNING, message, (new.span,), (old.span,))


def _broken_quotes(segment: Segment) -> Iterator[Finding]:
    if (
        '="' in segment.source
        and (found := _BROKEN_QUOTES.search(segment.target))
        and not _BROKEN_QUOTES.search(segment.source)
    ):
        message = 'This attribute needs a straight quotation mark (") on either side of its value.'
        yield Finding("markup-changed", Severity.ERROR, message, (Span(*found.span(1)),))


def _crossed_codes(segment: Segment) -> Iterator[Finding]:
    if "CLOSE_" in segment.source and (early := _closed_early(segment.target)) and not _closed_early(segment.source):
        message = f"The tag {early.of(segment.target)} closes nothing that is open here; put it after its START."
        yield Finding("markup-unbalanced", Severity.ERROR, message, (early,))


def _closed_early(text: str) -> Span | None:
    """A code that has no start at all is the placeholder rule's finding."""
    depths: Counter[str] = Counter()
    for code in _ANGULAR_CODE.finditer(text):
        depths[code[2]] += 1 if code[1] == "START" else -1
        if depths[code[2]] < 0:
            return Span(*code.span()) if f'"START_{code[2]}' in text[code.end() :] else None
    return None


def _broken_links(segment: Segment) -> Iterator[Finding]:
    links = list(MARKDOWN_LINK.finditer(segment.source))
    if not links or len(whole := list(MARKDOWN_LINK.finditer(segment.target))) >= len(links):
        return
    kept = {link["address"] for link in whole}
    damaged = {found["address"]: found for found in _BROKEN_LINK.finditer(segment.target)}
    for link in (link for link in links if link["address"] not in kept):
        spans, mended = (Span(*link.span()),), f"]({link['address']})"
        message = f"The Markdown link is broken or missing; write it as [text{mended}, with no space between the parts."
        if (found := damaged.get(link["address"])) and found[0] != mended:
            is_certain = found[0][0] == "]" and found[0][-1] in ")）"
            yield Finding(
                "markup-link", Severity.ERROR, message, (Span(*found.span()),), spans, mended if is_certain else None
            )
        else:
            yield Finding("markup-link", Severity.ERROR, message, (), spans)


def _broken_entities(segment: Segment) -> Iterator[Finding]:
    for name in list(dict.fromkeys(_ENTITY.findall(segment.source)))[:_MOST_FINDINGS]:
        pattern = rf"&\s+{name}\s*;|&{name}(?:\s+;|；|(?![;A-Za-z0-9]))"
        if (found := re.search(pattern, segment.target)) and not re.search(pattern, segment.source):
            message = f"The entity {found[0]} is broken; write &{name};."
            yield Finding("markup-entity", Severity.ERROR, message, (Span(*found.span()),), (), f"&{name};")


def _open_fences(segment: Segment) -> Iterator[Finding]:
    for fence in _FENCES:
        pairs, rest = divmod(segment.source.count(fence), 2)
        # Old programs quote `like this'.
        is_quote = fence == "`" and re.search("`[^`]*['’´]", segment.source)
        if pairs and not rest and not is_quote and segment.target.count(fence) % 2:
            start = segment.target.rindex(fence)
            message = f"One {fence} has no partner; open and close each as the source does."
            yield Finding("markup-unbalanced", Severity.WARNING, message, (Span(start, start + len(fence)),))
