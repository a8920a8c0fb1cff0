"""Trains the `quest` predictor."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from mtqe_plugin.learning.examples import Example, Labelling, find_scale
from mtqe_plugin.learning.fitted import MEAN, TRAINED, Fitted, Progress
from mtqe_plugin.learning.folds import FOLDS, Mask
from mtqe_plugin.learning.resources import Recipe, build_extractor, feature_ids
from mtqe_plugin.learning.selection import PASSES, Round, plot_selection, select
from mtqe_plugin.learning.svr import Parameters, fit_svr
from mtqe_plugin.predictors.quest.batch import Pairs
from mtqe_plugin.predictors.quest.extractor import Extractor, compressed
from mtqe_plugin.predictors.quest.features import FEATURES, LETTERS
from mtqe_plugin.predictors.quest.letters import BITS, Letters, count_runs
from mtqe_plugin.predictors.quest.tagging import InstalledTagger
from mtqe_plugin.predictors.regression import Floats, Regression

_LEAST_PAIRS_WITH_A_RUN, _RIDGE = 3, 3.0


@dataclass(frozen=True)
class _Model:
    columns: list[int]
    rounds: list[Round]
    regression: Regression
    parameters: Parameters
    letters: Letters | None


def train_quest(
    examples: Sequence[Example],
    labelling: Labelling,
    recipe: Recipe,
    progress: Progress,
    *,
    selects: bool = False,
    plot: Path | None = None,
    threshold: float | None = None,
) -> Fitted:
    segments = [example.segment for example in examples]
    scale = find_scale(np.array([example.label for example in examples]), labelling)
    if recipe.corpus is None and all(example.post_edit for example in examples):
        recipe = replace(recipe, corpus=[replace(e.segment, target=e.post_edit or "") for e in examples])
    pairs = Pairs.of(segments)
    extractor = build_extractor(segments, pairs, recipe, progress)
    table = compressed(extractor.table(pairs))
    result = Fitted(examples, scale, extractor.held_out[:, 2])
    if selects and (constant := [name for name, span in zip(extractor.ids, np.ptp(table, 0), strict=True) if not span]):
        logging.getLogger(__name__).info("features %s never vary; a larger --corpus may help", ", ".join(constant))
    models: list[_Model] = []

    def fit(rows: Mask) -> _Model:
        """Selection and the grid search see only these rows."""
        stage = f"fold {len(models) + 1} of {FOLDS}" if len(models) < FOLDS else "all folds"
        scores, folds, rounds = result.scores[rows], result.folds[rows], []
        if selects:
            rounds = select(
                table[rows], result.labels[rows], folds, lambda n, done: progress(f"{stage}, round {n}", done, PASSES)
            )
        columns = rounds[-1].kept if rounds else list(range(table.shape[1]))
        regression, parameters = fit_svr(table[rows][:, columns], scores, folds)
        letters = None
        if LETTERS in feature_ids(recipe.features):
            letters = _fit_letters(pairs.where(rows), scores - regression.predict(table[rows][:, columns]))
        models.append(_Model(columns, rounds, regression, parameters, letters))
        progress("fitting", len(models), FOLDS + 1)
        return models[-1]

    def predict(fitted: Mask, tested: Mask) -> Floats:
        model = fit(fitted)
        scores = model.regression.predict(table[tested][:, model.columns])
        return (scores + model.letters.score(pairs.where(tested))).clip(0, 100) if model.letters else scores

    result.cross_validate(TRAINED, predict)
    model = fit(np.full(len(table), True))
    if plot:
        plot_selection(model.rounds, plot)
    result.manifest["predictor"] = "quest"
    result.figures["svr"] = model.parameters._asdict()
    result.conclude(MEAN, TRAINED, threshold)
    _store(result, extractor, model)
    return result


def _fit_letters(pairs: Pairs, errors: Floats) -> Letters:
    """A ridge regression on what the SVR leaves over."""
    rows, hashes, counts = count_runs(pairs)
    seen = np.bincount(hashes, minlength=2**BITS)
    rarity = np.where(seen >= _LEAST_PAIRS_WITH_A_RUN, 1 + np.log((1 + len(errors)) / (1 + seen)), 0)
    matrix = normalize(csr_matrix((counts * rarity[hashes], (rows, hashes)), (len(errors), 2**BITS)))
    # Centred, so that it does not pull the SVR from the median, which is best for MAE, to the mean.
    ridge = Ridge(_RIDGE, fit_intercept=False, solver="lsqr").fit(matrix, errors - errors.mean())
    return Letters(rarity.astype(np.float32), ridge.coef_.astype(np.float32))


def _store(result: Fitted, extractor: Extractor, model: _Model) -> None:
    ids = [extractor.ids[column] for column in model.columns]
    needs = {need for name in ids for need in FEATURES[name].needs}
    sets = [{kind: made for kind, made in resources.items() if kind in needs} for resources in extractor.resources]
    installed = {kind: made for kind, made in sets[0].items() if isinstance(made, InstalledTagger)}
    result.manifest |= {
        "features": ids,
        "regression": result.add_part("regression", asdict(model.regression)),
        "letters": model.letters and result.add_part("letters", asdict(model.letters)),
        "held_out": result.add_part("held_out", {"held_out": extractor.held_out}),
        "taggers": {kind: [tagger.name, tagger.language] for kind, tagger in installed.items()},
        "resources": [
            {kind: result.add_part(kind, made.arrays()) for kind, made in resources.items() if kind not in installed}
            for resources in sets
        ],
    }
