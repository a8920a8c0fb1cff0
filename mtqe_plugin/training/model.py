"""LaBSE's layers, frozen, with low-rank adapters and the sentence and word heads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from mtqe_plugin.predictors.neural.adapter import SENTENCE_OUTPUTS
from mtqe_plugin.predictors.neural.bert import HEAD_SIZE, LAYER_NORM_EPSILON, LINEARS, NORMS

_RANKS = {"qkv": 32, "attention_out": 16, "up": 16, "down": 16}
_HIDDEN_UNITS = 256


def _quantize_rows(matrix: Tensor) -> tuple[Tensor, Tensor]:
    scale = matrix.abs().amax(-1, keepdim=True).clamp(min=1e-20) / 127
    return (matrix * (1 / scale)).round().to(torch.int8), scale


class _Int8Product(torch.autograd.Function):
    """A frozen weight's product and its input gradient in int8: three times as fast on a CPU."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, weight_scale: Tensor) -> Tensor:
        ctx.save_for_backward(weight, weight_scale)
        quantized, scale = _quantize_rows(inputs)
        return torch._int_mm(quantized, weight.T) * scale * weight_scale

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        weight, weight_scale = ctx.saved_tensors
        quantized, scale = _quantize_rows(gradient * weight_scale)
        return torch._int_mm(quantized, weight) * scale, None, None


class _AdaptedLinear(nn.Module):
    weight: Tensor
    scale: Tensor
    bias: Tensor

    def __init__(self, weight: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        quantized, scale = _quantize_rows(weight)
        for name, tensor in (("weight", quantized), ("scale", scale.flatten()), ("bias", bias)):
            self.register_buffer(name, tensor, persistent=False)
        outputs, inputs = weight.shape
        self.lora_a = nn.Parameter(torch.empty(rank, inputs).uniform_(-(inputs**-0.5), inputs**-0.5))
        self.lora_b = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        frozen: Tensor = _Int8Product.apply(inputs, self.weight, self.scale)  # type: ignore[no-untyped-call]
        return frozen + self.bias + inputs @ self.lora_a.T @ self.lora_b.T


def _layer_norm(encoder: Any, name: str) -> nn.LayerNorm:
    weights = {part: encoder.get_tensor(f"{name}.{part}") for part in ("weight", "bias")}
    norm = nn.LayerNorm(len(weights["bias"]), eps=LAYER_NORM_EPSILON)
    norm.load_state_dict(weights)
    return norm


class _Layer(nn.ModuleDict):
    def __init__(self, encoder: Any, number: int) -> None:
        super().__init__()
        prefix = f"encoder.layer.{number}"
        for name, parts in LINEARS.items():
            weight, bias = (
                torch.cat([encoder.get_tensor(f"{prefix}.{part}.{kind}") for part in parts])
                for kind in ("weight", "bias")
            )
            self[name] = _AdaptedLinear(weight, bias, _RANKS[name])
        for name, part in NORMS.items():
            self[name] = _layer_norm(encoder, f"{prefix}.{part}")

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        rows, length, width = states.shape
        flat = states.reshape(-1, width)
        query, key, value = self["qkv"](flat).view(rows, length, 3, -1, HEAD_SIZE).permute(2, 0, 3, 1, 4)
        attention = (query @ key.transpose(-1, -2) * HEAD_SIZE**-0.5 + padding).softmax(-1)
        mixed = (attention @ value).transpose(1, 2).reshape(-1, width)
        flat = self["attention_norm"](flat + self["attention_out"](mixed))
        result: Tensor = self["output_norm"](flat + self["down"](functional.gelu(self["up"](flat))))
        return result.view(rows, length, width)


class Estimator(nn.Module):
    """Its `state_dict` is the adapter: nothing frozen is in it."""

    def __init__(self, encoder_weights: Path, layers: Sequence[int]) -> None:
        super().__init__()
        with safe_open(encoder_weights, "pt") as encoder:
            self._words = encoder.get_tensor("embeddings.word_embeddings.weight")
            self._positions = (
                encoder.get_tensor("embeddings.position_embeddings.weight")
                + encoder.get_tensor("embeddings.token_type_embeddings.weight")[0]
            )
            self.embedding_norm = _layer_norm(encoder, "embeddings.LayerNorm")
            self.layers = nn.ModuleDict({str(number): _Layer(encoder, number) for number in layers})
        width = self._words.shape[1]
        self.target_vector = nn.Parameter(torch.zeros(width))
        self.sentence_hidden = nn.Linear(2 * width, _HIDDEN_UNITS)
        self.sentence_out = nn.Linear(_HIDDEN_UNITS, len(SENTENCE_OUTPUTS))
        self.word_out = nn.Linear(width, 1)

    def forward(self, ids: Tensor, sides: Tensor) -> tuple[Tensor, Tensor]:
        """The sentence outputs of each row, and the logit of each token."""
        in_target, in_source = (sides == 1)[..., None], (sides == 0)[..., None]
        states = self.embedding_norm(
            self._words[ids] + self._positions[: ids.shape[1]] + in_target * self.target_vector
        )
        padding = (sides < 0)[:, None, None, :] * -1e4
        for layer in self.layers.values():
            states = layer(states, padding)
        means = torch.cat([(states * side).sum(1) / side.sum(1) for side in (in_target, in_source)], -1)
        return self.sentence_out(functional.gelu(self.sentence_hidden(means))), self.word_out(states)[..., 0]
