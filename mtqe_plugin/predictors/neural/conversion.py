"""Shrinks the published encoder to what the estimator reads."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

from mtqe_plugin.predictors.neural.labse import WEIGHTS_NAME

_WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"
_ROWS_AT_A_TIME = 8192


def quantize_rows(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / np.float32(127)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def write_embeddings(published: Path, output: Path) -> None:
    """One record for each subword: int8 values and their scale."""
    with safe_open(published / WEIGHTS_NAME, "numpy") as weights:
        count, width = weights.get_slice(_WORD_EMBEDDINGS).get_shape()
    record = np.dtype([("scale", "<f4"), ("values", "i1", (width,))])
    with output.open("wb") as file:
        header = {"descr": record.descr, "fortran_order": False, "shape": (count,)}
        np.lib.format.write_array_header_1_0(file, header)
        for start in range(0, count, _ROWS_AT_A_TIME):
            # Opened anew, so that the rows already read leave memory.
            with safe_open(published / WEIGHTS_NAME, "numpy") as weights:
                rows = weights.get_slice(_WORD_EMBEDDINGS)[start : min(count, start + _ROWS_AT_A_TIME)]
            records = np.empty(len(rows), record)
            records["values"], records["scale"] = quantize_rows(rows)
            file.write(records.tobytes())


def write_layers(published: Path, output: Path) -> None:
    with safe_open(published / WEIGHTS_NAME, "numpy") as weights:
        names = weights.keys()
        kept = {name: weights.get_tensor(name).astype(np.float16) for name in names if name != _WORD_EMBEDDINGS}
    output.write_bytes(save(kept))
