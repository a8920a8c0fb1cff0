"""Tells a translation that was never made from one that is rightly the same as its source."""

import re

from mtqe_plugin.data import Segment
from mtqe_plugin.languages import same_language
from mtqe_plugin.text.choices import blank_icu_syntax, icu_choices
from mtqe_plugin.text.prose import NOT_PROSE

_NOT_LETTERS = re.compile(r"[\W\d_]+")
_QUOTED_CODE = re.compile(r"(?::[\w:]{1,20}:)?`+[^`]*`+")
_SOURCE_CODE = re.compile(
    r"^\s*(?:>>>|\.\.\. {2}|\$ |def |class \w+[:(]|import \w+$)|\w\(\w*[)'\"]|\w\.\w+\(|\w = \S|[{};]$", re.M
)
_IDENTIFIER = re.compile(r"^[-./\\]|\w[._/\\@=:]+\w|[\d_]")
_PUNCTUATION = "\"'“”‘’„«»()[]!?.,:;…*-–—。、，！？।"
_UNCASED_LETTERS = 6


def is_copy(segment: Segment) -> bool:
    """The letters are the same, though case, spacing and punctuation may differ."""
    if same_language(segment.source_lang, segment.target_lang):
        return False
    sources = (segment.plural.singular, segment.plural.plural) if segment.plural else (segment.source,)
    letters = _letters(segment.target)
    return any(letters == _letters(source) if letters else segment.target == source for source in sources)


def needs_translating(source: str) -> bool:
    """Names, units, code and single words may be the same in any language. Phrases are not."""
    text = _QUOTED_CODE.sub(" ", NOT_PROSE.sub(" ", blank_icu_syntax(source, icu_choices(source))))
    if _SOURCE_CODE.search(text):
        return False
    tokens = [token.strip(_PUNCTUATION) for token in text.split() if not _IDENTIFIER.search(token)]
    if sum(letter.isalpha() and letter.lower() == letter.upper() for letter in "".join(tokens)) >= _UNCASED_LETTERS:
        return True
    words = {token for token in tokens if sum(map(str.isalpha, token)) > 1}
    plain = [word for word in words if word[1:].islower()]
    lower_case = [word for word in plain if word.islower()]
    if len(plain) == 2:
        return any(len(word) > 3 for word in lower_case)
    # Capitals suggest a name, until there are too many words for one.
    return len(words) > 4 or (len(plain) > 2 and bool(lower_case))


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", NOT_PROSE.sub("", text)).casefold()
