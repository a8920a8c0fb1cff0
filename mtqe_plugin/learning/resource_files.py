"""Reads the resources that users bring: ARPA language models, GIZA++ lexicons and tagged text."""

import html
import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from mtqe_plugin.documents import TextFile
from mtqe_plugin.errors import InputError
from mtqe_plugin.files import read_text
from mtqe_plugin.predictors.quest.language_model import LanguageModel
from mtqe_plugin.predictors.quest.lexicon import Lexicon
from mtqe_plugin.predictors.quest.ngrams import Ngrams, position
from mtqe_plugin.predictors.quest.sentences import UNKNOWN, Integers, Vocabulary
from mtqe_plugin.predictors.quest.tagging import UNIVERSAL_TAGS, LexiconTagger
from mtqe_plugin.predictors.regression import Floats

_NEVER = -99.0
# Not `str.split`, which would divide a word at a no-break space.
_FIELD = re.compile(r"[^ \t]+")
# What a Penn tag starts with.
_PENN_TAGS = {
    "NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "WRB": "ADV", "PRP": "PRON",
    "WP": "PRON", "EX": "PRON", "DT": "DET", "PDT": "DET", "WDT": "DET", "IN": "ADP", "RP": "ADP", "CC": "CCONJ",
    "CD": "NUM", "TO": "PART", "POS": "PART", "UH": "INTJ", "SYM": "SYM",
}  # fmt: skip


def _rows(file: TextFile) -> Iterator[tuple[int, list[str]]]:
    return ((offset, fields) for offset, line in file.lines() if (fields := _FIELD.findall(line)))


def _unescaped(word: str) -> str:
    """Moses's tokenizer writes quotes and brackets as entities."""
    return html.unescape(word) if ";" in word else word


def read_arpa(path: Path) -> LanguageModel:
    sections = _arpa_sections(read_text(path))
    vocabulary = Vocabulary(words[0] for words, _, _ in sections[0])
    ngrams, log_probs, backoffs = Ngrams(vocabulary, []), [], []
    for order, entries in enumerate(sections, 1):
        ids = [[vocabulary.ids.get(word, UNKNOWN) for word in words] for words, _, _ in entries]
        columns = np.array(ids, np.int64).reshape(-1, order).T
        values = np.array([entry[1:] for entry in entries], np.float32).reshape(-1, 2)
        if order == 1:
            # A model without <unk> treats an unknown word as its rarest.
            rarest = values[values[:, 0] > _NEVER, 0].min(initial=0)
            table = np.tile(np.array([rarest, 0], np.float32), (len(vocabulary), 1))
            table[columns[0]] = values
        else:
            prefixes = columns[0]
            for keys, column in zip(ngrams.keys, columns[1:], strict=False):
                prefixes = position(keys, prefixes * len(vocabulary) + column)
            keys, rows = np.unique(prefixes * len(vocabulary) + columns[-1], return_index=True)
            ngrams.keys.append(keys[keys >= 0])
            table = values[rows[keys >= 0]]
        log_probs.append(table[:, 0].clip(min=_NEVER))
        backoffs.append(table[:, 1].clip(min=_NEVER))
    return LanguageModel(ngrams, log_probs, backoffs[:-1])


def _arpa_sections(file: TextFile) -> list[list[tuple[list[str], float, float]]]:
    """For each order, each entry's words, log probability and back-off weight."""
    sections: list[list[tuple[list[str], float, float]]] = []
    for offset, fields in _rows(file):
        order = len(sections)
        if fields == [f"\\{order + 1}-grams:"]:
            sections.append([])
        elif fields == ["\\end\\"] and sections and sections[0]:
            return sections
        elif sections:
            try:
                log_prob, backoff = map(float, [fields[0], *(fields[order + 1 :] or ["0"])])
                if len(fields) <= order or not (log_prob < 1 and backoff < -_NEVER):
                    raise ValueError
            except ValueError as error:
                message = f"expected a log probability, a {order}-gram and perhaps a back-off weight"
                raise file.error(offset, message) from error
            sections[-1].append(([_unescaped(word) for word in fields[1 : order + 1]], log_prob, backoff))
    lacking = "\\end\\, so it may be cut short" if sections else "\\1-grams:"
    raise InputError(f"is not a whole ARPA file: it has no line {lacking}", file.path)


def read_giza(path: Path) -> Lexicon:
    """Lines of a source word, a target word and p(target | source)."""
    file, sources, targets, numbers = read_text(path), [], [], []
    for offset, fields in _rows(file):
        try:
            source, target, number = fields
            if not 0 <= (prob := float(number)) <= 1:
                raise ValueError
        except ValueError as error:
            raise file.error(offset, "expected a source word, a target word and a probability such as 0.25") from error
        sources.append(_unescaped(source))
        targets.append(_unescaped(target))
        numbers.append(prob)
    if all(map(str.isdigit, sources)):
        raise InputError("has no words; GIZA++ writes them, in place of their numbers, to *.actual.ti.final", path)
    (source_words, source_ids), (target_words, target_ids) = _numbered(sources), _numbered(targets)
    probs = np.array(numbers)
    if not _is_distribution(source_ids, probs) and _is_distribution(target_ids, probs):
        message = "its probabilities add up to 1 for each word of the second column, not the first"
        raise InputError(f"{message}; write 'source target p(target|source)' on each line", path)
    return Lexicon.of(source_words, target_words, (source_ids, target_ids, probs))


def _numbered(words: list[str]) -> tuple[Vocabulary, Integers]:
    vocabulary = Vocabulary(words)
    return vocabulary, np.array([vocabulary.ids[word] for word in words], np.int64)


def _is_distribution(given: Integers, probs: Floats) -> bool:
    return bool(np.bincount(given, probs).max() < 1.05)


def read_conllu(path: Path) -> LexiconTagger:
    """A tagger learnt from a treebank, or from another tagger's output."""
    file, tagged = read_text(path), []
    for offset, line in file.lines():
        if not line.strip() or line.startswith("#"):
            continue
        fields = [field.strip() for field in line.split("\t")]
        if len(fields) < 4 or not fields[1]:
            raise file.error(offset, "expected CoNLL-U: an id, a word, a lemma and a tag, with tabs between them")
        # Other ids are those of contractions and of empty nodes, which have no tag or no word.
        if fields[0].isdigit():
            if (tag := fields[3].upper()) not in UNIVERSAL_TAGS:
                raise file.error(offset, f"expected a universal tag such as NOUN in column 4, not '{fields[3][:30]}'")
            tagged.append((fields[1], tag))
    if not tagged:
        raise InputError("has no tagged words", path)
    return LexiconTagger.learn(tagged)


def english_tagger() -> LexiconTagger | None:
    """From Brill's lexicon of the Brown corpus and the Penn Treebank, if TextBlob is installed to supply it."""
    if not (package := find_spec("textblob")) or not package.origin:
        return None
    rows = _rows(read_text(Path(package.origin).parent / "en" / "en-lexicon.txt"))
    return LexiconTagger.learn((row[0], universal_tag(row[1])) for _, row in rows if row[0] != ";;;")


def universal_tag(penn: str) -> str:
    return _PENN_TAGS.get(penn[:3]) or _PENN_TAGS.get(penn[:2]) or ("X" if penn.isalpha() else "PUNCT")
