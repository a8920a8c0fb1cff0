"""Plants faults that touch a whole translation or a stretch of it. A maker gives None if it cannot.

Nobody rated these, so their labels are bounds: a good translation scores at least so much,
a broken one at most so much. The order within the bounds is learnt from people's ratings.
"""

from difflib import SequenceMatcher

import regex

from mtqe_plugin.data import Span
from mtqe_plugin.text.prose import STAND_IN
from mtqe_plugin.training.concordance import stem
from mtqe_plugin.training.corpora import Pair
from mtqe_plugin.training.draft import SIDES, Draft
from mtqe_plugin.training.example import NO_FAULT, WORD, Example, Labels, TaggedWord, at_least, at_most, exactly

_CLAUSE = regex.compile(r"[^,;:.!?，。、！？،]+(?:[,;:.!?](?=\S)[^,;:.!?，。、！？،]*)*[,;:.!?，。、！？،]*\s*")
_SMALL_NUMBER = regex.compile(r"(?i)\d+|an?|one|two|three")


def critical(rating: float, z: float, **faults: float) -> Labels:
    return NO_FAULT | at_most(rating, z) | exactly(critical=1, **faults)


def without(labels: Labels, *unknown: str) -> Labels:
    return {name: bounds for name, bounds in labels.items() if name not in unknown}


def good(draft: Draft) -> Example:
    words = draft.spans(0)
    if len(words) > 3 and draft.rng.random() < 0.05:
        # A placeholder may be spelt out, as "%d file" is in "jeden soubor".
        numbers = [word for word in words if _SMALL_NUMBER.fullmatch(word.of(draft.texts[0]))]
        if numbers:
            draft.replace(0, draft.rng.choice(numbers), STAND_IN)
            draft.mark(0, ())
    floor = at_least(75, 0.3) if draft.corpus.kind == "post-edit" else at_least(88, 0.5)
    return draft.example("good", NO_FAULT | floor)


def unrelated(draft: Draft) -> Example | None:
    near = draft.rng.random() < 0.7
    step = draft.rng.choice((-2, -1, 1, 2)) * draft.sentences if near else draft.rng.randrange(len(draft.corpus.pairs))
    other = draft.pair_at(draft.index + step)
    if any(SequenceMatcher(None, draft.texts[side].lower(), other[side].lower()).ratio() > 0.55 for side in SIDES):
        return _like_another(draft, other)
    _take_target(draft, other)
    return draft.example("unrelated", critical(10, -2.3, unrelated=1))


def similar(draft: Draft) -> Example | None:
    """The translation of the entry that is most like this one, as a translation memory would offer it."""
    others = draft.concordance.most_like(draft.texts[0]) if draft.sentences == 1 else []
    return next(filter(None, (_like_another(draft, other) for other in others)), None)


def _like_another(draft: Draft, other: Pair) -> Example | None:
    # Each text must have a word of its own, or the two may be one message in other words.
    for side in SIDES:
        for ours, theirs in ((draft.texts[side], other[side]), (other[side], draft.texts[side])):
            if not any(draft.concordance.has_content(side, word.of(ours)) for word in _absent(ours, theirs)):
                return None
    _take_target(draft, other)
    return draft.example("similar", at_most(40, -1.2) | exactly(critical=1))


def _take_target(draft: Draft, other: Pair) -> None:
    for side in SIDES:
        ours, theirs = draft.texts[side], other[side]
        if side == draft.target_side:
            ours, theirs = theirs, ours
        draft.texts[side] = ours
        draft.mark(side, _absent(ours, theirs))


def _absent(text: str, from_text: str) -> list[Span]:
    stems = set(map(stem, WORD.findall(from_text)))
    return [Span(*word.span()) for word in WORD.finditer(text) if stem(word[0]) not in stems]


def cut(draft: Draft) -> Example | None:
    """An omission if it is from the target, an addition if from the source."""
    side, rng = draft.pick_side(0.8), draft.rng
    text, words = draft.texts[side], draft.spans(side)
    if len(words) < 4:
        return None
    count = max(2, round(len(words) * rng.uniform(0.3, 0.62)))
    last_start = len(words) - count
    first = rng.choice((last_start, last_start, 0, rng.randint(0, last_start)))
    keeps_final_stop = first < last_start or rng.random() < 0.5
    gone = Span(words[first].start, words[first + count - 1].end if keeps_final_stop else len(text))
    if not any(gone.start <= word.start < gone.end for word in draft.content_words(side)):
        return None
    orphans = []
    for word in draft.spans(1 - side):
        verdicts = {gone.start <= link.start < gone.end for link in draft.links(1 - side, word)}
        if len(verdicts) == 1:
            orphans.append(TaggedWord(*word, verdicts.pop()))
    draft.replace(side, gone, "")
    draft.mark(side, None)
    draft.words[1 - side] = orphans
    return _uneven(draft, side, count / len(words))


def cut_clause(draft: Draft) -> Example | None:
    """Both texts still read well. Their clauses are taken to correspond if they have the same shares of the length."""
    clauses = [[Span(*clause.span()) for clause in _CLAUSE.finditer(text)] for text in draft.texts]
    shares = [
        [len(clause.of(text)) / len(text) for clause in found] for found, text in zip(clauses, draft.texts, strict=True)
    ]
    if not 2 <= len(shares[0]) == len(shares[1]) or any(abs(a - b) > 0.1 for a, b in zip(*shares, strict=True)):
        return None
    side, number = draft.pick_side(0.7), draft.rng.randrange(len(shares[0]))
    if not 0.18 < shares[side][number] < 0.7 or len(WORD.findall(clauses[0][number].of(draft.texts[0]))) < 3:
        return None
    gone = clauses[side][number]
    if number == len(shares[0]) - 1:  # the final stop takes the place of the comma before
        gone = Span(*(max(word.end for word in draft.spans(side) if word.end <= edge) for edge in gone))
    draft.replace(side, gone, "")
    draft.mark(side, ())
    draft.mark(1 - side, [clauses[1 - side][number]])
    return _uneven(draft, side, shares[side][number])


def joined(draft: Draft) -> Example | None:
    """Another entry's text before or after one side."""
    side = draft.pick_side(0.65)
    neighbour = draft.corpus.pairs[(draft.index - 1) % len(draft.corpus.pairs)]
    text, extra = draft.texts[side], draft.rng.choice((neighbour, draft.any_pair()))[side]
    if not 0.35 < len(extra) / len(text) < 2 or len(WORD.findall(extra)) < 2 or len(_absent(extra, text)) < 2:
        return None
    start = draft.rng.choice((0, len(text) + 1, len(text) + 1))
    draft.texts[side] = f"{text} {extra}" if start else f"{extra} {text}"
    draft.mark(side, [Span(start, start + len(extra))])
    return _uneven(draft, 1 - side, len(extra) / len(draft.texts[side]))


def _uneven(draft: Draft, shorter_side: int, share: float) -> Example:
    if shorter_side == draft.target_side:
        return draft.example("omission", critical(60 - 60 * share, -0.6 - 2 * share, incomplete=1))
    return draft.example("addition", critical(65 - 55 * share, -0.5 - 1.6 * share, added=1))


def partly_copied(draft: Draft) -> Example | None:
    """The source with a word or two of the translation, or with its first part translated."""
    target, source = draft.target_side, 1 - draft.target_side
    source_words, target_words = draft.spans(source), draft.spans(target)
    if min(len(source_words), len(target_words)) < 6:
        return None
    share = draft.rng.choice((0.0, draft.rng.uniform(0.1, 0.5)))
    copied = draft.texts[source][source_words[max(1, int(share * len(source_words)))].start :]
    draft.replace(target, Span(target_words[int(share * len(target_words))].start, len(draft.texts[target])), copied)
    draft.mark(source, None)
    return draft.example("copied", critical(15 + 40 * share, -1.5))
