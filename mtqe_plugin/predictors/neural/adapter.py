"""The model folder of the `neural` predictor: `model.json` and `adapter.safetensors`."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mtqe_plugin.errors import ModelError
from mtqe_plugin.files import read_bytes
from mtqe_plugin.model_folder import MANIFEST_NAME, read_manifest

SHIPPED_MODEL = Path(__file__).with_name("model")
WEIGHTS_NAME = "adapter.safetensors"

FAULTS = ("unrelated", "incomplete", "added", "reversed")
# The rating output is (rating - centre) / scale. All after the third are logits. An adapter may end after the fifth.
SENTENCE_OUTPUTS = ("rating", "z", "hter", *FAULTS, "critical")
RATING_CENTRE, RATING_SCALE = 70.0, 25.0
# Ratings within this margin of either end are squeezed, so that they keep their order.
_MARGIN = 10.0
# The tensor that weighs `evidence` into a rating, and what stands for it in an adapter that has none.
BLEND_NAME, PLAIN_BLEND = "blend", (RATING_CENTRE, RATING_SCALE / 2, RATING_SCALE / 2)


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def evidence(outputs: Mapping[str, float]) -> list[float]:
    """A constant, the three regressions, and the chance of each fault."""
    values = list(outputs.values())
    return [1.0, *values[:3], *map(sigmoid, values[3:])]


def blended_score(outputs: Mapping[str, float], blend: Sequence[float]) -> float:
    rating = sum(weight * value for weight, value in zip(blend, evidence(outputs), strict=False))
    if rating < _MARGIN:
        return _MARGIN * math.exp(rating / _MARGIN - 1)
    if rating > 100 - _MARGIN:
        return 100 - _MARGIN * math.exp((100 - rating) / _MARGIN - 1)
    return rating


@dataclass(frozen=True)
class Adapter:
    folder: Path
    digest: str
    encoder_revision: str
    threshold: float

    @property
    def weights(self) -> Path:
        return self.folder / WEIGHTS_NAME


def open_adapter(folder: Path) -> Adapter:
    manifest = read_manifest(folder)
    digest = hashlib.sha256(read_bytes(folder / WEIGHTS_NAME)).hexdigest()[:16]
    try:
        return Adapter(folder, digest, str(manifest["encoder_revision"]), float(manifest["threshold"]))
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError("needs an 'encoder_revision' and a numeric 'threshold'", folder / MANIFEST_NAME) from error
