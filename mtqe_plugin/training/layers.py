"""One of LaBSE's layers: frozen in int8, with low-rank adapters, and narrowed to the units that are kept."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from mtqe_plugin.predictors.neural.bert import HEAD_SIZE, LAYER_NORM_EPSILON, LINEARS, NORMS, PRUNED, kept_channels

_RANKS = {"qkv": 48, "attention_out": 32, "up": 32, "down": 32}
_WORKING_TYPE = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32

Operands = dict[str, tuple[Tensor, ...]]
Gates = tuple[Tensor, Tensor]  # ones, for each row's heads and neurons: their gradients say what a unit is worth


def _quantize_rows(matrix: Tensor) -> tuple[Tensor, Tensor]:
    matrix = matrix.float()
    scale = matrix.abs().amax(-1, keepdim=True).clamp(min=1e-20) / 127
    return (matrix * (1 / scale)).round().to(torch.int8), scale


class _Int8Product(torch.autograd.Function):
    """A frozen weight's product and its input gradient in int8: three times as fast on a CPU."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, weight_scale: Tensor) -> Tensor:
        ctx.save_for_backward(weight, weight_scale)
        quantized, scale = _quantize_rows(inputs)
        return (torch._int_mm(quantized, weight.T) * scale * weight_scale).to(_WORKING_TYPE)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        weight, weight_scale = ctx.saved_tensors
        quantized, scale = _quantize_rows(gradient * weight_scale)
        return (torch._int_mm(quantized, weight) * scale).to(_WORKING_TYPE), None, None


class _AdaptedLinear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        self._whole, self._bias = weight, bias.float()
        outputs, inputs = weight.shape
        self.lora_a = nn.Parameter(torch.empty(rank, inputs).uniform_(-(inputs**-0.5), inputs**-0.5))
        self.lora_b = nn.Parameter(torch.zeros(outputs, rank))
        self.offset = nn.Parameter(torch.zeros(outputs))

    def narrow(self, rows: Tensor | slice, columns: Tensor | slice) -> None:
        self._rows, self._columns = rows, columns
        self._weight, scale = _quantize_rows(self._whole[rows][:, columns].contiguous())
        self._scale = scale.flatten()

    def operands(self) -> tuple[Tensor, ...]:
        trained = (self._bias + self.offset)[self._rows], self.lora_a[:, self._columns], self.lora_b[self._rows]
        return self._weight, self._scale, *(tensor.to(_WORKING_TYPE).contiguous() for tensor in trained)


def layer_norm(encoder: Mapping[str, Tensor], name: str) -> nn.LayerNorm:
    weights = {part: encoder[f"{name}.{part}"] for part in ("weight", "bias")}
    norm = nn.LayerNorm(len(weights["bias"]), eps=LAYER_NORM_EPSILON)
    norm.load_state_dict(weights)
    return norm


class Layer(nn.Module):
    kept_heads: Tensor
    kept_neurons: Tensor

    def __init__(self, encoder: Mapping[str, Tensor], number: int) -> None:
        super().__init__()
        prefix = f"encoder.layer.{number}"
        self._linears, self._norms = {}, {name: layer_norm(encoder, f"{prefix}.{part}") for name, part in NORMS.items()}
        for name, parts in LINEARS.items():
            weight, bias = (torch.cat([encoder[f"{prefix}.{p}.{kind}"] for p in parts]) for kind in ("weight", "bias"))
            self._linears[name] = _AdaptedLinear(weight, bias, _RANKS[name])
        for name, module in (self._linears | self._norms).items():
            self.add_module(name, module)
        neurons, width = encoder[f"{prefix}.{LINEARS['up'][0]}.weight"].shape
        self.register_buffer("kept_heads", torch.ones(width // HEAD_SIZE, dtype=torch.bool))
        self.register_buffer("kept_neurons", torch.ones(neurons, dtype=torch.bool))
        self.narrow()

    def narrow(self) -> None:
        """To be called when the kept units have changed."""
        for name, linear in self._linears.items():
            units, is_output = PRUNED[name]
            chosen = torch.from_numpy(kept_channels(name, self.get_buffer(units).numpy()))
            linear.narrow(*((chosen, slice(None)) if is_output else (slice(None), chosen)))

    def operands(self) -> Operands:
        norms: Operands = {name: (norm.weight * 1, norm.bias * 1) for name, norm in self._norms.items()}
        return norms | {name: linear.operands() for name, linear in self._linears.items()}


def apply_layer(states: Tensor, padding: Tensor, operands: Operands, gates: Gates | None) -> Tensor:
    """A function of tensors alone, so that one compiled copy serves layers of every width."""
    rows, length, width = states.shape

    def linear(name: str, inputs: Tensor) -> Tensor:
        weight, scale, bias, lora_a, lora_b = operands[name]
        inputs = inputs.flatten(0, 1).to(_WORKING_TYPE)
        frozen: Tensor = _Int8Product.apply(inputs, weight, scale)  # type: ignore[no-untyped-call]
        return (frozen + bias + inputs @ lora_a.T @ lora_b.T).view(rows, length, -1)

    def norm(name: str, inputs: Tensor) -> Tensor:
        weight, bias = operands[name]
        return functional.layer_norm(inputs, (width,), weight, bias, LAYER_NORM_EPSILON)

    parts = linear("qkv", states).view(rows, length, 3, -1, HEAD_SIZE).unbind(2)
    query, key, value = (part.transpose(1, 2) for part in parts)
    attention = (query @ key.transpose(-1, -2) * HEAD_SIZE**-0.5 + padding).softmax(-1)
    mixed = (attention.to(_WORKING_TYPE) @ value).transpose(1, 2)
    if gates:
        mixed = mixed * gates[0][:, None, :, None]
    states = norm("attention_norm", states + linear("attention_out", mixed.flatten(2)))
    widened = functional.gelu(linear("up", states))
    if gates:
        widened = widened * gates[1][:, None]
    return norm("output_norm", states + linear("down", widened))
