"""Plural forms that the language needs, by CLDR."""

import re
from collections.abc import Collection, Iterator

from mtqe_plugin.data import Finding, Segment, Severity, Span
from mtqe_plugin.languages import base_language
from mtqe_plugin.text.choices import Choice, all_choices
from mtqe_plugin.text.cldr import CATEGORIES, FEW_NUMBERS, name_of, plural_numbers
from mtqe_plugin.text.masking import masked

# A noun after a number is the same for any number in these, so one form will often do.
_NO_AGREEMENT = frozenset("tr az hu fa ka hy kk ky uz tk ug mn eu bn as ne hi ur pa gu mr si am fil ceb".split())
_OPTIONAL = {"he": ("two",), "lv": ("zero",), "ar": ("zero",), "cy": CATEGORIES, "br": CATEGORIES}


class PluralCheck:
    def check(self, segment: Segment) -> list[Finding]:
        if not (language := segment.target_lang):
            return []
        if (plural := segment.plural) and plural.categories and plural.category == plural.categories[0]:
            # Where a key such as "files_many" is missing, i18next shows another language, not "files_other".
            falls_back = "plural-keys" not in segment.flags
            shows_number = masked(plural.plural) != plural.plural
            return list(_missing(plural.categories, language, (), shows_number=shows_number, falls_back=falls_back))
        if "{" not in segment.target or not (choices := all_choices(segment.target)):
            return []
        originals = {choice.argument: choice for choice in all_choices(segment.source) if choice.kind == "plural"}
        findings: list[Finding] = []
        for choice in choices:
            # Broken keywords are the placeholder rule's finding.
            is_valid = all(key in CATEGORIES or key.startswith("=") for key in choice.branches)
            original = originals.get(choice.argument)
            if choice.kind == "plural" and is_valid and original and len(original.branches) > 1:
                if "other" in choice.branches or choice.is_fluent:
                    shows_number = bool(_number(choice).search(segment.target))
                    findings += _missing(choice.branches, language, (choice.span,), shows_number=shows_number)
                findings += _hidden_numbers(choice, segment.target, language)
        return findings[:5]


def _missing(
    given: Collection[str], language: str, spans: tuple[Span, ...], *, shows_number: bool, falls_back: bool = True
) -> Iterator[Finding]:
    numbers, base = plural_numbers(language), base_language(language)
    exact = {key[1:] for key in given if key.startswith("=")}
    missing = [
        category
        for category, members in numbers.items()
        if category not in given
        # French counts 0 as one, but a branch for exactly 1 is all that its source has too.
        and not exact.issuperset(str(number) for number in members if number or len(members) == 1)
        and (category == "other" or (base not in _NO_AGREEMENT and category not in _OPTIONAL.get(base, ())))
    ]
    if falls_back and not shows_number and "other" in given:  # "These links" suits two as well as five.
        missing = [category for category in missing if category == "one"]
    if falls_back and "other" in given and "other" not in numbers and "many" in missing:
        missing.remove("many")  # Only fractions are "other" here, so that form can serve for "many".
    if missing:
        examples = ", ".join(f"'{name}' (for {_first(numbers[name])})" for name in missing)
        message = f"A plural form that {name_of(language)} needs is missing; add {examples}."
        # A lone "other" may be worded to suit any number.
        severity = Severity.WARNING if set(given).intersection(CATEGORIES) == {"other"} else Severity.ERROR
        yield Finding("plural-missing", severity, message, spans)


def _first(numbers: tuple[int, ...]) -> str:
    return ", ".join(map(str, numbers[:3]))


def _number(choice: Choice) -> re.Pattern[str]:
    return re.compile(rf"#|\{{\s*(?:NUMBER\(\s*)?\$?{re.escape(choice.argument)}\s*(?:[)}}]|,\s*(?:number|\w+:))")


def _hidden_numbers(choice: Choice, target: str, language: str) -> Iterator[Finding]:
    """Russian's "one" also stands for 21, so it cannot say "one file"."""
    number = _number(choice)
    if "other" in choice.branches and number.search(target, *choice.branches["other"]):
        for category, members in plural_numbers(language).items():
            branch = choice.branches.get(category)
            if branch and len(members) > FEW_NUMBERS and not number.search(target, *branch):
                message = f"The form '{category}' stands for {_first(members)} and more; show the number in it."
                yield Finding("plural-number", Severity.ERROR, message, (branch,))
