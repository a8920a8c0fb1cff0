"""The loss, and the optimiser loop with its checkpoints."""

import logging
import math
import os
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mtqe_plugin.predictors.neural.adapter import RATING_CENTRE, RATING_SCALE
from mtqe_plugin.training.batches import Batch, Row, collate
from mtqe_plugin.training.layers import Gates
from mtqe_plugin.training.model import Estimator
from mtqe_plugin.training.pruning import Pruner

log = logging.getLogger(__name__)

# In the order of SENTENCE_OUTPUTS: three regressions, then the classifications.
_CENTRES = torch.tensor([RATING_CENTRE, 0, 0])
_SCALES = torch.tensor([RATING_SCALE, 1, 1])
_REGRESSION_WEIGHTS = torch.tensor([0.6, 1.2, 3.0])
_CLASSIFICATION_WEIGHTS = torch.tensor([0.3, 0.4, 0.3, 0.8, 0.9])
_WORD_WEIGHT = 3.5 / 20  # per sentence of twenty words
_TYPICAL_BATCH = 32
_LEARNING_RATE = 5.5e-4
_WARM_UP_STEPS = 100
_CHECKPOINT_STEPS = 200
# When, as a share of the run, and how much of all the pruning is done by then.
_PRUNING = {0.06: 0.4, 0.1: 0.7, 0.14: 0.9, 0.18: 1.0}


def _loss(model: Estimator, batch: Batch, gates: list[Gates] | None) -> Tensor:
    sentences, tokens = model(batch.ids, batch.sides, gates)
    values, logits = sentences[:, :3], sentences[:, 3:]
    low, high = ((bound[:, :3] - _CENTRES) / _SCALES for bound in (batch.low, batch.high))
    misses = (values - values.detach().clamp(low, high)).abs()
    # A planted fault that cannot be seen, or a "good" translation that is none, must not outweigh people's ratings.
    regression = torch.where((low < high) & (misses > 1), 2 * misses - 1, misses.square()) * _REGRESSION_WEIGHTS
    classes = batch.low[:, 3:]
    classification = functional.binary_cross_entropy_with_logits(
        logits, classes.clamp(min=0), weight=classes.isfinite() * _CLASSIFICATION_WEIGHTS, reduction="sum"
    )
    words = functional.binary_cross_entropy_with_logits(
        batch.pooled(tokens), batch.word_is_bad, weight=batch.word_weights * _WORD_WEIGHT, reduction="sum"
    )
    total: Tensor = regression.sum() + classification + words
    return total / _TYPICAL_BATCH


def fit(model: Estimator, groups: list[list[Row]], checkpoint: Path, *, keep: float, pace: float) -> None:
    """Trains on the batches in order, going on from any checkpoint. `pace` scales the learning rate."""
    optimizer = torch.optim.AdamW(model.parameters(), _LEARNING_RATE * pace, weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / len(groups))
    )
    pruner = Pruner(model.stack)
    cuts = {math.ceil(when * len(groups)): 1 - (1 - keep) * done for when, done in _PRUNING.items() if keep < 1}
    parts: dict[str, Any] = {"model": model, "optimizer": optimizer, "schedule": schedule, "pruner": pruner}
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, weights_only=True).items():
            parts[name].load_state_dict(state)
    losses, started = [], time.monotonic()
    for step in range(schedule.last_epoch + 1, len(groups) + 1):
        gates = pruner.gates(len(groups[step - 1])) if step <= max(cuts, default=0) else None
        loss = _loss(model, collate(groups[step - 1]), gates)
        loss.backward()
        if gates:
            pruner.observe(gates)
        if step in cuts:
            pruner.prune(cuts[step])
            log.info(
                "heads and neurons: %s", [(int(x.kept_heads.sum()), int(x.kept_neurons.sum())) for x in model.stack]
            )
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % 50 == 0:
            log.info(
                "step %d of %d, loss %.3f, %.0f s", step, len(groups), np.mean(losses[-50:]), time.monotonic() - started
            )
        if step % _CHECKPOINT_STEPS == 0 or step == len(groups):
            torch.save({name: part.state_dict() for name, part in parts.items()}, checkpoint.with_suffix(".part"))
            os.replace(checkpoint.with_suffix(".part"), checkpoint)
