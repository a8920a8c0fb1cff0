"""HTER and word tags, from machine translations and what people made of them."""

import logging
from collections import Counter
from collections.abc import Hashable

from mtqe_plugin.data import Segment, State
from mtqe_plugin.documents import Document
from mtqe_plugin.errors import InputError
from mtqe_plugin.learning.examples import Example
from mtqe_plugin.metrics.shifts import align
from mtqe_plugin.model_folder import Scale
from mtqe_plugin.text.prose import is_blank
from mtqe_plugin.text.words import split_words

log = logging.getLogger(__name__)

HTER_SCALE = Scale(1, 0)


def from_post_edits(before: Document, after: Document) -> list[Example]:
    """Entries are matched by key and source, so they may have been added, removed or moved in between."""
    edited = _by_identity(after)
    machine = {identity: segment for identity, segment in _by_identity(before).items() if not is_blank(segment.target)}
    # A draft that nobody touched has not been approved, and says nothing of its quality.
    pairs = [
        (segment, edit.target)
        for identity, segment in machine.items()
        if (edit := edited.get(identity))
        and not is_blank(edit.target)
        and (edit.state is State.TRANSLATED or edit.target != segment.target)
    ]
    examples = [compare(segment, edit) for segment, edit in pairs]
    if not (changed := sum(example.label > 0 for example in examples)):
        cause = "no translation was edited" if pairs else "no translation of the other version has a post-edit here"
        raise InputError(f"{cause}, so there is nothing to learn", after.file.path)
    counts = changed, len(pairs) - changed, len(machine) - len(pairs)
    log.info("%d edited, %d accepted as they were, %d not used: gone, blank or an untouched draft", *counts)
    return examples


def _by_identity(document: Document) -> dict[Hashable, Segment]:
    repeats: Counter[Hashable] = Counter()
    segments: dict[Hashable, Segment] = {}
    for entry in document.entries:
        identity = entry.key, entry.segment.source, entry.segment.target_lang
        repeats[identity] += 1
        segments[identity, repeats[identity]] = entry.segment
    return segments


def compare(segment: Segment, post_edit: str) -> Example:
    """As in MLQE-PE: TER over tokens without regard to case, at most 1. A word is bad if replaced, dropped or moved."""
    spans = split_words(segment.target)
    words = [span.of(segment.target).lower() for span in spans]
    wanted = [span.of(post_edit).lower() for span in split_words(post_edit)]
    edits, moves, pairs = align(words, wanted)
    kept = {ours for ours, theirs in pairs if ours is not None and theirs is not None and words[ours] == wanted[theirs]}
    kept.difference_update(*moves)
    tags = {span: index not in kept for index, span in enumerate(spans)}
    return Example(segment, min(1.0, edits / max(1, len(wanted))), tags, post_edit)
