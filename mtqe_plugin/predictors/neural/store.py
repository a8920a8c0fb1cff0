"""The converted encoder in the user's cache. A file is either whole or absent there."""

import json
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mtqe_plugin.errors import DownloadNeededError, ModelError
from mtqe_plugin.files import atomically
from mtqe_plugin.hooks import PredictorSetup
from mtqe_plugin.predictors.neural.adapter import Adapter
from mtqe_plugin.predictors.neural.labse import VOCABULARY_NAME, Encoder

log = logging.getLogger(__name__)

# Raise the first when conversion.py writes something else, which costs users a new download; the second for graph.py.
CONVERSION_VERSION, GRAPH_VERSION = 1, 1
_SIZES_NAME = "sizes.json"


@dataclass(frozen=True)
class ModelFiles:
    vocabulary: Path
    embeddings: Path
    layers: Path  # without any adapter, so that a new adapter needs no new download
    probe: Path
    graph: Path


class Store:
    def __init__(self, encoder: Encoder, adapter: Adapter, setup: PredictorSetup) -> None:
        self._encoder, self._adapter, self._setup = encoder, adapter, setup
        self.folder = setup.cache_dir / f"encoder-{encoder.revision[:12]}-{CONVERSION_VERSION}"
        names = (
            VOCABULARY_NAME,
            "embeddings.npy",
            "layers.safetensors",
            "probe.onnx",
            f"graph{GRAPH_VERSION}-{adapter.digest}.onnx",
        )
        self._files = ModelFiles(*(self.folder / name for name in names))

    def ready_files(self) -> ModelFiles:
        """Downloads and converts whatever is missing."""
        files = self._files
        if not self._are_whole(files.vocabulary, files.embeddings, files.probe, files.graph):
            try:
                with self._locked():
                    self._prepare()
            except OSError as error:
                advice = "it needs 3 GB at first; MTQE_CACHE_DIR names another folder"
                raise ModelError(f"cannot hold the model: {error.strerror or error}; {advice}", self.folder) from error
        return files

    def _prepare(self) -> None:
        from mtqe_plugin.predictors.neural import conversion, download, graph

        files, staging = self._files, self.folder / "download"
        for left_by_a_killed_run in self.folder.glob("*.partial"):
            left_by_a_killed_run.unlink()
        if not self._are_whole(files.vocabulary, files.embeddings, files.layers):
            published = self._setup.encoder_dir or staging
            if self._setup.encoder_dir:
                download.verify(self._encoder, published)
            elif self._setup.may_download:
                download.download(self._encoder, published, self._setup.on_download)
            else:
                raise DownloadNeededError(self._encoder.size)
            log.info("converting the encoder into %s", self.folder)
            with self._writing(files.vocabulary) as path:
                shutil.copyfile(published / VOCABULARY_NAME, path)
            with self._writing(files.embeddings) as path:
                conversion.write_embeddings(published, path)
            with self._writing(files.layers) as path:
                conversion.write_layers(published, path)
        shutil.rmtree(staging, ignore_errors=True)
        if not self._are_whole(files.probe, files.graph):
            with self._writing(files.probe) as path:
                graph.write_probe(path)
            with self._writing(files.graph) as path:
                graph.write_graph(files.layers, self._adapter.weights, path)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        self.folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder / "lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            log.warning("waiting for another mtqe process, which is preparing the model")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _sizes(self) -> dict[str, int]:
        try:
            return dict(json.loads((self.folder / _SIZES_NAME).read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _are_whole(self, *paths: Path) -> bool:
        """Sizes are compared too, because a copied or restored cache may be cut short."""
        sizes = self._sizes()
        return all(os.path.isfile(path) and path.stat().st_size == sizes.get(path.name) for path in paths)

    @contextmanager
    def _writing(self, path: Path) -> Iterator[Path]:
        with atomically(path) as partial:
            yield partial
        with atomically(self.folder / _SIZES_NAME) as partial:
            partial.write_text(json.dumps(self._sizes() | {path.name: path.stat().st_size}))
