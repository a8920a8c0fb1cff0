"""QuEst's black-box features by id, the decoder's, and mtqe's own. S is the source, and T the translation."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from mtqe_plugin.predictors.quest.batch import Batch, Pairs, Resources, Side
from mtqe_plugin.predictors.quest.lexicon import THRESHOLDS
from mtqe_plugin.predictors.quest.sentences import ratio
from mtqe_plugin.predictors.regression import Floats

GROUPS = COMPLEXITY, FLUENCY, ADEQUACY, CONFIDENCE = "complexity", "fluency", "adequacy", "confidence"
DECODER = "decoder"
LETTERS = "letters"  # no column, but a weight for each run of letters: see letters.py

# Each with its forms in Chinese and Japanese.
_MARKS = (".。", ",，、", ":：", ";；", "?？", "!！")
_PUNCTUATION = "".join(_MARKS) + "¿¡؟،؛"
_QUOTES = '"“”„‟«»「」'
_CONTENT, _NOUN, _VERB = ("NOUN", "PROPN", "VERB", "ADJ", "ADV"), ("NOUN", "PROPN"), ("VERB", "AUX")
_ORDERS = {1: "unigrams", 2: "bigrams", 3: "trigrams"}
_MOST_LOG_PERPLEXITY = 30  # ARPA files write -99 for "never"

_Measure = Callable[[Side], Floats]


class Feature(NamedTuple):
    id: str
    group: str
    summary: str
    value: Callable[[Batch], Floats]
    needs: tuple[str, ...] = ()  # resources, or DECODER


def _of_source(number: int | str, summary: str, measure: _Measure, *needs: str) -> Feature:
    return Feature(str(number), COMPLEXITY, summary.format("S"), lambda batch: measure(batch.source), needs)


def _of_target(number: int | str, summary: str, measure: _Measure, *needs: str) -> Feature:
    return Feature(str(number), FLUENCY, summary.format("T"), lambda batch: measure(batch.target), needs)


def _ratio(number: int | str, name: str, measure: _Measure, *needs: str) -> Feature:
    def value(batch: Batch) -> Floats:
        return ratio(measure(batch.source), measure(batch.target))

    return Feature(str(number), ADEQUACY, f"{name} in S / in T", value, needs)


def _difference(number: int, name: str, measure: _Measure, per: str | None = None) -> Feature:
    def value(batch: Batch) -> Floats:
        difference = np.abs(measure(batch.source) - measure(batch.target))
        return {"S": batch.source, "T": batch.target}[per].mean(difference) if per else difference

    return Feature(str(number), ADEQUACY, f"difference in {name}" + (f" / tokens in {per}" if per else ""), value)


def _perplexity(log_prob: Floats, words: Floats) -> Floats:
    return np.where(words > 0, 10 ** ratio(-log_prob, words).clip(max=_MOST_LOG_PERPLEXITY), 0)


def _unbalanced_brackets(side: Side) -> Floats:
    return np.asarray(sum(np.abs(side.marks(pair[0::2]) - side.marks(pair[1::2])) for pair in ("()（）", "[]", "{}")))


def _surface() -> Iterator[Feature]:
    length, non_letters = attrgetter("length"), attrgetter("non_letter_share")
    punctuation = partial(Side.marks, characters=_PUNCTUATION)
    for of_side, offset in ((_of_source, 0), (_of_target, 1)):
        yield of_side(1001 + offset, "tokens in {}", length)
        yield of_side(1074 + offset, "punctuation marks in {}", punctuation)
        yield of_side(1077 + offset, "share of all-digit tokens in {}", lambda side: side.mean(side.numbers))
        yield of_side(1080 + offset, "share of tokens with a non-letter in {}", non_letters)
    yield _ratio(1003, "tokens", length)
    yield Feature("1004", ADEQUACY, "tokens in T / in S", lambda batch: batch.source.mean(batch.target.length))
    yield _difference(1005, "tokens", length, per="S")
    yield _of_source(1006, "characters per token in {}", lambda side: side.mean(side.characters))
    yield _of_target(1007, "unbalanced brackets in {}", _unbalanced_brackets)
    yield _of_target(1008, "whether a quotation mark in {} has no partner", lambda side: side.marks(_QUOTES) % 2)
    yield _of_target(1015, "tokens / distinct tokens in {}", lambda side: ratio(side.length, side.distinct(1)))
    for index, forms in enumerate(_MARKS):
        yield _difference(1062 + 2 * index, f"'{forms[0]}'", partial(Side.marks, characters=forms))
        yield _difference(1063 + 2 * index, f"'{forms[0]}'", partial(Side.marks, characters=forms), per="T")
    yield _difference(1076, "punctuation marks", punctuation, per="T")
    yield _difference(1079, "all-digit tokens", attrgetter("numbers"), per="T")
    yield _ratio(1082, "share of tokens with a non-letter", non_letters)


def _language_models() -> Iterator[Feature]:
    for of_side, first, model in ((_of_source, 1009, "source_lm"), (_of_target, 1012, "target_lm")):
        yield of_side(first, "log10 probability of {}", attrgetter("log_prob"), model)
        yield of_side(first + 1, "perplexity of {}", lambda side: _perplexity(side.log_prob, side.length + 1), model)
        summary = "perplexity of {}, not counting the end marker"
        yield of_side(first + 2, summary, lambda side: _perplexity(side.log_prob, side.length), model)


def _of_corpus(number: int | str, summary: str, value: Callable[[Batch], Floats], *needs: str) -> Feature:
    return Feature(str(number), COMPLEXITY, summary, value, needs)


def _translations(index: int) -> Iterator[Feature]:
    def times_count(batch: Batch) -> Floats:
        return batch.translations(index, batch.word_counts)

    def per_count(batch: Batch) -> Floats:
        return batch.translations(index, ratio(np.ones_like(batch.word_counts), batch.word_counts))

    summary = f"translations likelier than {THRESHOLDS[index]} per token in S"
    yield _of_corpus(1016 + 2 * index, summary, lambda batch: batch.translations(index), "lexicon")
    yield _of_corpus(1026 + 2 * index, f"{summary}, times the word's count", times_count, "lexicon", "frequencies")
    yield _of_corpus(1036 + 2 * index, f"{summary}, over the word's count", per_count, "lexicon", "frequencies")


def _frequencies() -> Iterator[Feature]:
    for order, name in _ORDERS.items():
        for quartile in range(1, 5):
            share = partial(Batch.quartile_share, order=order, quartile=quartile)
            summary = f"share of {name} of S in frequency quartile {quartile}"
            yield _of_corpus(1041 + 4 * order + quartile, summary, share, "frequencies")
        summary = f"share of distinct {name} of S seen three times or more"
        yield _of_corpus(1057 + order, summary, partial(Batch.seen_share, order=order), "frequencies")

    def mean_count(batch: Batch) -> Floats:
        return batch.source.mean(batch.source.sentences.total(batch.word_counts))

    yield _of_corpus(1061, "mean corpus count of a token in S", mean_count, "frequencies")


def _parts_of_speech() -> Iterator[Feature]:
    for name, tags, in_source, in_target, in_both in (
        ("content words", _CONTENT, 1083, 1084, 1085),
        ("nouns", _NOUN, 1088, 1090, 1092),
        ("verbs", _VERB, 1089, 1091, 1093),
        ("pronouns", ("PRON",), None, None, 1094),
    ):
        share = partial(Side.tag_share, tags=tags)
        if in_source and in_target:
            yield _of_source(in_source, f"share of {name} in {{}}", share, "source_tagger")
            yield _of_target(in_target, f"share of {name} in {{}}", share, "target_tagger")
        yield _ratio(in_both, f"share of {name}", share, "source_tagger", "target_tagger")

    def perplexity(batch: Batch) -> Floats:
        return _perplexity(batch.tag_log_prob, batch.target.length + 1)

    needs = ("target_tagger", "tag_lm")
    yield Feature("1086", FLUENCY, "log10 probability of the tags of T", attrgetter("tag_log_prob"), needs)
    yield Feature("1087", FLUENCY, "perplexity of the tags of T", perplexity, needs)


def _links(index: int, name: str) -> Feature:
    def value(batch: Batch) -> Floats:
        side = (batch.source, batch.target)[index]
        return side.mean(side.sentences.total(np.log(batch.best_links[index] + THRESHOLDS[0])))

    summary = f"mean log probability of the best link of a token in {name[0].upper()}"
    return Feature(f"{name}-links", ADEQUACY, summary, value, ("lexicon",))


def _source_shape() -> Iterator[Feature]:
    def share(test: Callable[[str], bool]) -> _Measure:
        return lambda side: side.mean(side.sentences.count(test))

    def longest_clause(side: Side) -> Floats:
        return side.sentences.most(side.sentences.streaks(side.sentences.each(_PUNCTUATION.__contains__) == 0))

    yield _of_source("short-words", "share of tokens of up to 2 characters in {}", share(lambda word: len(word) <= 2))
    yield _of_source("middling-words", "share of tokens of 3 to 5 characters in {}", share(lambda w: 3 <= len(w) <= 5))
    yield _of_source("long-words", "share of tokens of 8 characters or more in {}", share(lambda word: len(word) >= 8))
    yield _of_source("capitals", "share of capitalised tokens in {}", share(lambda word: word[0].isupper()))
    yield _of_source("apostrophes", "apostrophes in {}", lambda side: side.marks("'"))
    yield _of_source("longest-clause", "most tokens between punctuation marks in {}", longest_clause)

    def longest(batch: Batch) -> Floats:
        return batch.source.sentences.most(batch.content_streaks)

    def stacked(batch: Batch) -> Floats:
        return batch.source.sentences.total(batch.content_streaks > 1)

    summary = "uncommon words in S that follow another"
    yield _of_corpus("longest-stack", "most uncommon words in a row in S", longest, "frequencies")
    yield _of_corpus("stacked", summary, stacked, "frequencies")
    yield _of_corpus("stacked-share", f"share of {summary}", lambda b: b.source.mean(stacked(b)), "frequencies")


def _own() -> Iterator[Feature]:
    """QuEst's features lean on corpora of millions of sentences. These make up for a small one."""
    for index, (of_side, name) in enumerate(((_of_source, "source"), (_of_target, "target"))):
        summary, model = "perplexity of the word endings of {}", f"{name}_ending_lm"
        yield of_side(
            f"{name}-endings", summary, lambda side: _perplexity(side.ending_log_prob, side.length + 1), model
        )
        yield of_side(f"{name}-hyphens", "hyphens per token in {}", lambda side: side.mean(side.marks("-")))
        yield _links(index, name)
    yield from _source_shape()
    yield _of_target("target-word-length", "characters per token in {}", lambda side: side.mean(side.characters))
    yield _ratio("character-ratio", "characters", attrgetter("characters"))
    yield Feature("copied", ADEQUACY, "distinct lower-case words of S that stand in T", attrgetter("copied_words"))
    yield Feature("copied-share", ADEQUACY, "those words / tokens in T", lambda b: b.target.mean(b.copied_words))


def _confidence(name: str, word: str, statistic: Callable[[Sequence[float]], float | np.floating]) -> Feature:
    def value(batch: Batch) -> Floats:
        return np.array([statistic(log_probs) for log_probs in batch.log_probs], float)

    return Feature(f"decoder-{name}", CONFIDENCE, f"{word} of the decoder's log probabilities", value, (DECODER,))


FEATURES = {
    feature.id: feature
    for feature in sorted(
        [
            *_surface(),
            *_language_models(),
            *(feature for index in range(len(THRESHOLDS)) for feature in _translations(index)),
            *_frequencies(),
            *_parts_of_speech(),
            *_own(),
            _confidence("sum", "sum", sum),
            _confidence("mean", "mean", np.mean),
            _confidence("min", "least", min),
            _confidence("std", "standard deviation", np.std),
        ],
        key=attrgetter("id"),
    )
}

SETS = {
    "baseline": "1001 1002 1006 1009 1012 1015 1022 1036 1046 1049 1050 1053 1054 1057 1058 1074 1075".split(),
    "hungarian": (
        "1001 1002 1006 1010 1013 1024 1022 1036 1047 1055 1057 1060 1066 1068 1069 1075 1080 1082 1091 1093"
    ).split(),
    "all": [name for name, feature in FEATURES.items() if name.isdigit() or feature.group == CONFIDENCE],
    "extended": [*FEATURES, LETTERS],
} | {group: [feature.id for feature in FEATURES.values() if feature.group == group] for group in GROUPS}


def extract(ids: Sequence[str], pairs: Pairs, resources: Resources) -> Floats:
    """A row for each pair, and a column for each id."""
    batch = Batch(pairs, resources)
    return np.stack([FEATURES[name].value(batch) for name in ids], axis=1)
