"""Our names for the parts of a BERT layer, and where a checkpoint keeps them."""

import numpy as np
from numpy.typing import NDArray

HEAD_SIZE = 64
LAYER_NORM_EPSILON = 1e-12

LINEARS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attention_out": ("attention.output.dense",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
}
NORMS = {"attention_norm": "attention.output.LayerNorm", "output_norm": "output.LayerNorm"}
# The adapter's mask that narrows each linear layer, and whether that takes its outputs or its inputs.
PRUNED = {
    "qkv": ("kept_heads", True),
    "attention_out": ("kept_heads", False),
    "up": ("kept_neurons", True),
    "down": ("kept_neurons", False),
}


def kept_channels(linear: str, mask: NDArray[np.bool_]) -> NDArray[np.intp]:
    size = HEAD_SIZE if PRUNED[linear][0] == "kept_heads" else 1
    return np.flatnonzero(np.tile(mask.repeat(size), len(LINEARS[linear])))
