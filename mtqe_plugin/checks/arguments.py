"""The arguments that a string takes through its placeholders."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

from mtqe_plugin.data import Span
from mtqe_plugin.text.choices import Choice, blank_icu_syntax, icu_choices
from mtqe_plugin.text.placeholders import SAME_TYPE, SYNTAXES, Syntax

Key = tuple[str, str]  # the syntax, and the argument's name or position

_SPECIAL = re.compile("[%{}<]")


@dataclass(frozen=True)
class Placeholder:
    syntax: Syntax
    text: str
    span: Span
    type: str
    is_named: bool


@dataclass
class Arguments:
    placeholders: dict[Key, list[Placeholder]] = field(default_factory=dict)
    strays: list[Span] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)


@lru_cache(maxsize=256)
def _patterns(flags: frozenset[str]) -> tuple[re.Pattern[str], dict[str, Syntax]]:
    """One pattern for the syntaxes that the flags allow, and the syntax of each of its groups."""
    says_format = any(flag.endswith("-format") and not flag.startswith("no-") for flag in flags)
    escapes, alternatives, strays, syntaxes = [], [], [], {}
    for number, syntax in enumerate(SYNTAXES):
        declared = not flags.isdisjoint(syntax.flags)
        denied = any(f"no-{flag}" in flags for flag in syntax.flags)
        # Under one declared syntax, others that use its characters would only misread it.
        shadowed = says_format and (syntax.pattern[0] == "%" or (syntax.name == "mustache" and flags & _BRACE_ESCAPES))
        if not declared and (denied or shadowed):
            continue
        pattern = syntax.pattern if declared else syntax.prose_pattern or syntax.pattern
        alternatives.append(f"(?P<s{number}>{pattern.replace('(?P<', f'(?P<s{number}_')})")
        syntaxes[f"s{number}"] = syntax
        breaks = not flags.isdisjoint(syntax.stray_flags)
        escapes += [syntax.escape] if syntax.escape and (breaks or syntax.escape == "%%") else []
        strays += [syntax.stray] if breaks else []
    stray = [f"(?P<stray>{'|'.join(strays)})"] if strays else []
    return re.compile(f"(?=[%{{}}<$])(?:{'|'.join([*escapes, *alternatives, *stray])})"), syntaxes


_BRACE = next(syntax for syntax in SYNTAXES if syntax.name == "brace")
_BRACE_ESCAPES = frozenset(_BRACE.stray_flags)


def read_arguments(text: str, flags: frozenset[str]) -> Arguments:
    if not _SPECIAL.search(text):
        return Arguments()
    arguments = Arguments(choices=icu_choices(text))
    for choice in arguments.choices:
        head = Span(choice.span.start, text.index(",", choice.span.start))
        placeholder = Placeholder(_BRACE, f"{{{choice.argument}}}", head, "", is_named=True)
        arguments.placeholders.setdefault((_BRACE.name, choice.argument), []).append(placeholder)
    pattern, syntaxes = _patterns(flags)
    unnamed: Counter[str] = Counter()
    for match in pattern.finditer(blank_icu_syntax(text, arguments.choices) if arguments.choices else text):
        if match.lastgroup == "stray":
            arguments.strays.append(Span(*match.span()))
        elif group := match.lastgroup:
            syntax = syntaxes[group]
            name = given = match[f"{group}_name"]
            if not given:
                name = str(syntax.first_position + unnamed[group])
                unnamed[group] += 1
            letter = match.groupdict().get(f"{group}_type") or ""
            kind = next((letters for letters in SAME_TYPE if letter and letter in letters), letter)
            placeholder = Placeholder(syntax, match[0], Span(*match.span()), kind, bool(given))
            arguments.placeholders.setdefault((syntax.name, name), []).append(placeholder)
    return arguments
