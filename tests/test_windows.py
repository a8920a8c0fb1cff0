import random
import re

from hypothesis import given
from hypothesis import strategies as st

from mtqe_plugin.predictors.neural.inputs import MAX_WINDOW_TOKENS
from mtqe_plugin.predictors.neural.windows import divide
from mtqe_plugin.predictors.neural.wordpiece import Token


def side(lengths):
    """Sentences of these lengths. A token's id is the number of its sentence."""
    text = " ".join(" ".join([f"W{number}"] * length) + "." for number, length in enumerate(lengths))
    return text, [Token(int(word[1]), *word.span()) for word in re.finditer(r"W(\d+)", text)]


LENGTHS = st.lists(st.integers(1, 30) | st.integers(1, 700), min_size=1, max_size=40)


@given(LENGTHS, LENGTHS)
def test_every_token_is_in_a_window_that_fits(target_lengths, source_lengths):
    (target, target_tokens), (source, source_tokens) = side(target_lengths), side(source_lengths)
    windows = [(target_tokens[t], source_tokens[s]) for t, s in divide(target, target_tokens, source, source_tokens)]
    assert all(t and s and len(t) + len(s) <= MAX_WINDOW_TOKENS for t, s in windows)
    assert {token for t, _ in windows for token in t} == set(target_tokens)
    assert {token for _, s in windows for token in s} == set(source_tokens)


def test_a_window_holds_the_same_sentences_on_both_sides():
    rng = random.Random(0)
    lengths = [rng.randint(5, 40) for _ in range(200)]
    target, source = side([round(length * rng.uniform(1.1, 1.5)) for length in lengths]), side(lengths)
    windows = divide(*target, *source)
    assert len(windows) > 30
    assert all({t.id for t in target[1][ours]} == {t.id for t in source[1][theirs]} for ours, theirs in windows)
