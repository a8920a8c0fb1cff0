"""Measures a trained model on development data, and writes its model folder."""

import json
import logging
import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save

from mtqe_plugin.correlation import pearson
from mtqe_plugin.model_folder import FORMAT_VERSION, MANIFEST_NAME
from mtqe_plugin.predictors.neural.adapter import SENTENCE_OUTPUTS, WEIGHTS_NAME, blended_rating
from mtqe_plugin.predictors.neural.labse import LABSE
from mtqe_plugin.training.batches import Row, collate, group_by_length
from mtqe_plugin.training.mlqe import PAIRS
from mtqe_plugin.training.model import Estimator

log = logging.getLogger(__name__)

# The threshold flags this share of the good translations in the development data.
_FALSE_ALARMS = 0.02
_WORD_CUTS = np.arange(-1.5, 0.55, 0.05)


@dataclass(frozen=True)
class _Prediction:
    row: Row
    rating: float
    words: list[tuple[float, bool]]  # the logit of each target word, and whether it is bad


def export(model: Estimator, development: list[Row], folder: Path) -> None:
    groups = _predict(model, development)
    pearsons = [
        pearson([p.rating for p in groups[pair]], [p.row.example.labels["z"][0] for p in groups[pair]]) or 0.0
        for pair in PAIRS
    ]
    words = [np.array([word for p in groups[pair] for word in p.words]).T for pair in PAIRS]
    mcc, cut = max((np.mean([pearson(logits >= cut, bad) or 0.0 for logits, bad in words]), cut) for cut in _WORD_CUTS)
    threshold = round(float(np.quantile([p.rating for p in groups["good"]], _FALSE_ALARMS)))
    log.info("development: mean Pearson %.3f %s, word MCC %.3f", np.mean(pearsons), np.round(pearsons, 3), mcc)
    for name, group in sorted(groups.items()):
        log.info(
            "below the threshold of %d: %.1f%% of %s",
            threshold,
            100 * np.mean([p.rating < threshold for p in group]),
            name,
        )

    weights = model.state_dict()
    # Moves the best cut between good and bad words to a risk of one half.
    weights["word_out.bias"] = weights["word_out.bias"] - float(cut)
    (folder / WEIGHTS_NAME).write_bytes(save({name: tensor.half() for name, tensor in weights.items()}))
    manifest = {
        "format": FORMAT_VERSION,
        "predictor": "neural",
        "encoder_revision": LABSE.revision,
        "threshold": threshold,
    }
    (folder / MANIFEST_NAME).write_text(json.dumps(manifest, indent=2) + "\n")


def _predict(model: Estimator, rows: list[Row]) -> dict[str, list[_Prediction]]:
    groups = defaultdict(list)
    with torch.no_grad(), torch.compiler.set_stance("force_eager"):
        for together in group_by_length(rows, random.Random(0)):
            batch = collate(together)
            sentences, tokens = model(batch.ids, batch.sides)
            ratings = [
                blended_rating(dict(zip(SENTENCE_OUTPUTS, outputs, strict=True))) for outputs in sentences.tolist()
            ]
            for row, rating, logits in zip(together, ratings, batch.pooled(tokens).tolist(), strict=True):
                words = [
                    (logit, bad)
                    for logit, (positions, bad, _) in zip(logits, row.words, strict=False)
                    if row.window.sides[positions[0]]
                ]
                groups[row.example.group].append(_Prediction(row, rating, words))
    return groups
