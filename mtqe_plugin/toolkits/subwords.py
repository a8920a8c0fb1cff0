"""Undoes what toolkits do to text, so that scores are of words."""

import re

_MOSES_ESCAPES = {
    "&#124;": "|", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&#91;": "[", "&#93;": "]", "&amp;": "&",
    " @-@ ": "-",
}  # fmt: skip
_ESCAPED = re.compile("|".join(_MOSES_ESCAPES))


def join_subwords(text: str) -> str:
    """Of SentencePiece or subword-nmt. Text without their marks stays as it is."""
    if text.startswith("▁") or " ▁" in text:
        return text.replace(" ", "").replace("▁", " ").strip()
    return text.replace("@@ ", "").removesuffix("@@")


def unescape_moses(text: str) -> str:
    return _ESCAPED.sub(lambda escape: _MOSES_ESCAPES[escape[0]], text)
