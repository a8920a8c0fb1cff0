"""Words in scripts that do not mark them."""

import regex

from mtqe_plugin.text.words import UNSPACED_SCRIPTS

_WORD = regex.compile(rf"[{UNSPACED_SCRIPTS}]\p{{M}}*|[^\s{UNSPACED_SCRIPTS}]+")


def split_unspaced(text: str) -> list[str]:
    """Splits at white space, and around each character of Chinese, Japanese, Thai and the like."""
    return _WORD.findall(text)
