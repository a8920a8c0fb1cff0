"""Plants faults of a word or two.

The same change made on both sides gives a good translation. Those are made too, so that the model
must compare the sides, and cannot get by on the traces of a change.
"""

from collections import defaultdict
from importlib.resources import files

import regex

from mtqe_plugin.data import Span
from mtqe_plugin.training.draft import SIDES, Draft
from mtqe_plugin.training.example import NO_FAULT, WORD, Example, at_least, at_most, exactly
from mtqe_plugin.training.faults import critical, good, without

_AUXILIARY = regex.compile(r"\b(?:is|are|was|were|will|can|should|must|could|would|ha(?:s|ve|d)(?= been))\b(?= \w)")
_NEGATIVE = regex.compile(
    r"(?:un(?!d|i|t)|dis(?!p|t|c[ouv])|non)\w{4,}|in(?:valid|correct|active|secure|compatible|sufficient|complete)|\w{3,}less"
    r"|never|nothing|nobody|none|neither|nor|without|only|empty|missing|fail\w*|den(?:y|ied)|refused?|false|wrong|hardly"
)
_NAME = regex.compile(r"(?<=\p{Ll},? )\p{Lu}\p{Ll}{3,}\b")
_NUMBER = regex.compile(r"(?<![\d.,])[0-9]+(?![.,]?\d)")
# Without spaces, two of these letters pass for a word, but are none.
_SYLLABIC = regex.compile(r"[\p{Katakana}\p{Thai}\p{Khmer}\p{Lao}\p{Myanmar}]")


def _table(name: str) -> list[list[str]]:
    lines = (files(__package__) / name).read_text(encoding="utf-8").splitlines()
    return [line.split(" ", 1) for line in lines if not line.startswith("#")]


def _read_negations() -> dict[str, list[tuple[regex.Pattern[str], str]]]:
    rules = defaultdict(list)
    for languages, rule in _table("negations.txt"):
        pattern, _, replacement = rule.partition(" > ")
        for language in languages.split(","):
            rules[language].append((regex.compile(pattern, regex.IGNORECASE), replacement))
    return dict(rules)


_NEGATIONS = _read_negations()
# For each word: whether the others of its kind are its opposites, and those others.
_CONFUSABLES = {
    word: (relation == "<>", [other for other in words.split() if other != word])
    for relation, words in _table("confusables.txt")
    for word in words.split()
}


def _negations(draft: Draft, side: int) -> list[tuple[Span, str]]:
    """Where each negation is, and what to put there to be rid of it."""
    found: dict[int, tuple[Span, str]] = {}
    for pattern, replacement in _NEGATIONS.get(draft.corpus.languages[side], ()):
        for match in pattern.finditer(draft.texts[side]):
            if not any(span.start < match.end() and match.start() < span.end for span, _ in found.values()):
                found[match.start()] = Span(*match.span()), match.expand(replacement)
    return list(found.values())


def good_with_negation(draft: Draft) -> Example | None:
    """Often on one side only, as where "invalid" becomes "not valid"."""
    negations = [_negations(draft, side) for side in SIDES]
    if all(len(found) == 1 for found in negations) and draft.rng.random() < 0.35:
        for side in SIDES:
            draft.replace(side, *negations[side][0])
        return _still_good(draft)
    is_lopsided = len(negations[0]) != len(negations[1]) and draft.corpus.languages[1] in _NEGATIONS
    return good(draft) if is_lopsided or (any(negations) and draft.rng.random() < 0.4) else None


def good_with_opposite(draft: Draft) -> Example | None:
    """Or the model would suspect every "invalid" and "never", which it meets mostly in faults."""
    words = WORD.findall(draft.texts[0].lower())
    return good(draft) if any(_NEGATIVE.fullmatch(word) for word in words) else None


def negation_removed(draft: Draft) -> Example | None:
    negations = [_negations(draft, side) for side in SIDES]
    side = draft.pick_side(0.55)
    has_rules = draft.corpus.languages[1] in _NEGATIONS
    if (
        len(negations[side]) != 1
        or len(negations[0]) != 1
        or (has_rules and not negations[1] and draft.rng.random() < 0.7)
    ):
        return None
    draft.replace(side, *negations[side][0])
    draft.mark(1 - side, [span for span, _ in negations[1 - side]] if len(negations[1 - side]) == 1 else None)
    return _reversed(draft, "negation")


def negation_added(draft: Draft) -> Example | None:
    """On the English side, so that it serves every language."""
    verbs = list(_AUXILIARY.finditer(draft.texts[0]))
    if draft.corpus.languages[0] != "en" or not verbs or any(_negations(draft, side) for side in SIDES):
        return None
    verb = draft.rng.choice(verbs)
    negated = {"will": ("will not", "won't"), "can": ("cannot", "can't")}.get(
        verb[0], (f"{verb[0]} not", f"{verb[0]}n't")
    )
    draft.replace(0, Span(*verb.span()), draft.rng.choices((*negated, f"{verb[0]} never"), (6, 3, 1))[0])
    draft.mark(1, None)
    return _reversed(draft, "negation")


def _reversed(draft: Draft, group: str) -> Example:
    # Bounded below too, so that a mere suspicion does not bring a good translation under the threshold.
    return draft.example(group, critical(35, -1.3, reversed=1) | {"rating": (20, 35), "z": (-1.8, -1.3)})


def confused(draft: Draft) -> Example | None:
    """An opposite, or another unit, day or relative. The concordance carries the change to other languages."""
    english = draft.texts[0]
    found = [
        (word, key)
        for word in draft.spans(0)
        for key in {word.of(english), word.of(english).lower()}
        if key in _CONFUSABLES
    ]
    if draft.corpus.languages[0] != "en" or not found:
        return None
    word, key = draft.rng.choice(found)
    is_opposite, others = _CONFUSABLES[key]
    new, links = draft.rng.choice(others), draft.links(0, word)
    if not links or new.lower() in WORD.findall(english.lower()):
        return None
    translated = draft.concordance.translation(new)
    is_sure = (
        len(links) == 1 and not _SYLLABIC.search(draft.texts[1]) and not draft.concordance.links(0, new, draft.texts[1])
    )
    if _change(draft, (word, new), (links[0], translated) if is_sure and translated else None, links):
        return _still_good(draft)
    return _reversed(draft, "opposite") if is_opposite else draft.example("wrong unit", critical(45, -1.1))


def wrong_name(draft: Draft) -> Example | None:
    names, others = list(_NAME.finditer(draft.texts[0])), _NAME.findall(draft.any_pair()[0])
    if draft.corpus.kind == "interface" or draft.corpus.languages[0] != "en" or not names or not others:
        return None
    name, new = Span(*draft.rng.choice(names).span()), draft.rng.choice(others)
    if new in draft.texts[0]:
        return None
    links = draft.links(0, name)
    is_shared = len(links) == 1 and links[0].of(draft.texts[1]) == name.of(draft.texts[0])
    on_both = _change(draft, (name, new), (links[0], new) if is_shared else None, links)
    return _still_good(draft) if on_both else draft.example("wrong name", critical(50, -0.9))


def wrong_number(draft: Draft) -> Example | None:
    numbers = [{match[0]: Span(*match.span()) for match in _NUMBER.finditer(text)} for text in draft.texts]
    if not (shared := sorted(numbers[0].keys() & numbers[1].keys())):
        return None
    old = draft.rng.choice(shared)
    place = draft.rng.randrange(len(old))
    new = old[:place] + draft.rng.choice("123456789".replace(old[place], "")) + old[place + 1 :]
    on_both = _change(draft, (numbers[0][old], new), (numbers[1][old], new), [numbers[1][old]])
    return _still_good(draft) if on_both else draft.example("wrong number", critical(50, -0.9))


def _change(draft: Draft, first: tuple[Span, str], second: tuple[Span, str] | None, links: list[Span]) -> bool:
    """Makes the change of one side, or of both. True for both."""
    sides = draft.rng.choices(((0,), (1,), SIDES), (2, 5, 3))[0] if second else (0,)
    draft.mark(0, [first[0]])
    draft.mark(1, links or None)
    for side in sides:
        draft.replace(side, *(second if side and second else first))
    return sides == SIDES


def _still_good(draft: Draft) -> Example:
    """Its grammar may have suffered, so it need not score as high, and its words have no labels."""
    for side in SIDES:
        draft.mark(side, None)
    return draft.example("changed on both sides", NO_FAULT | at_least(70, -0.3))


def wrong_word(draft: Draft) -> Example | None:
    side = draft.pick_side(0.7)
    ours, count = draft.content_words(side), len(draft.spans(side))
    others = [word for word in WORD.findall(draft.any_pair()[side]) if draft.concordance.has_content(side, word)]
    if not ours or not others or draft.sentences > 1:
        return None
    old = draft.rng.choice(ours)
    # One with the same ending is likeliest to fit the sentence's grammar.
    new = max(others, key=lambda word: (word[-2:] == old.of(draft.texts[side])[-2:], draft.rng.random()))
    if new.lower()[:4] in draft.texts[side].lower():
        return None
    draft.replace_word(side, old, new if old.of(draft.texts[side]).istitle() else new.lower())
    labels = without(critical(min(65, 25 + 2.5 * count), -0.6), "unrelated" if count < 4 else "")
    return draft.example("wrong word", labels | exactly(critical=0.7 if count > 8 else 1))


def broken_agreement(draft: Draft) -> Example | None:
    """Another form of a word. It lowers the score, but is no reason to distrust the meaning."""
    side = draft.target_side
    words = [word for word in draft.spans(side) if word.end - word.start >= 5]
    if len(draft.spans(side)) < 5 or not words:
        return None
    word = draft.rng.choice(words)
    if not (forms := draft.concordance.other_forms(side, word.of(draft.texts[side]))):
        return None
    draft.replace(side, word, draft.rng.choice(forms))
    draft.mark(1 - side, None)
    return draft.example("agreement", without(NO_FAULT, "critical") | at_most(82, 0.1))
