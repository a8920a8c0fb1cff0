"""Synonyms for METEOR: WordNet's, or a user's. Two words are synonyms if they share a sense."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import NamedTuple

from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.files import read_text

_WORDNET_FOLDERS = ("/usr/share/wordnet", "~/nltk_data/corpora/wordnet")
# The regular inflections of each part of speech, as WordNet's morphy(7) lists them: ending>base ending.
_INFLECTIONS = {
    "noun": "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y",
    "verb": "s> ies>y es>e es> ed>e ed> ing>e ing>",
    "adj": "er> est> er>e est>e",
    "adv": "",
}


class Synonyms(NamedTuple):
    name: str  # changes with the content
    senses: Callable[[str], set[Hashable]]


def load_synonyms(choice: str | Path, stem: Callable[[str], str]) -> Synonyms:
    """`choice` is "wordnet", a folder with WordNet's files, or a file with one set of synonyms a line."""
    if choice != "wordnet":
        return _wordnet(Path(choice)) if os.path.isdir(choice) else _word_sets(Path(choice), stem)
    for folder in filter(None, (os.environ.get("WNSEARCHDIR"), *map(os.path.expanduser, _WORDNET_FOLDERS))):
        if os.path.isfile(os.path.join(folder, "index.noun")):
            return _wordnet(Path(folder))
    raise ConfigError("WordNet was not found; install it (Debian: wordnet-base), or name its folder instead")


def _word_sets(path: Path, stem: Callable[[str], str]) -> Synonyms:
    rows = [line.strip().lower() for _, line in read_text(path).lines()]
    sets = [
        [
            word
            for entry in re.split(r"[,;|\t]" if re.search(r"[,;|\t]", row) else r"\s", row)
            if (word := entry.strip(' "'))
        ]
        for row in rows
        if not row.startswith("#")
    ]
    sets = [words for words in sets if len(words) > 1]
    if not sets:
        raise InputError("holds no synonyms; write a set of them on each line, with commas between", path)
    senses: dict[str, set[Hashable]] = defaultdict(set)
    for number, words in enumerate(sets):
        for word in words:
            senses[stem(word)].add(number)
    return Synonyms(f"file-{_digest(repr(sets))}", lambda word: senses.get(stem(word), set()))


def _wordnet(folder: Path) -> Synonyms:
    texts = {part: read_text(folder / f"index.{part}").text for part in _INFLECTIONS}
    # A lemma's line ends in the eight-digit offsets of its synsets.
    entries = {part: dict(re.findall(r"(?m)^(\S+) (.*)", text)) for part, text in texts.items()}
    irregular = {
        part: {words[0]: words[1:] for _, line in read_text(folder / f"{part}.exc").lines() if (words := line.split())}
        for part in _INFLECTIONS
    }

    def senses(word: str) -> set[Hashable]:
        found: set[Hashable] = set()
        for part, rules in _INFLECTIONS.items():
            endings = (rule.split(">") for rule in rules.split())
            regular = [word.removesuffix(ending) + base for ending, base in endings if word.endswith(ending)]
            for lemma in (word, *irregular[part].get(word, regular)):
                found.update((part, offset) for offset in re.findall(r"\d{8}", entries[part].get(lemma, "")))
        return found

    return Synonyms(f"wordnet-{_digest(''.join(texts.values()))}", senses)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
