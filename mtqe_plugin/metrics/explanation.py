"""What a segment's score is made of."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby
from operator import or_

from mtqe_plugin.metrics.shifts import align
from mtqe_plugin.metrics.ter import Ter
from mtqe_plugin.metrics.upstream import sacrebleu
from mtqe_plugin.metrics.words import WordMetric

_ORDER = 4


def explain(words: WordMetric, ter: Ter, hypothesis: str, references: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Headings, each with a line: the texts, the matching n-grams, and the edits towards the closest reference."""
    yield "hypothesis", hypothesis
    for number, reference in enumerate(references, 1):
        yield f"reference {number}" if len(references) > 1 else "reference", reference
    given, *wanted = map(words.words, (hypothesis, *references))
    for order in range(1, min(_ORDER, len(given)) + 1):
        ngrams, *others = (sacrebleu.extract_word_ngrams(text, order) for text in (given, *wanted))
        matches = ngrams & reduce(or_, others, Counter())
        listed = " | ".join(ngram if count == 1 else f"{ngram} (×{count})" for ngram, count in matches.items())
        yield f"{order}-grams", f"{matches.total()}/{ngrams.total()}  {listed}"
    yield from _edits(ter.words(hypothesis), [ter.reference_words(reference) for reference in references])


def _edits(given: list[str], references: list[list[str]]) -> Iterator[tuple[str, str]]:
    alignments = [align(given, reference) for reference in references]
    closest = min(range(len(references)), key=lambda number: alignments[number].edits)
    (edits, moves, pairs), wanted = alignments[closest], references[closest]
    towards = f" towards reference {closest + 1}" if len(references) > 1 else ""
    yield "TER edits", f"{edits}{towards}, for {sum(map(len, references)) / len(references):g} words"
    for block in moves:
        yield "  move", " ".join(given[index] for index in block)
    steps = [("" if index is None else given[index], "" if place is None else wanted[place]) for index, place in pairs]
    for kind, run in groupby(steps, key=lambda step: _kind(*step)):
        if kind:
            yield f"  {kind}", " → ".join(" ".join(side) for side in zip(*run, strict=True) if side[0])


def _kind(word: str, wanted: str) -> str | None:
    if not word or not wanted:
        return "delete" if word else "insert"
    return None if word == wanted else "replace"
