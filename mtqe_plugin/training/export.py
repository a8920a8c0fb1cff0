"""Writes a trained model's folder, calibrated on development data through the path that users run."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from mtqe_plugin.model_folder import FORMAT_VERSION, MANIFEST_NAME, Arrays
from mtqe_plugin.predictors.neural.adapter import BLEND_NAME, WEIGHTS_NAME, Adapter
from mtqe_plugin.predictors.neural.bert import PRUNED, kept_channels
from mtqe_plugin.predictors.neural.graph import write_graph
from mtqe_plugin.predictors.neural.labse import LABSE
from mtqe_plugin.predictors.neural.runtime import Runtime, WindowResult
from mtqe_plugin.predictors.neural.store import ModelFiles
from mtqe_plugin.training.batches import Row
from mtqe_plugin.training.calibration import calibrate
from mtqe_plugin.training.model import Estimator


def export(model: Estimator, files: ModelFiles, development: list[Row], folder: Path) -> None:
    weights = adapter_of(model)
    calibration = calibrate(development, run_as_shipped(weights, files, development))
    weights[BLEND_NAME] = np.array(calibration.blend, np.float32)
    # Moves the best cut between good and bad words to a risk of one half.
    weights["word_out.bias"] -= calibration.word_cut
    (folder / WEIGHTS_NAME).write_bytes(save(weights))
    manifest = {
        "format": FORMAT_VERSION,
        "predictor": "neural",
        "encoder_revision": LABSE.revision,
        "threshold": calibration.threshold,
    }
    (folder / MANIFEST_NAME).write_text(json.dumps(manifest, indent=2) + "\n")


def adapter_of(model: Estimator) -> Arrays:
    """What pruned units were given is zeroed, so that the file packs smaller."""
    weights = {name: tensor.half().numpy().copy() for name, tensor in model.state_dict().items()}
    for number in range(len(model.stack)):
        for name, (units, is_output) in PRUNED.items():
            factor = (
                weights[f"layers.{number}.{name}.lora_b"] if is_output else weights[f"layers.{number}.{name}.lora_a"].T
            )
            factor[kept_channels(name, weights[f"layers.{number}.{units}"] == 0)] = 0
    return weights


def run_as_shipped(weights: Arrays, files: ModelFiles, rows: list[Row]) -> list[WindowResult]:
    with tempfile.TemporaryDirectory() as scratch:
        adapter = Adapter(Path(scratch), "", LABSE.revision, 0)
        adapter.weights.write_bytes(save(weights))
        write_graph(files.layers, adapter.weights, graph := Path(scratch, "graph.onnx"))
        return Runtime(replace(files, graph=graph), adapter).run([row.window for row in rows])
