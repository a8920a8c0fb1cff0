"""Tells a translation that was never made from one that is rightly the same as its source."""

import re
from pathlib import Path

from mtqe_plugin.data import Segment
from mtqe_plugin.languages import base_language, same_language
from mtqe_plugin.text.choices import blank_icu_syntax, icu_choices
from mtqe_plugin.text.cldr import script_of
from mtqe_plugin.text.masking import masked
from mtqe_plugin.text.prose import NOT_PROSE

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
LETTERS = re.compile(r"[^\W\d_]+")
_ARGUMENT = re.compile(r"<\w+>")
_QUOTED_CODE = re.compile(r"(?::[\w:]{1,20}:)?`[^`]{1,200}`")
_SOURCE_CODE = re.compile(
    r"^[ \t]*(?:>>>|\.\.\. {2}|\$ |def |class \w+[:(]|import \w+$)|\w\(\w{0,40}[)'\"]|\w\.\w{1,40}\(|\w = \S|[{};]$"
    r"|\[(?:-|\s*\])|^[a-z-]{2,20}(?: +[a-z-]{2,20}){0,2}(?: +--?[a-z-]+=?)+ *$",  # how to call a command
    re.M,
)
_IDENTIFIER = re.compile(r"^[-./\\]|\w[._/\\@=:]{1,3}\w|[\d_]")
_PUNCTUATION = "\"'“”‘’„«»()[]!?.,:;…*-–—。、，！？।"
_UNCASED_LETTERS = 6
# They make a run of English words a clause, and not a name, a command or a technical term.
ENGLISH_GRAMMAR = frozenset(
    "the an is are was were be been has have will can cannot could should must not to of for with from "
    "that this your you it and or if because please before after when again all".split()
)
# Words that make a run of capitalised English words a phrase ("Save Changes") and not a name.
_PLAIN_ENGLISH = frozenset(Path(__file__).with_name("english_words.txt").read_text(encoding="utf-8").split())


def is_copy(segment: Segment) -> bool:
    """The letters and digits are the same, though case, spacing and punctuation may differ."""
    if same_language(segment.source_lang, segment.target_lang):
        return False
    sources = (segment.plural.singular, segment.plural.plural) if segment.plural else (segment.source,)
    letters = _letters(segment.target)
    return any(letters == _letters(source) if letters else segment.target == source for source in sources)


def is_forgotten(segment: Segment) -> bool:
    """Whether a copy should have been translated."""
    new_arguments = set(_ARGUMENT.findall(segment.target)) - set(_ARGUMENT.findall(segment.source))
    if new_arguments or not needs_translating(segment.source):
        return False
    source = masked(segment.source)
    words = LETTERS.findall(source.lower())
    if len(words) < 4 and source.count("-") < masked(segment.target).count("-"):
        return False  # "Git pack format" is "Git-Pack-Format" in German.
    # Languages with the same letters borrow terms such as "landing page".
    is_english = base_language(segment.source_lang or "en") == "en" and source.isascii()
    may_borrow = is_english and len(words) < 3 and script_of(segment.target_lang or "en") == "Latn"
    return not may_borrow or not _PLAIN_ENGLISH.isdisjoint(words)


def needs_translating(source: str) -> bool:
    """Names, units, code and single words may be the same in any language. Phrases are not."""
    text = _QUOTED_CODE.sub(" ", NOT_PROSE.sub(" ", blank_icu_syntax(source, icu_choices(source))))
    if looks_like_code(text):
        return False
    tokens = [token.strip(_PUNCTUATION) for token in text.split() if not _IDENTIFIER.search(token)]
    if sum(letter.isalpha() and letter.lower() == letter.upper() for letter in "".join(tokens)) >= _UNCASED_LETTERS:
        return True
    words = {token for token in tokens if sum(map(str.isalpha, token)) > 1}
    plain = [word for word in words if word[1:].islower()]
    lower_case = [word for word in plain if word.islower()]
    if len(plain) > 1 and sum(word.lower() in _PLAIN_ENGLISH for word in plain) > 1:
        return True
    if len(plain) == 2:
        return any(len(word) > 3 for word in lower_case)
    # Capitals suggest a name, until there are too many words for one.
    joining = {"and", "of", "for"}
    if any(word.lower() in ENGLISH_GRAMMAR - joining for word in words) and len(words) > 3:
        return True
    return len(words) > 7 or (len(plain) > 2 and bool(set(lower_case) - joining))


def looks_like_code(text: str) -> bool:
    return bool(_SOURCE_CODE.search(text))


def _letters(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", NOT_PROSE.sub("", text)).casefold()
