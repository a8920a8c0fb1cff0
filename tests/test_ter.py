"""TER's search against sacrebleu's."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics.lib_ter import BeamEditDistance, trace_to_alignment, translation_edit_rate

from mtqe_plugin import MtqeError, score
from mtqe_plugin.metrics.edit_distance import MAX_WORDS, Beam, spell
from mtqe_plugin.metrics.shifts import align, count_edits

words = st.lists(st.sampled_from("abcde"), max_size=14)


def damaged(generator, length, vocabulary):
    """A paragraph, and a copy with blocks moved, dropped and added: long ones push the path out of the beam."""
    reference = [str(generator.randrange(vocabulary)) for _ in range(length)]
    hypothesis = list(reference)
    for _ in range(generator.randrange(1, 6)):
        start, size = generator.randrange(len(hypothesis) + 1), generator.choice([1, 2, 3, 12, 30, 45])
        block = hypothesis[start : start + size]
        del hypothesis[start : start + size]
        at = generator.randrange(len(hypothesis) + 1)
        hypothesis[at:at] = generator.choice([block, block, [], ["new"] * size])
    return hypothesis, reference


@given(words, words)
def test_edits_are_sacrebleus(hypothesis, reference):
    assert count_edits(hypothesis, reference) == translation_edit_rate(hypothesis, reference)[0]


@pytest.mark.parametrize(("length", "vocabulary"), [(30, 3), (60, 20), (90, 300), (130, 1000)])
def test_edits_are_sacrebleus_where_its_limits_bite(length, vocabulary):
    generator = random.Random(length)
    for _ in range(5):
        hypothesis, reference = damaged(generator, length, vocabulary)
        assert count_edits(hypothesis, reference) == translation_edit_rate(hypothesis, reference)[0]


@given(st.integers(0, 10**6), st.sampled_from([1, 2, 3, 7, 24, 25, 26, 60, 120]), st.integers(1, 160))
def test_the_beam_finds_sacrebleus_path_for_any_two_lengths(seed, length, reference_length):
    generator = random.Random(seed)
    text = [str(generator.randrange(40)) for _ in range(250)]
    hypothesis, reference = text[generator.randrange(60) :][:length], text[generator.randrange(60) :][:reference_length]
    distance, trace = BeamEditDistance(reference)(hypothesis)
    partners, missed, wrong = trace_to_alignment(trace.translate(str.maketrans("id", "di")))
    spelt, spelt_reference = spell(hypothesis, reference)
    beam = Beam(spelt_reference, len(spelt))
    table = beam.fill(spelt)
    assert table.distance == distance
    assert beam.trace(table) == ([0, *(partner + 1 for partner in partners.values())], wrong, missed)


@given(words, words)
def test_an_alignment_has_each_word_once_and_adds_up(hypothesis, reference):
    edits, moves, pairs = align(hypothesis, reference)
    assert sorted(word for word, _ in pairs if word is not None) == list(range(len(hypothesis)))
    assert [word for _, word in pairs if word is not None] == list(range(len(reference)))
    unequal = sum(None in pair or hypothesis[pair[0]] != reference[pair[1]] for pair in pairs)
    assert len(moves) + unequal == edits == translation_edit_rate(hypothesis, reference)[0]


def test_an_alignment_names_the_moved_words():
    assert align(list("cdabx"), list("abcde")) == (2, [[0, 1]], [(2, 0), (3, 1), (0, 2), (1, 3), (4, 4)])


@pytest.mark.parametrize(
    ("output", "post_edit", "expected"),
    [
        ("save the file", "Save the files", 100 / 3),
        ("我喜欢猫。", "我喜欢狗。", 20),
        ("保存 PDF 文件", "保存PDF文件", 0),
        ("one two three", "four", 100),
        ("", "", 0),
    ],
)
def test_hter(output, post_edit, expected):
    assert score("hter", [output], [post_edit]).score == pytest.approx(expected)


def test_a_segment_past_the_limit_is_refused():
    with pytest.raises(MtqeError, match=f"limit is {MAX_WORDS}"):
        score("ter", ["a " * (MAX_WORDS + 1)], ["b"])
