"""A fitted model: how it did on held-out folds, and its folder."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save

from mtqe_plugin.correlation import agreement
from mtqe_plugin.errors import ConfigError, MtqeError
from mtqe_plugin.files import atomically
from mtqe_plugin.learning.examples import Example, poor_score
from mtqe_plugin.learning.folds import Folds, Mask, splits
from mtqe_plugin.model_folder import FORMAT_VERSION, MANIFEST_NAME, PART_NAME, Arrays, Scale, TrainedModel, digest
from mtqe_plugin.predictors.regression import Floats
from mtqe_plugin.version import VERSION

MEAN, TRAINED = "the mean", "trained"

Progress = Callable[[str, int, int], None]  # a stage's name, its steps done, and its steps

# A gain must be this many standard errors: one-sided, at 5%.
_LEAST_GAIN = 1.645


@dataclass
class Fitted:
    examples: Sequence[Example]
    scale: Scale
    folds: Folds
    manifest: dict[str, Any] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    held_out: dict[str, Floats] = field(default_factory=dict)  # each rival's scores; the last is what is saved
    figures: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.labels = np.array([example.label for example in self.examples])
        self.scores = self.scale.to_score(self.labels)
        self.cross_validate(MEAN, lambda fitted, tested: np.full(tested.sum(), self.scores[fitted].mean()))

    def cross_validate(self, name: str, predict: Callable[[Mask, Mask], Floats]) -> None:
        self.held_out[name] = np.zeros(len(self.scores))
        for fitted, tested in splits(self.folds):
            self.held_out[name][tested] = predict(fitted, tested)

    def errors(self, name: str) -> Floats:
        return np.asarray(np.abs(self.held_out[name] - self.scores))

    def beats(self, rival: str) -> bool:
        """By more than chance. Translations of one source count as one case."""
        _, sources = np.unique([hash(example.segment.source) for example in self.examples], return_inverse=True)
        gains = np.bincount(sources, self.errors(rival) - self.errors(TRAINED))
        return bool(gains.mean() > _LEAST_GAIN * gains.std(ddof=1) / len(gains) ** 0.5)

    def add_part(self, kind: str, arrays: Arrays) -> str:
        data = save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
        name = f"{kind}-{digest(data)}.safetensors"
        self.files[name] = data
        return name

    def conclude(self, rival: str, saved: str, threshold: float | None) -> None:
        """Records the held-out figures, on the labels' scale, and the threshold with what it would have flagged."""
        poor = poor_score(self.scale, self.scores)
        threshold = poor if threshold is None else threshold
        flagged, is_poor = self.held_out[saved] < threshold, self.scores < poor
        rows = {name: agreement(self.scale.to_label(scores), self.labels) for name, scores in self.held_out.items()}
        # The folds' means differ only by chance, so their correlations say nothing.
        rows[MEAN] |= {"pearson": None, "spearman": None}
        counts = {"flagged": flagged, "poor": is_poor, "both": flagged & is_poor}
        flags = {"poor_label": self.scale.to_label(poor)} | {name: int(mask.sum()) for name, mask in counts.items()}
        self.figures |= {"segments": len(self.labels), "held_out": rows, "flags": flags}
        self.figures |= {"rival": rival, "is_better": self.beats(rival), "saved": saved}
        languages = {(example.segment.source_lang, example.segment.target_lang) for example in self.examples}
        self.manifest |= {
            "languages": sorted(languages),
            "labels": {"worst": self.scale.worst, "best": self.scale.best, "mean": float(self.labels.mean())},
            "threshold": threshold,
        }

    def save(self, folder: Path) -> None:
        """The manifest goes last, so an earlier model there stays whole until the new one is."""
        require_writable(folder)
        folder.mkdir(parents=True, exist_ok=True)
        manifest = {"format": FORMAT_VERSION, "mtqe": VERSION, **self.manifest, "training": self.figures}
        for name, data in (self.files | {MANIFEST_NAME: f"{json.dumps(manifest, indent=2)}\n".encode()}).items():
            with atomically(folder / name) as partial:
                partial.write_bytes(data)
        for path in folder.iterdir():
            if PART_NAME.fullmatch(path.name) and path.name not in self.files:
                path.unlink()


def require_writable(folder: Path) -> None:
    """For the start of training too. Only a model that `mtqe train` wrote is ever replaced."""
    if not (nearest := next(path for path in (folder, *folder.absolute().parents) if path.exists())).is_dir():
        raise ConfigError("is a file; --output names a folder", nearest)
    if not os.access(nearest, os.W_OK):
        raise ConfigError("cannot be written to", nearest)
    if (folder / MANIFEST_NAME).exists():
        with suppress(MtqeError):
            TrainedModel(folder)
            return
        raise ConfigError(f"has a {MANIFEST_NAME} that 'mtqe train' did not write; choose another folder", folder)
