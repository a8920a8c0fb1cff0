"""The model folder of the `neural` predictor: `model.json` and `adapter.safetensors`."""

import hashlib
from collections.abc import Mapping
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


def blended_rating(outputs: Mapping[str, float]) -> float:
    """The rating sets the level. The z-score, which is free of each rater's habits, ranks better."""
    return RATING_CENTRE + RATING_SCALE * (outputs["rating"] + outputs["z"]) / 2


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
