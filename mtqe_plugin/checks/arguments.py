"""The arguments that a string takes through its placeholders."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

import regex

from mtqe_plugin.data import Span
from mtqe_plugin.text.choices import Choice, blank_icu_syntax, icu_choices
from mtqe_plugin.text.placeholders import BRACE, DATE_FORMAT, DIALECTS, SAME_TYPE, UNDECLARED, Dialect, Syntax

Key = tuple[str, str]  # the syntax's family, and the argument's name or position

_DATE_FORMAT = regex.compile(DATE_FORMAT)


@dataclass(frozen=True)
class Placeholder:
    syntax: Syntax
    text: str
    span: Span
    type: str = ""
    is_named: bool = True


@dataclass
class Arguments:
    shown: dict[Key, list[Placeholder]] = field(default_factory=dict)
    selecting: dict[Key, list[Placeholder]] = field(default_factory=dict)  # they choose an ICU branch
    strays: list[Span] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)


def dialect_of(source: str, flags: frozenset[str]) -> Dialect:
    return _dialect(flags, is_date="%" in source and "%s" not in source and bool(_DATE_FORMAT.search(source)))


@lru_cache(maxsize=256)
def _dialect(flags: frozenset[str], *, is_date: bool) -> Dialect:
    if is_date:
        return _dialect(frozenset({"no-c-format"}), is_date=False)
    if declared := [dialect for flag, dialect in DIALECTS.items() if flag in flags]:
        return Dialect(
            tuple(replace(syntax, unmistakable=True) for dialect in declared for syntax in dialect.syntaxes),
            escape="|".join(dialect.escape for dialect in declared if dialect.escape),
            stray="|".join(dialect.stray for dialect in declared if dialect.stray),
            mixes_numbering=all(dialect.mixes_numbering for dialect in declared),
            may_skip_unnamed=all(dialect.may_skip_unnamed for dialect in declared),
        )
    denied = {syntax.family for flag in DIALECTS if f"no-{flag}" in flags for syntax in DIALECTS[flag].syntaxes}
    return replace(UNDECLARED, syntaxes=tuple(syntax for syntax in UNDECLARED.syntaxes if syntax.family not in denied))


@lru_cache(maxsize=256)
def _pattern(dialect: Dialect) -> regex.Pattern[str]:
    """A match fills the group `stray`, or `_n` for the nth syntax. An escape fills neither."""
    syntaxes = [f"(?P<_{number}>{syntax.pattern})" for number, syntax in enumerate(dialect.syntaxes)]
    alternatives = [dialect.escape, *syntaxes, dialect.stray and f"(?P<stray>{dialect.stray})"]
    return regex.compile(f"(?=[%{{}}<$])(?:{'|'.join(filter(None, alternatives))})")


def read_arguments(text: str, dialect: Dialect) -> Arguments:
    arguments = Arguments(choices=icu_choices(text))
    for choice in arguments.choices:
        key = BRACE.family, choice.argument
        head = Span(choice.span.start, text.index(",", choice.span.start))
        arguments.selecting.setdefault(key, []).append(Placeholder(BRACE, f"{{{choice.argument}}}", head))
        # Only the branch for all other numbers has to show the number.
        if choice.kind != "select" and (number := text.find("#", *choice.branch("other"))) >= 0:
            arguments.shown.setdefault(key, []).append(Placeholder(BRACE, "#", Span(number, number + 1)))
    unnamed: Counter[str] = Counter()
    for match in _pattern(dialect).finditer(blank_icu_syntax(text, arguments.choices) if arguments.choices else text):
        groups = match.capturesdict()
        if groups.get("stray"):
            arguments.strays.append(Span(*match.span()))
        elif syntax := next((syntax for n, syntax in enumerate(dialect.syntaxes) if groups[f"_{n}"]), None):
            for name, kind in _taken(groups):
                key = syntax.family, name or str(syntax.first_position + unnamed[syntax.family])
                unnamed[syntax.family] += not name
                placeholder = Placeholder(syntax, match[0], Span(*match.span()), kind, is_named=bool(name))
                arguments.shown.setdefault(key, []).append(placeholder)
    return arguments


def _taken(groups: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    """The name, if any, and the type of each argument that one placeholder takes."""
    for star in groups.get("star", ()):
        yield star.rstrip("$"), "d"
    yield "".join(groups.get("name", ())), "".join(groups.get("type", ())).translate(SAME_TYPE)
