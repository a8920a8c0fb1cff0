"""Placeholders that a translation loses, invents or breaks."""

from collections.abc import Iterator

from mtqe_plugin.checks.arguments import Arguments, Key, Placeholder, read_arguments
from mtqe_plugin.data import Finding, Segment, Severity, Span
from mtqe_plugin.text.placeholders import DATE_FORMAT
from mtqe_plugin.text.prose import is_blank

_NO_PERCENT_SYNTAX = frozenset({"no-c-format", "no-python-format"})
_ICU_KINDS = ("plural", "select", "selectordinal")


class PlaceholderCheck:
    def check(self, segment: Segment) -> Iterator[Finding]:
        if is_blank(segment.target):
            return
        flags = segment.flags
        if "%" in segment.source and DATE_FORMAT.search(segment.source):
            flags = _NO_PERCENT_SYNTAX
        source, target = read_arguments(segment.source, flags), read_arguments(segment.target, flags)
        # The program passes the same arguments to every plural form.
        required = read_arguments(segment.plural.plural, flags).placeholders if segment.plural else source.placeholders
        offered = required | source.placeholders
        if source.choices and (malformed := list(_malformed_choices(source, target))):
            yield from malformed
            return

        in_use = {syntax for syntax, _ in offered}
        missing = [found[0] for key, found in required.items() if key not in target.placeholders]
        extra = [
            found[0]
            for key, found in target.placeholders.items()
            if key not in offered
            and (key[0] in in_use or found[0].syntax.unmistakable or flags.intersection(found[0].syntax.flags))
        ]
        if segment.plural and segment.plural.only_for is not None and not extra:
            says_nothing_happened = segment.plural.only_for == (0,)
            if says_nothing_happened or (len(missing) == 1 and _may_be_the_number(missing[0], required, source)):
                missing = []
        faults = [*_differences(missing, extra, segment.source), *_changed_types(offered, target)]
        yield from faults
        if not faults and not source.strays:
            for span in target.strays[:1]:
                stray = span.of(segment.target)
                message = f"This '{stray}' starts or ends no placeholder; remove it, or write '{stray * 2}' to show it."
                yield Finding("placeholder-malformed", Severity.ERROR, message, (span,))


def _may_be_the_number(missing: Placeholder, required: dict[Key, list[Placeholder]], source: Arguments) -> bool:
    """Among several arguments, a text is the count only if no argument is an integer."""
    integers = [found[0] for found in required.values() if "d" in found[0].type]
    left_out_by_source = any(found[0] == missing and key not in source.placeholders for key, found in required.items())
    return missing in integers or not integers or left_out_by_source


def _differences(missing: list[Placeholder], extra: list[Placeholder], source: str) -> Iterator[Finding]:
    def source_spans(placeholder: Placeholder) -> tuple[Span, ...]:
        start = (
            placeholder.span.start if placeholder.span.of(source) == placeholder.text else source.find(placeholder.text)
        )
        return (Span(start, start + len(placeholder.text)),) if start >= 0 else ()

    if len(missing) == len(extra) == 1 and missing[0].is_named:
        (old,), (new,) = missing, extra
        message = f"The placeholder {new.text} is {old.text} in the source; write it as the source does."
        yield Finding("placeholder-changed", Severity.ERROR, message, (new.span,), source_spans(old), old.text)
        return
    for old in missing:
        message = f"The placeholder {old.text} is missing; put it back, exactly as the source writes it."
        yield Finding("placeholder-missing", Severity.ERROR, message, (), source_spans(old))
    for new in extra:
        message = f"The source has no argument for the placeholder {new.text}; remove it."
        yield Finding("placeholder-extra", Severity.ERROR, message, (new.span,))


def _changed_types(offered: dict[Key, list[Placeholder]], target: Arguments) -> Iterator[Finding]:
    for key, found in target.placeholders.items():
        for new in found if key in offered else ():
            # Python shows any value through "%(name)s".
            is_harmless = new.syntax.name == "named-printf" and "s" in new.type
            if all(new.type != old.type for old in offered[key]) and not is_harmless:
                advice = "write it as the source does" if new.is_named else "keep the source's types and order"
                message = f"The placeholder {new.text} takes the argument of {offered[key][0].text}; {advice}."
                yield Finding("placeholder-changed", Severity.ERROR, message, (new.span,))
                return


def _malformed_choices(source: Arguments, target: Arguments) -> Iterator[Finding]:
    if not all("other" in choice.branches and choice.kind in _ICU_KINDS for choice in source.choices):
        return
    for choice in target.choices:
        if choice.kind not in _ICU_KINDS or "other" not in choice.branches:
            message = "This choice needs its keywords in English, and a branch named 'other'."
            yield Finding("placeholder-malformed", Severity.ERROR, message, (choice.span,))
