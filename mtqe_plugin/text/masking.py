"""A string with its code masked, at the same offsets: what the rules for prose read."""

import re
from functools import lru_cache

from mtqe_plugin.text.choices import all_choices, blank_icu_syntax

MASK = "\ufffc"

# Beyond ASCII only Latin letters go on with an address, since other scripts put no space after one.
_IN_ADDRESS = r"""[^\s<>"`\\|\ufffc\u00ab\u00bb\u0250-\U0010ffff]"""
URL = rf"(?:(?:https?|s?ftps?|wss?|file|git|ssh)://|www\.(?=\w)){_IN_ADDRESS}+"
EMAIL = r"(?<![A-Za-z0-9.+_-])[A-Za-z0-9][A-Za-z0-9.+_-]{0,63}@(?:[A-Za-z0-9-]{1,63}\.){1,5}[A-Za-z]{2,20}"

# After these a translator may give an example of their own.
EXAMPLE = re.compile(r"\b(?:e\.?g\b|example:|for example|such as)[^\n]{0,80}\Z", re.I)

_MAY_HOLD_CODE = re.compile(r"[%{<&`$@/\\\]]|--|www\.")
# The look-ahead spares the alternatives at nearly every position.
_CODE = re.compile(
    r"(?=[-<&`:%${\\\[\]]|[hsfwg][a-z]{1,4}[:.])(?:"
    + "|".join(
        (
            r"<(?:code|kbd|tt|samp|pre)>[^<]{0,500}</\w+>",
            r"</?[A-Za-z0-9][\w:-]*(?:\s+[\w:.-]+\s*=[^<>]{0,1000})?\s*/?>",
            r"&#?\w{1,10};",
            r"``[^`]{1,300}``|(?::[a-z:]{1,20}:)?`[^`'\n]{1,300}`",
            r"\]\([^\s()]{1,500}\)",
            rf"{URL}(?<![.,;:!?)\]'])",
            r"(?<=/)(?:%[0-9A-Fa-f]{2})+",
            r"%%|%[A-Za-z_][\w.]{2,40}%(?![sd(])|%<\w+>[\d.]*[dfs]",
            r"%(?:\([^()\s]{1,80}\)|\d{1,2}\$)?[-+#0',]{0,3}[\d*]{0,4}(?:\.[\d*]{1,4})?(?:<PRI\w+>|@|(?:hh|ll|I64|[hlLzjt])?[A-Za-z])",
            r"\{\{[^{}]{0,200}\}\}\}?|[$%]?\{(?:[^{}\s]{0,80}|[^{}]{0,80}[$,:(-][^{}]{0,200}|\s*\w+\s*)\}",
            r"\$[A-Za-z_]\w*|\\(?:u[0-9A-Fa-f]{4}|x[0-9A-Fa-f]{2}|[0-7]{1,3})|--[a-z][a-z0-9-]*",
            r"(?:^|(?<=\|))[\[\]]-?\w+, ?(?:-?\w+|\*)[\[\]]",  # the interval of a Symfony or Laravel plural
        )
    )
    + ")"
)
_EMAIL = re.compile(EMAIL)


@lru_cache(maxsize=2**14)
def masked(text: str) -> str:
    """Placeholders, tags, addresses, quoted code and the syntax of choices become runs of `MASK`."""
    if not _MAY_HOLD_CODE.search(text):
        return text
    if choices := all_choices(text):
        text = blank_icu_syntax(text, choices, MASK)
    text = _CODE.sub(_mask, text)
    return _EMAIL.sub(_mask, text) if "@" in text else text


def _mask(match: re.Match[str]) -> str:
    return MASK * len(match[0])
