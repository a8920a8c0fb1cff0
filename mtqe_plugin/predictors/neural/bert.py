"""Our names for the parts of a BERT layer, and where a checkpoint keeps them."""

HEAD_SIZE = 64
LAYER_NORM_EPSILON = 1e-12

LINEARS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attention_out": ("attention.output.dense",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
}
NORMS = {"attention_norm": "attention.output.LayerNorm", "output_norm": "output.LayerNorm"}
