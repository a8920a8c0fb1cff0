"""Runs windows through the graph and the heads, on all cores."""

import math
import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open

from mtqe_plugin.predictors.neural.adapter import BLEND_NAME, PLAIN_BLEND, SENTENCE_OUTPUTS, Adapter, blended_score
from mtqe_plugin.predictors.neural.inputs import Window
from mtqe_plugin.predictors.neural.store import ModelFiles

# Smaller batches read the weights too often, and larger ones fall out of the processor's cache.
_BATCH_TOKENS = 384


class WindowResult(NamedTuple):
    outputs: dict[str, float]
    target_logits: list[float]  # of each token being wrong
    source_logits: list[float]  # of each token being mistranslated or left out
    hidden: NDArray[np.float32]  # the sentence head's units
    target_states: NDArray[np.float16] | None  # only where they were asked for
    score: float


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _session(graph: Path, *, unsigned_weights: bool = False) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # A batch on each core is faster than all cores on one batch.
    options.intra_op_num_threads = 1
    # Nearly every batch has a new shape, so planning its memory costs more than it saves.
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    if unsigned_weights:
        options.add_session_config_entry("session.x64quantprecision", "1")
    else:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(str(graph), options, ["CPUExecutionProvider"])


def products_saturate(probe: Path) -> bool:
    """True on x86 processors without VNNI. There, unsigned weights are slower but exact."""
    return bool((_session(probe).run(None, {})[0] != 255 * 127 * 64).any())


class Runtime:
    def __init__(self, files: ModelFiles, adapter: Adapter) -> None:
        onnxruntime.disable_telemetry_events()
        self._session = _session(files.graph, unsigned_weights=products_saturate(files.probe))
        self._embeddings = np.load(files.embeddings, mmap_mode="r")
        with safe_open(adapter.weights, "numpy") as weights:
            self._heads = {
                name: [weights.get_tensor(f"{name}.{part}").astype(np.float32) for part in ("weight", "bias")]
                for name in ("sentence_hidden", "sentence_out", "word_out")
            }
            names = weights.keys()
            self._blend = weights.get_tensor(BLEND_NAME).tolist() if BLEND_NAME in names else PLAIN_BLEND

    def run(self, windows: Sequence[Window], *, keep_states: bool = False) -> list[WindowResult]:
        """Only windows of one length share a batch, so there is no padding to sway a result."""
        by_length = defaultdict(list)
        for index, window in enumerate(windows):
            by_length[len(window.ids)].append(index)
        batches = []
        for length, indices in sorted(by_length.items(), reverse=True):
            count = min(len(indices), math.ceil(len(indices) * length / _BATCH_TOKENS))
            batches += [indices[first::count] for first in range(count)]
        results: dict[int, WindowResult] = {}
        run_batch = partial(self._run_batch, keep_states=keep_states)
        with ThreadPoolExecutor(_cores()) as pool:
            outcomes = pool.map(run_batch, ([windows[index] for index in batch] for batch in batches))
            for batch, outcome in zip(batches, outcomes, strict=True):
                results.update(zip(batch, outcome, strict=True))
        return [results[index] for index in range(len(windows))]

    def _run_batch(self, windows: list[Window], keep_states: bool) -> list[WindowResult]:
        rows, length = len(windows), len(windows[0].ids)
        records = self._embeddings[np.ravel([window.ids for window in windows])]
        inputs = {
            "words": records["values"] * records["scale"][:, None],
            "positions": np.tile(np.arange(length, dtype=np.int64), rows),
            "sides": np.array([window.sides for window in windows], np.int64).ravel(),
            "rows_and_length": np.array([rows, length], np.int64),
        }
        states = self._session.run(None, inputs)[0].reshape(rows, length, -1)
        return [
            self._read_heads(row, sum(window.sides), keep_states) for row, window in zip(states, windows, strict=True)
        ]

    def _read_heads(self, states: NDArray[np.float32], in_target: int, keep_states: bool) -> WindowResult:
        means = np.concatenate([states[:in_target].mean(axis=0), states[in_target:].mean(axis=0)])
        hidden = self._linear("sentence_hidden", means)
        hidden *= 0.5 + 0.5 * np.array([math.erf(value) for value in (hidden * 0.5**0.5).tolist()], np.float32)
        outputs = dict(zip(SENTENCE_OUTPUTS, self._linear("sentence_out", hidden).tolist(), strict=False))
        logits = self._linear("word_out", states)[:, 0].tolist()
        kept = states[1 : in_target - 1].astype(np.float16) if keep_states else None
        score = blended_score(outputs, self._blend)
        return WindowResult(outputs, logits[1 : in_target - 1], logits[in_target:-1], hidden, kept, score)

    def _linear(self, name: str, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
        weight, bias = self._heads[name]
        # Not BLAS, whose own threads would fight ours.
        return np.asarray(np.einsum("...i,oi->...o", inputs, weight) + bias)
