"""Placeholders that a translation loses, invents or breaks."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from mtqe_plugin.checks.arguments import Arguments, Key, Placeholder, dialect_of, read_arguments
from mtqe_plugin.checks.icu import broken_choices
from mtqe_plugin.checks.memories import softened
from mtqe_plugin.data import Finding, Plural, Segment, Severity, Span
from mtqe_plugin.text.cldr import FEW_NUMBERS, plural_numbers
from mtqe_plugin.text.number_words import says
from mtqe_plugin.text.placeholders import Dialect
from mtqe_plugin.text.prose import is_blank
from mtqe_plugin.text.tags import codes_of_the_unit

_SPECIAL = re.compile("[%{}<$]")
# Where these are all the same in two strings, so are their placeholders, in any dialect.
_CODE = re.compile(r"(%\(\w+\)[sdr]|%[sdr](?![A-Za-z%])|\{\w*\}|</?(?!ph|x)[a-z]\w*[ >])|[%{}<$]")
_BEFORE_A_NOUN = re.compile(r"(?:</\w+>)*[\s-]*\w")
_NAME_OF_A_COUNT = re.compile(r"count|num|total|\bn\b|^%\w$", re.IGNORECASE)
_RAILS_ALWAYS_PASSES = {("ruby", "attribute"), ("ruby", "model")}
_MOST_FINDINGS = 10

_Placeholders = dict[Key, list[Placeholder]]


class PlaceholderCheck:
    def check(self, segment: Segment) -> list[Finding]:
        plural_source = segment.plural.plural if segment.plural else ""
        if not _SPECIAL.search(segment.source + segment.target + plural_source) or is_blank(segment.target):
            return []
        if not segment.plural and _plainly_same(segment.source, segment.target):
            return []
        dialect = dialect_of(segment.source, segment.flags)
        source, target = read_arguments(segment.source, dialect), read_arguments(segment.target, dialect)
        # One cause often has several effects, so the first kind of fault found stands alone.
        kinds = (
            _apostrophe(source, target),
            broken_choices(segment, source.choices, target.choices),
            (softened(finding, segment) for finding in _wrong_arguments(segment, source, target, dialect)),
            _malformed(segment, source, target, dialect),
            _lost_in_a_branch(source, target),
        )
        return next(filter(None, (list(islice(faults, _MOST_FINDINGS)) for faults in kinds)), [])


def _plainly_same(source: str, target: str) -> bool:
    """The usual case, decided without reading either string's grammar."""
    codes = _CODE.findall(source)
    return codes == _CODE.findall(target) and all(codes) and not ("'" in target and "{" in target)


def _apostrophe(source: Arguments, target: Arguments) -> Iterator[Finding]:
    if target.quotes and not source.quotes:
        message = "In this kind of message an apostrophe vanishes, and hides the placeholders after it; write it twice."
        start = target.quotes[0].start
        yield Finding("placeholder-malformed", Severity.ERROR, message, (Span(start, start + 1),), (), "''")


def _wrong_arguments(segment: Segment, source: Arguments, target: Arguments, dialect: Dialect) -> Iterator[Finding]:
    # The program passes the same arguments to every plural form.
    required = read_arguments(segment.plural.plural, dialect).shown if segment.plural else source.shown
    offered = source.selecting | source.shown | required
    families = {family for family, _ in offered}
    free = {("xliff", code) for code in codes_of_the_unit(segment.flags)}
    free |= _RAILS_ALWAYS_PASSES if "rails-format" in segment.flags else set()
    missing = [found[0] for key, found in required.items() if key not in target.shown and key not in free]
    extra = [
        found[0]
        for key, found in (target.selecting | target.shown).items()
        if key not in offered and key not in free and (key[0] in families or found[0].syntax.unmistakable)
    ]
    if (
        missing
        and not extra
        and (_may_leave_out(missing, required, target, segment, dialect) or _says_one(missing, segment))
    ):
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
        yield from islice(_changed_types(offered, target.shown, segment), 1)


def _only_for(plural: Plural, language: str | None) -> tuple[int, ...] | None:
    if plural.only_for is not None or not plural.category:
        return plural.only_for
    categories = plural_numbers(language)
    if not categories:
        return None if plural.category == "other" else ()
    # "other" also serves for fractions, and for any form that is missing.
    numbers = categories.get(plural.category, ())
    return numbers if len(numbers) <= FEW_NUMBERS and plural.category != "other" else None


def _says_one(missing: list[Placeholder], segment: Segment) -> bool:
    """A message that the program picks for the number 1: "in %minutes% minute", "in einer Minute"."""
    noun = re.match(r" ([a-z]+[a-rt-z])\b", segment.source[missing[0].span.end :])
    if (
        len(missing) > 1
        or not noun
        or segment.plural
        or (missing[0].syntax.unmistakable and "{{" not in missing[0].text)
    ):
        return False
    is_a_count = f"{noun[1]}s" in missing[0].text or "count" in missing[0].text
    return (
        is_a_count
        and not re.search(r"s\b", segment.source[missing[0].span.end :][:20])
        and says(segment.target, segment.target_lang, Decimal(1), loosely=True)
    )


def _may_leave_out(
    missing: list[Placeholder], required: _Placeholders, target: Arguments, segment: Segment, dialect: Dialect
) -> bool:
    if not (plural := segment.plural) or (only_for := _only_for(plural, segment.target_lang)) is None:
        return False
    if not (dialect.may_skip_unnamed or all(gone.is_named for gone in missing)):
        return False
    if not dialect.may_skip_positions and {name for _, name in target.shown} != set(
        map(str, range(1, len(target.shown) + 1))
    ):
        return False
    if only_for == (0,):  # "Nothing was deleted."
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
    is_whole = old.syntax.family != "xliff" and old.text != "#" and len(new.text) == new.span.end - new.span.start
    replacement = old.text if is_whole else None
    return Finding("placeholder-changed", Severity.ERROR, message, (new.span,), _in_source(old, source), replacement)


def _changed_types(offered: _Placeholders, shown: _Placeholders, segment: Segment) -> Iterator[Finding]:
    for key, found in shown.items():
        types = {old.type for old in offered.get(key, ())}
        for new in found if types else ():
            # Python and Java show any value through "%s", but msgfmt wants the source's type.
            takes_anything = (
                new.type == "s"
                and new.is_named
                and (new.syntax.family == "named-printf" or "android-format" in segment.flags)
            )
            if new.type not in types and (not takes_anything or "python-format" in segment.flags):
                advice = "write it as the source does" if new.is_named else "keep the source's types and order"
                message = f"The placeholder {new.text} takes the argument of {offered[key][0].text}; {advice}."
                yield Finding("placeholder-changed", Severity.ERROR, message, (new.span,))


def _malformed(segment: Segment, source: Arguments, target: Arguments, dialect: Dialect) -> Iterator[Finding]:
    if target.strays and not source.strays:
        stray = target.strays[0].of(segment.target)
        escape = f", or write {stray * 2} to show it" if re.fullmatch(dialect.escape, stray * 2) else ""
        message = f"This '{stray}' starts or ends no placeholder; remove it{escape}."
        yield Finding("placeholder-malformed", Severity.ERROR, message, (target.strays[0],))
    elif not dialect.mixes_numbering and (unnumbered := _mixed_in(target)) and not _mixed_in(source):
        message = f"The placeholder {unnumbered.text} has no number, but others do; number all or none."
        yield Finding("placeholder-malformed", Severity.ERROR, message, (unnumbered.span,))


def _mixed_in(arguments: Arguments) -> Placeholder | None:
    """An unnumbered placeholder among numbered ones."""
    positional = [each for (_, name), found in arguments.shown.items() if name.isdigit() for each in found]
    unnumbered = [placeholder for placeholder in positional if not placeholder.is_named]
    return unnumbered[0] if 0 < len(unnumbered) < len(positional) else None


def _lost_in_a_branch(source: Arguments, target: Arguments) -> Iterator[Finding]:
    """What every branch of the source's choice shows, each branch of the translation's has to."""
    originals = {choice.argument: choice for choice in source.choices[:_MOST_FINDINGS]}
    for choice in target.choices[:_MOST_FINDINGS]:
        if not (original := originals.get(choice.argument)):
            continue
        for key, found in source.shown.items():
            kept = target.shown.get(key, [])
            if key[1] == choice.argument or not all(_within(found, span) for span in original.branches.values()):
                continue
            if all(choice.span.start <= new.span.start < choice.span.end for new in kept):
                for selector, span in choice.branches.items():
                    if selector not in ("zero", "=0") and not _within(kept, span):
                        message = (
                            f"The placeholder {found[0].text} is missing from the branch '{selector}'; put it back."
                        )
                        yield Finding("placeholder-missing", Severity.ERROR, message, (span,), (found[0].span,))


def _within(placeholders: list[Placeholder], span: Span) -> bool:
    return any(span.start <= placeholder.span.start < span.end for placeholder in placeholders)
