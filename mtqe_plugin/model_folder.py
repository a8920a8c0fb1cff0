"""A model is a folder of data. Its manifest names the installed predictor that runs it."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from mtqe_plugin.data import Estimate, Segment
from mtqe_plugin.errors import ModelError
from mtqe_plugin.files import read_text
from mtqe_plugin.languages import same_language

if TYPE_CHECKING:
    from numpy.typing import NDArray

MANIFEST_NAME = "model.json"
FORMAT_VERSION = 1
# A part is named by its content, so the manifest's digest stands for the whole model.
PART_NAME = re.compile(r"[a-z_]+-([0-9a-f]{16})\.safetensors")

Arrays = dict[str, "NDArray[Any]"]
_Values = TypeVar("_Values", float, "NDArray[Any]")


@dataclass(frozen=True)
class Scale:
    """The labels that the scores 0 and 100 stand for. Where lower is better, `worst` is the greater."""

    worst: float
    best: float

    def to_score(self, label: _Values) -> _Values:
        score: _Values = (label - self.worst) / (self.best - self.worst) * 100
        return score

    def to_label(self, score: _Values) -> _Values:
        label: _Values = score * ((self.best - self.worst) / 100) + self.worst
        return label

    def __str__(self) -> str:
        return f"{self.worst:g} (worst) to {self.best:g} (best)"


class TrainedModel:
    """What every folder written by `mtqe train` holds."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.manifest = folder, read_manifest(folder)
        self.digest = digest(json.dumps(self.manifest, sort_keys=True).encode())
        with self.understood():
            labels = self.manifest["labels"]
            self.scale, self.mean_label = Scale(float(labels["worst"]), float(labels["best"])), float(labels["mean"])
            self.threshold = float(self.manifest["threshold"])
            self._languages = [(str(source), str(target)) for source, target in self.manifest["languages"]]

    @staticmethod
    def find(folder: Path) -> "TrainedModel | None":
        return TrainedModel(folder) if "labels" in read_manifest(folder) else None

    @contextmanager
    def understood(self) -> Iterator[None]:
        """A context for reading the manifest, which people may edit."""
        try:
            yield
        except (KeyError, TypeError, ValueError) as error:
            cause = f"lacks {error}" if isinstance(error, KeyError) else f"has a wrong value ({error})"
            raise ModelError(f"{cause}; restore it, or train the model again", self.folder / MANIFEST_NAME) from error

    def part(self, name: str) -> Arrays:
        from safetensors.numpy import load

        if not (named := PART_NAME.fullmatch(name)):
            raise ModelError(f"names '{name}', which is no part of a model", self.folder / MANIFEST_NAME)
        path = self.folder / name
        if not path.is_file() or digest(data := path.read_bytes()) != named[1]:
            raise ModelError("is missing or damaged; restore it, or train the model again", path)
        return load(data)

    def abstention(self, segment: Segment) -> Estimate | None:
        for source, target in self._languages:
            if same_language(source, segment.source_lang) and same_language(target, segment.target_lang):
                return None
        pairs = ", ".join(" to ".join(pair) for pair in self._languages)
        reason = f"the model was trained on {pairs}, not on {segment.source_lang} to {segment.target_lang}"
        return Estimate(None, reasons=(reason,))


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST_NAME
    if not path.is_file():
        raise ModelError(f"is not a model folder: it has no {MANIFEST_NAME}", folder)
    try:
        manifest = json.loads(read_text(path).text)
    except json.JSONDecodeError as error:
        raise ModelError(f"is not valid JSON: {error.msg}", path, error.lineno, error.colno) from error
    if not isinstance(manifest, dict) or not isinstance(manifest.get("predictor"), str):
        raise ModelError("names no 'predictor'", path)
    if manifest.get("format") != FORMAT_VERSION:
        raise ModelError(
            f"has format {manifest.get('format')}, but this mtqe reads {FORMAT_VERSION}; upgrade mtqe", path
        )
    return manifest
