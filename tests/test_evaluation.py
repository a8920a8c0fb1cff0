import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mtqe_plugin import Estimate, MtqeError, Segment, Verdict, WordRisk
from mtqe_plugin.correlation import pearson, spearman
from mtqe_plugin.evaluation import evaluate, read_labels, read_tags


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(-50, 50)), min_size=1, max_size=30))
def test_correlations_agree_with_scipy(pairs):
    first, second = zip(*pairs, strict=True)
    if len(set(first)) == 1 or len(set(second)) == 1:
        assert pearson(first, second) is spearman(first, second) is None
    else:
        assert pearson(first, second) == pytest.approx(stats.pearsonr(first, second)[0], abs=1e-9)
        assert spearman(first, second) == pytest.approx(stats.spearmanr(first, second)[0], abs=1e-9)


def test_figures_leave_abstentions_out():
    def verdict(score, *risks):
        words = tuple(WordRisk(2 * index, 2 * index + 1, risk) for index, risk in enumerate(risks))
        return Verdict(Segment("s", "a b"), (), Estimate(score, words, ("why",)))

    verdicts = [verdict(10, 0.9, 0.6), verdict(None, 0, 0), verdict(50, 0.1, 0.2)]
    figures = evaluate(verdicts, [13, 99, 46], [[True, False], [True, True], [False, False]])
    # One true and one false positive, two true negatives: 2 / sqrt(2 * 1 * 3 * 2).
    expected = {"mae": 3.5, "rmse": math.sqrt(12.5), "pearson": 1, "word_mcc": 2 / math.sqrt(12), "abstained": 1}
    assert {name: figures[name] for name in expected} == pytest.approx(expected)


def test_labels_are_read_as_saved(write):
    assert read_labels(write("labels", "\ufeff1\r\n -2.5 \r\n\r\n")) == [1, -2.5]
    assert read_tags(write("tags", "OK bad\nOK BAD OK\n"), [Segment("s", "a b"), Segment("s", "c")]) == [
        [False, True],
        [True],
    ]


@pytest.mark.parametrize("content", ["1\n72,5\n", "1\ninf\n", "1\ngood\n3\n"])
def test_a_label_that_is_no_number_gets_its_line(write, content):
    with pytest.raises(MtqeError, match="labels:2:1: expected one number"):
        read_labels(write("labels", content))
