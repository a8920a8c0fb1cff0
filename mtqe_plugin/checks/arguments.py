"""The arguments that a string takes through its placeholders."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

import regex

from mtqe_plugin.data import Span
from mtqe_plugin.text.choices import Choice, all_choices, blank_icu_syntax
from mtqe_plugin.text.placeholders import (
    BRACE,
    DATE_FORMAT,
    DIALECTS,
    LIKELY_DIALECTS,
    MORE_UNDECLARED,
    UNDECLARED,
    Dialect,
    Syntax,
)

Key = tuple[str, str]  # the syntax's family, and the argument's name or position

_DATE_FORMAT = re.compile(DATE_FORMAT)
_ABOUT_BRACES = re.compile(r"\{ (?:and|or) \}")
_CHOICE_HEAD = re.compile(r".*?(?=,|->)", re.DOTALL)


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
    quotes: list[Span] = field(default_factory=list)  # between apostrophes, so not read
    choices: list[Choice] = field(default_factory=list)


def dialect_of(source: str, flags: frozenset[str]) -> Dialect:
    if "%" in source and "%s" not in source and _DATE_FORMAT.search(source):
        return _dialect(frozenset({"no-c-format"}))
    if _ABOUT_BRACES.search(source) and not flags:
        return _dialect(frozenset({"no-python-brace-format"}))
    for flag in flags & LIKELY_DIALECTS.keys():
        # "50% off" and "it's {0}" show that the program does not format the string in this way.
        arguments = read_arguments(source, likely := _certain(LIKELY_DIALECTS[flag]))
        if arguments.shown and not arguments.strays and not arguments.quotes and f"no-{flag}" not in flags:
            return likely
    return _dialect(flags)


@lru_cache(maxsize=256)
def _dialect(flags: frozenset[str]) -> Dialect:
    if declared := [dialect for flag, dialect in DIALECTS.items() if flag in flags]:
        return _certain(*declared)
    denied = {syntax.family for flag in DIALECTS if f"no-{flag}" in flags for syntax in DIALECTS[flag].syntaxes}
    syntaxes = UNDECLARED.syntaxes + MORE_UNDECLARED
    return replace(UNDECLARED, syntaxes=tuple(syntax for syntax in syntaxes if syntax.family not in denied - {"xliff"}))


@lru_cache(maxsize=256)
def _certain(*declared: Dialect) -> Dialect:
    return Dialect(
        tuple(replace(syntax, unmistakable=True) for dialect in declared for syntax in dialect.syntaxes),
        escape="|".join(dialect.escape for dialect in declared if dialect.escape),
        stray="|".join(dialect.stray for dialect in declared if dialect.stray),
        mixes_numbering=all(dialect.mixes_numbering for dialect in declared),
        may_skip_unnamed=all(dialect.may_skip_unnamed for dialect in declared),
        may_skip_positions=all(dialect.may_skip_positions for dialect in declared),
        quoting="|".join(dialect.quoting for dialect in declared if dialect.quoting),
    )


@lru_cache(maxsize=256)
def _pattern(dialect: Dialect) -> regex.Pattern[str]:
    """A match fills the group `stray`, `quote`, or `_n` for the nth syntax. An escape fills none."""
    syntaxes = [f"(?P<_{number}>{syntax.pattern})" for number, syntax in enumerate(dialect.syntaxes)]
    stray, quote = dialect.stray and f"(?P<stray>{dialect.stray})", dialect.quoting and f"(?P<quote>{dialect.quoting})"
    return regex.compile(f"(?=[%{{}}<$'])(?:{'|'.join(filter(None, [dialect.escape, quote, *syntaxes, stray]))})")


def read_arguments(text: str, dialect: Dialect) -> Arguments:
    arguments = Arguments(choices=all_choices(text))
    for choice in arguments.choices:
        head = _CHOICE_HEAD.match(text, choice.span.start)
        span = Span(choice.span.start, head.end() if head else choice.span.end)
        family = "fluent" if choice.is_fluent else BRACE.family
        if choice.is_fluent and "$" not in span.of(text):
            continue  # It selects by a term's attribute, which is the translator's own.
        key, name = (family, choice.argument), f"{{{'$' * (choice.is_fluent)}{choice.argument}}}"
        arguments.selecting.setdefault(key, []).append(
            Placeholder(replace(BRACE, unmistakable=choice.is_fluent), name, span)
        )
        # Only the branch for all other numbers has to show the number.
        if (
            choice.kind != "select"
            and not choice.is_fluent
            and (number := text.find("#", *choice.branch("other"))) >= 0
        ):
            arguments.shown.setdefault(key, []).append(Placeholder(BRACE, "#", Span(number, number + 1)))
    unnamed: Counter[str] = Counter()
    numbers = [f"_{number}" for number in range(len(dialect.syntaxes))]
    for match in _pattern(dialect).finditer(blank_icu_syntax(text, arguments.choices) if arguments.choices else text):
        groups = match.capturesdict()
        group = next((name for name in ("stray", "quote", *numbers) if groups.get(name)), "")
        if group == "stray":
            arguments.strays.append(Span(*match.span()))
        elif group == "quote" and match[0] != "''":
            arguments.quotes.append(Span(*match.span()))
        elif group.startswith("_") and match[0] != "{...}":
            syntax = dialect.syntaxes[int(group[1:])]
            for name, kind in _taken(groups, syntax):
                key = syntax.family, name or str(syntax.first_position + unnamed[syntax.family])
                unnamed[syntax.family] += not name
                placeholder = Placeholder(syntax, match[0], Span(*match.span()), kind, is_named=bool(name))
                arguments.shown.setdefault(key, []).append(placeholder)
    return arguments


def _taken(groups: dict[str, list[str]], syntax: Syntax) -> Iterator[tuple[str, str]]:
    """The name, if any, and the type of each argument that one placeholder takes."""
    for star in groups.get("star", ()):
        yield star.rstrip("$"), "d"
    kind = "".join(groups.get("type", ()))
    yield "".join(groups.get("name", ())), kind if kind.startswith("<") else kind.translate(_table(syntax.same_types))


@lru_cache(maxsize=16)
def _table(same_types: str) -> dict[int, str]:
    return {ord(letter): group[-1] for group in same_types.split() for letter in group[:-2]}
