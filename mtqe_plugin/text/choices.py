"""Strings that hold several wordings: ICU's plural and select, Fluent's variants, and Symfony's `one|many`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from mtqe_plugin.data import Span

_ICU_TOKEN = re.compile(r"\{\s*(?P<argument>\w+)\s*,\s*(?P<kind>\w+)\s*,(?:\s*offset:\s*\d+)?|[{}]")
_SIMPLE_KINDS = ("number", "date", "time", "duration", "spellout", "ordinal", "choice")
_FLUENT_TOKEN = re.compile(
    r"\{\s*(?:[A-Z]+\(\s*)?\$?(?P<argument>[\w.-]+)[^{}]{0,200}?->|\n[ \t]*\*?\[\s*(?P<selector>[\w.-]+)\s*\]|[{}]"
)
_PLURAL_SELECTORS = {"zero", "one", "two", "few", "many"}
_PIPE = re.compile(r"(?<=[^\s|])\|(?=[^\s|])")
_SAMPLE_LENGTH = 200


@dataclass
class Choice:
    """`{argument, kind, selector {branch} ...}`"""

    argument: str
    kind: str
    span: Span
    branches: dict[str, Span] = field(default_factory=dict)
    is_fluent: bool = False

    def branch(self, selector: str) -> Span:
        return self.branches.get(selector) or self.branches.get("other") or list(self.branches.values())[-1]


def icu_choices(text: str) -> list[Choice]:
    """The complete choices, outermost first."""
    if "{" not in text:
        return []
    choices = []
    # For each open brace: the choice that it opens or its selector, and where its content starts.
    open_braces: list[tuple[Choice | str, int]] = []
    previous_end = 0
    for token in _ICU_TOKEN.finditer(text):
        in_choice = bool(open_braces) and isinstance(open_braces[-1][0], Choice)
        if token["kind"] and token["kind"] not in _SIMPLE_KINDS and not in_choice:
            open_braces.append((Choice(token["argument"], token["kind"], Span(*token.span())), token.end()))
        elif token[0] != "}":
            open_braces.append((text[previous_end : token.start()].strip(), token.start() + 1))
        elif open_braces:
            opened, start = open_braces.pop()
            if isinstance(opened, Choice):
                opened.span = Span(opened.span.start, token.end())
                choices += [opened] if opened.branches else []
            elif open_braces and isinstance(parent := open_braces[-1][0], Choice):
                parent.branches[opened] = Span(start, token.start())
        previous_end = token.end()
    return sorted(choices, key=lambda choice: choice.span)


def fluent_choices(text: str) -> list[Choice]:
    """Fluent's `{ $argument -> [selector] variant ... }`, with a selector `1` read as ICU's `=1`."""
    choices = []
    open_braces: list[Choice | None] = []
    for token in _FLUENT_TOKEN.finditer(text):
        if token[0][0] == "{":
            is_ordinal = "ordinal" in token[0]
            kind = "selectordinal" if is_ordinal else "select"
            open_braces.append(
                Choice(token["argument"], kind, Span(*token.span()), is_fluent=True) if token["argument"] else None
            )
            continue
        choice = open_braces[-1] if open_braces else None
        if choice and choice.branches:
            last = next(reversed(choice.branches))
            choice.branches[last] = Span(choice.branches[last].start, token.start())
        if choice and (selector := token["selector"]):
            choice.branches[f"={selector}" if selector.isdigit() else selector] = Span(token.end(), token.end())
        elif token[0] == "}" and open_braces and open_braces.pop() and choice and choice.branches:
            if choice.kind == "select" and any(key in _PLURAL_SELECTORS or key[0] == "=" for key in choice.branches):
                choice.kind = "plural"
            choice.span = Span(choice.span.start, token.end())
            choices.append(choice)
    return sorted(choices, key=lambda choice: choice.span)


def all_choices(text: str) -> list[Choice]:
    if text.count("{") < 2 and "->" not in text:
        return []
    return ("->" in text and fluent_choices(text)) or icu_choices(text)


def blank_icu_syntax(text: str, choices: list[Choice], blank: str = " ") -> str:
    """The text at the same offsets, with blanks for all of each choice but its branches."""
    characters = list(text)
    for choice in choices:
        edges = [
            choice.span.start,
            *(edge for span in sorted(choice.branches.values()) for edge in span),
            choice.span.end,
        ]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            characters[start:end] = blank * (end - start)
    return "".join(characters)


def wordings(source: str, target: str) -> Iterator[tuple[list[Span], list[Span]]]:
    """For each wording of the target: the parts of the source and of the target that make it."""
    if source_choices := icu_choices(source):
        target_choices = icu_choices(target)
        selectors = {selector: None for choice in target_choices for selector in choice.branches} or {"other": None}
        for selector in selectors:
            yield _chosen(source, source_choices, selector), _chosen(target, target_choices, selector)
    elif sources := _plural_forms(source):
        targets = _forms(target)
        for index, form in enumerate(targets):
            yield [sources[-1 if index or len(targets) == 1 else 0]], [form]
    else:
        yield [Span(0, len(source))], [Span(0, len(target))]


def _plural_forms(source: str) -> list[Span]:
    """Pipes separate plural forms only where the forms say nearly the same."""
    if "|" not in source or len(forms := _forms(source)) < 2:
        return []
    first, last = (span.of(source)[:_SAMPLE_LENGTH] for span in (forms[0], forms[-1]))
    return forms if SequenceMatcher(None, first, last, autojunk=False).ratio() > 0.6 else []


def _forms(text: str) -> list[Span]:
    pipes = [match.start() for match in _PIPE.finditer(text)]
    return [Span(start + 1, end) for start, end in zip([-1, *pipes], [*pipes, len(text)], strict=True)]


def _chosen(text: str, choices: list[Choice], selector: str) -> list[Span]:
    skipped = []
    for choice in choices:
        branch = choice.branch(selector)
        skipped += [Span(choice.span.start, branch.start), Span(branch.end, choice.span.end)]
    parts, done = [], 0
    for start, end in [*sorted(skipped), Span(len(text), len(text))]:
        if start > done:
            parts.append(Span(done, start))
        done = max(done, end)
    return parts
