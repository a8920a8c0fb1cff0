"""Part-of-speech taggers: one that is plain data, and those that other packages install."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Protocol

from mtqe_plugin.errors import ConfigError, PluginError
from mtqe_plugin.model_folder import Arrays
from mtqe_plugin.predictors.quest.sentences import pack, unpack
from mtqe_plugin.suggestions import suggest

ENTRY_POINT_GROUP = "mtqe.taggers"
UNIVERSAL_TAGS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())

_LONGEST_ENDING = 4


class Tagger(Protocol):
    def tag(self, sentences: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
        """A universal tag, such as NOUN, for each token."""


@dataclass(frozen=True)
class LexiconTagger:
    """Gives a known word its commonest tag, and another word that of the words with its shape and ending."""

    tags: dict[str, str]

    @classmethod
    def learn(cls, tagged: Iterable[tuple[str, str]]) -> "LexiconTagger":
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for (word, tag), count in Counter(tagged).items():
            votes[word][tag] += count
            # One vote for each word, because unknown words are like rare ones.
            for ending in _endings(word):
                votes[ending][tag] += 1
        return cls({key: max(counts, key=counts.__getitem__) for key, counts in votes.items()})

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        known = self.tags.get
        return [
            [
                (not index and known(word.lower())) or known(word) or known(word.lower()) or self._guess(word)
                for index, word in enumerate(sentence)
            ]
            for sentence in sentences
        ]

    def _guess(self, word: str) -> str:
        if not any(map(str.isalpha, word)):
            return "NUM" if any(map(str.isdigit, word)) else "PUNCT"
        return next(filter(None, map(self.tags.get, _endings(word))), "NOUN")

    def arrays(self) -> Arrays:
        return {"words": pack(self.tags), "tags": pack(self.tags.values())}

    @classmethod
    def load(cls, arrays: Arrays) -> "LexiconTagger":
        return cls(dict(zip(unpack(arrays["words"]), unpack(arrays["tags"]), strict=True)))


def _endings(word: str) -> Iterator[str]:
    """Longest first. No token has a space in it, so these are told from words."""
    shape = "A" if word[0].isupper() else "a"
    return (f"{shape} {word[start:]}" for start in range(max(1, len(word) - _LONGEST_ENDING), len(word) + 1))


class InstalledTagger:
    """Another package's. Its entry point is a callable that takes the language and gives a `Tagger`."""

    def __init__(self, name: str, language: str) -> None:
        installed = entry_points(group=ENTRY_POINT_GROUP)
        if name not in installed.names:
            raise ConfigError(f"'{name}' is neither a CoNLL-U file nor a tagger; {suggest(name, installed.names)}")
        self.name, self.language, self._entry = name, language, installed[name]
        self._tagger: Tagger | None = None

    def tag(self, sentences: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
        try:
            self._tagger = self._tagger or self._entry.load()(self.language)
            tags = [list(row) for row in self._tagger.tag(sentences)]
        except Exception as error:
            raise PluginError(f"the tagger '{self.name}' failed: {type(error).__name__}: {error}") from error
        if list(map(len, tags)) != list(map(len, sentences)) or not all(map(UNIVERSAL_TAGS.issuperset, tags)):
            raise PluginError(f"the tagger '{self.name}' must give one universal tag, such as NOUN, for each token")
        return tags
