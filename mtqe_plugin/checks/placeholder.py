"""Placeholders that a translation loses, invents or breaks."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from mtqe_plugin.checks.arguments import Arguments, Key, Placeholder, dialect_of, read_arguments
from mtqe_plugin.checks.icu import broken_choices
from mtqe_plugin.data import Finding, Plural, Segment, Severity, Span
from mtqe_plugin.text.placeholders import XLIFF_CODE, Dialect
from mtqe_plugin.text.prose import is_blank

_SPECIAL = re.compile("[%{}<$]")
_BEFORE_A_NOUN = re.compile(r"(?:</\w+>)*[\s-]*\w")
_NAME_OF_A_COUNT = re.compile(r"count|num|total|\bn\b|^%\w$", re.IGNORECASE)
_MOST_FINDINGS = 10

_Placeholders = dict[Key, list[Placeholder]]


class PlaceholderCheck:
    def check(self, segment: Segment) -> list[Finding]:
        plural_source = segment.plural.plural if segment.plural else ""
        if not _SPECIAL.search(segment.source + segment.target + plural_source) or is_blank(segment.target):
            return []
        dialect = dialect_of(segment.source, segment.flags)
        source, target = read_arguments(segment.source, dialect), read_arguments(segment.target, dialect)
        # One cause often has several effects, so the first kind of fault found stands alone.
        kinds = (
            broken_choices(segment, source.choices, target.choices),
            _wrong_arguments(segment, source, target, dialect),
            _malformed(segment, source, target, dialect),
        )
        return next(filter(None, (list(islice(faults, _MOST_FINDINGS)) for faults in kinds)), [])


def _wrong_arguments(segment: Segment, source: Arguments, target: Arguments, dialect: Dialect) -> Iterator[Finding]:
    # The program passes the same arguments to every plural form.
    required = read_arguments(segment.plural.plural, dialect).shown if segment.plural else source.shown
    offered = source.selecting | source.shown | required
    families = {family for family, _ in offered}
    missing = [found[0] for key, found in required.items() if key not in target.shown]
    extra = [
        found[0]
        for key, found in (target.selecting | target.shown).items()
        if key not in offered and (key[0] in families or found[0].syntax.unmistakable)
    ]
    if missing and not extra and segment.plural and _may_leave_out(missing, required, segment.plural, dialect):
        missing = []
    if len(missing) == len(extra) == 1 and missing[0].is_named:
        yield _renamed(missing[0], extra[0], segment.source)
        return
    for old in _really_gone(missing, required, target.shown):
        spans = _in_source(old, segment.source)
        advice = "put it back, exactly as the source writes it"
        if not spans:
            advice = "this form also stands for numbers other than 1, so add it as the source's plural has it"
        yield Finding(
            "placeholder-missing", Severity.ERROR, f"The placeholder {old.text} is missing; {advice}.", (), spans
        )
    for new in _really_gone(extra, target.shown, offered):
        message = f"The source has no argument for the placeholder {new.text}; remove it."
        yield Finding("placeholder-extra", Severity.ERROR, message, (new.span,))
    if not missing and not extra:
        yield from islice(_changed_types(offered, target.shown), 1)


def _may_leave_out(missing: list[Placeholder], required: _Placeholders, plural: Plural, dialect: Dialect) -> bool:
    if plural.only_for is None or not (dialect.may_skip_unnamed or all(gone.is_named for gone in missing)):
        return False
    if plural.only_for == (0,):  # "Nothing was deleted."
        return True
    gone = missing[0]
    integers = [found[0] for found in required.values() if found[0].type.endswith("d")]
    looks_like_the_count = _NAME_OF_A_COUNT.search(gone.text) or _BEFORE_A_NOUN.match(plural.plural, gone.span.end)
    is_the_count = gone in integers if integers else bool(looks_like_the_count)
    return len(missing) == 1 and (is_the_count or gone.text not in plural.singular)


def _really_gone(gone: list[Placeholder], ours: _Placeholders, theirs: _Placeholders) -> list[Placeholder]:
    """By position, losing any unnamed placeholder loses the last. Their types tell which one it was."""
    if not gone or any(found[0].is_named for side in (ours, theirs) for found in side.values()):
        return gone
    left = Counter(found[0].type for found in theirs.values())
    unmatched = []
    for placeholder, *_ in ours.values():
        left[placeholder.type] -= 1
        unmatched += [placeholder] if left[placeholder.type] < 0 else []
    return unmatched if len(unmatched) == len(gone) else gone


def _in_source(placeholder: Placeholder, source: str) -> tuple[Span, ...]:
    """It may have been read from the other plural form of the source."""
    start = placeholder.span.start if placeholder.span.of(source) == placeholder.text else source.find(placeholder.text)
    return (Span(start, start + len(placeholder.text)),) if start >= 0 else ()


def _renamed(old: Placeholder, new: Placeholder, source: str) -> Finding:
    message = f"The placeholder {new.text} is {old.text} in the source; write it as the source does."
    # An XLIFF tag's text is only its outline, and a choice's head is only a part of the choice.
    is_whole = old.syntax is not XLIFF_CODE and old.text != "#" and len(new.text) == new.span.end - new.span.start
    replacement = old.text if is_whole else None
    return Finding("placeholder-changed", Severity.ERROR, message, (new.span,), _in_source(old, source), replacement)


def _changed_types(offered: _Placeholders, shown: _Placeholders) -> Iterator[Finding]:
    for key, found in shown.items():
        types = {old.type for old in offered.get(key, ())}
        for new in found if types else ():
            # Python shows any value through "%(name)s".
            if new.type not in types and (new.syntax.family, new.type) != ("named-printf", "s"):
                advice = "write it as the source does" if new.is_named else "keep the source's types and order"
                message = f"The placeholder {new.text} takes the argument of {offered[key][0].text}; {advice}."
                yield Finding("placeholder-changed", Severity.ERROR, message, (new.span,))


def _malformed(segment: Segment, source: Arguments, target: Arguments, dialect: Dialect) -> Iterator[Finding]:
    if target.strays and not source.strays:
        stray = target.strays[0].of(segment.target)
        message = f"This '{stray}' starts or ends no placeholder; remove it, or write '{stray * 2}' to show it."
        yield Finding("placeholder-malformed", Severity.ERROR, message, (target.strays[0],))
    elif not dialect.mixes_numbering and (unnumbered := _mixed_in(target)) and not _mixed_in(source):
        message = f"The placeholder {unnumbered.text} has no number, but others do; number all or none."
        yield Finding("placeholder-malformed", Severity.ERROR, message, (unnumbered.span,))


def _mixed_in(arguments: Arguments) -> Placeholder | None:
    """An unnumbered placeholder among numbered ones."""
    positional = [each for (_, name), found in arguments.shown.items() if name.isdigit() for each in found]
    unnumbered = [placeholder for placeholder in positional if not placeholder.is_named]
    return unnumbered[0] if 0 < len(unnumbered) < len(positional) else None
