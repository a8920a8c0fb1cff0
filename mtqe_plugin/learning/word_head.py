"""Fits word risks to a team's tags: a logistic regression that starts from the adapter's own logit."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from mtqe_plugin.correlation import pearson
from mtqe_plugin.learning.examples import Example
from mtqe_plugin.learning.folds import Folds, Mask, splits
from mtqe_plugin.predictors.neural.heads import Reading
from mtqe_plugin.predictors.regression import Floats

_MOST_WORDS, _LEAST_OF_A_KIND = 50_000, 20
_PENALTY = 300.0


def fit_word_head(
    examples: Sequence[Example], readings: Sequence[Reading], folds: Folds
) -> tuple[Floats | None, dict[str, float] | None]:
    """The weights, if they beat the adapter's risks on held-out folds, and the MCC of both."""
    words = [
        (row, bad, fold) for e, r, fold in zip(examples, readings, folds, strict=True) for row, bad in _tagged(e, r)
    ]
    words = words[:: len(words) // _MOST_WORDS + 1]
    is_bad, word_folds = np.array([bad for _, bad, _ in words], bool), np.array([fold for *_, fold in words])
    if min(is_bad.sum(), (~is_bad).sum()) < _LEAST_OF_A_KIND:
        return None, None
    rows = np.column_stack([np.array([row for row, *_ in words], np.float32), np.ones(len(words), np.float32)])
    logits = np.zeros(len(rows))
    for fitted, tested in splits(word_folds):
        logits[tested] = rows[tested] @ _fit(rows[fitted], is_bad[fitted])

    def mcc(chosen: Mask) -> list[float]:
        return [pearson(found[chosen] >= 0, is_bad[chosen]) or 0.0 for found in (rows[:, 0], logits)]

    before, after = mcc(np.full(len(rows), True))
    # Five wins in five folds come by chance 3 times in 100.
    is_better = after > before and all(old < new for old, new in (mcc(tested) for _, tested in splits(word_folds)))
    return _fit(rows, is_bad) if is_better else None, {"mcc_before": before, "mcc_after": after}


def _tagged(example: Example, reading: Reading) -> Iterator[tuple[NDArray[np.float16], bool]]:
    if example.tags is not None:
        bad = {offset for span, is_bad in example.tags.items() if is_bad for offset in range(*span)}
        yield from ((row, reading.estimate.words[index].start in bad) for index, row in reading.words.items())


def _fit(rows: NDArray[np.float32], is_bad: Mask) -> Floats:
    prior = np.zeros(rows.shape[1])
    prior[0] = 1
    penalties = np.array([1, *[_PENALTY] * (len(prior) - 2), 1e-3])
    # Halfway to balanced classes, or a team that edits little would never see a word marked.
    counts = np.bincount(is_bad, minlength=2).clip(min=1)
    emphasis = np.where(is_bad, (counts[0] / counts[1]) ** 0.5, 1)

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits, pull = (rows @ weights.astype(np.float32)).astype(float), penalties * (weights - prior)
        value = emphasis @ (np.logaddexp(0, logits) - is_bad * logits) + pull @ (weights - prior) / 2
        return value, (emphasis * (expit(logits) - is_bad)).astype(np.float32) @ rows + pull

    return np.asarray(minimize(loss, prior, jac=True, method="L-BFGS-B", options={"maxiter": 100}).x)
