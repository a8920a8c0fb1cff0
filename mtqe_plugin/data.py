"""The values that pass between the engine, its plugins and its hosts."""

from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import NamedTuple


class Span(NamedTuple):
    """Code-point offsets from 0, end exclusive."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


class State(Enum):
    TRANSLATED = "translated"
    DRAFT = "draft"  # gettext's "fuzzy": checked, but no program loads it
    UNTRANSLATED = "untranslated"
    EXCLUDED = "excluded"  # marked as not to be translated, or without a source text


class Severity(IntEnum):
    INFO = 1
    WARNING = 2
    ERROR = 3

    def __str__(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Plural:
    """The two source forms behind one plural form of a translation."""

    singular: str
    plural: str
    only_for: tuple[int, ...] | None  # its numbers, if they are so few that it may spell them out
    # Where a format names its forms by CLDR's categories: this form's, and all that the entry has.
    category: str | None = None
    categories: tuple[str, ...] = ()


class Decoding(NamedTuple):
    """What a translation system said of its own output. It is void once the target differs from `text`."""

    text: str
    tokens: tuple[str, ...]
    log_probs: tuple[float, ...]  # natural; one for each token, and perhaps one more for the end


@dataclass(frozen=True)
class Segment:
    """One translation. It knows no file position, so results can be cached by content."""

    source: str
    target: str
    source_lang: str | None = None
    target_lang: str | None = None
    flags: frozenset[str] = frozenset()
    state: State = State.TRANSLATED
    plural: Plural | None = None
    references: tuple[str, ...] = ()
    decoding: Decoding | None = None

    @property
    def is_checked(self) -> bool:
        return self.state in (State.TRANSLATED, State.DRAFT)


@dataclass(frozen=True)
class Finding:
    """A fault in a segment. Without `spans` it is about the whole target."""

    code: str
    severity: Severity
    message: str
    spans: tuple[Span, ...] = ()
    source_spans: tuple[Span, ...] = ()
    replacement: str | None = None  # for the one span, where the fix is certain


class WordRisk(NamedTuple):
    start: int
    end: int
    risk: float


@dataclass(frozen=True)
class Estimate:
    """A score from 0 to 100, higher for better; or None, with the reason for abstaining."""

    score: float | None
    words: tuple[WordRisk, ...] = ()
    reasons: tuple[str, ...] = ()
    signature: str = ""  # the engine fills it in
    omitted: tuple[Span, ...] = ()  # of the source: words that the translation seems to lack


class MetricScore(NamedTuple):
    score: float
    signature: str
