"""Builds the ONNX graph of the encoder's layers, with an adapter merged into their weights."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open
from safetensors.numpy import load_file

from mtqe_plugin.predictors.neural.bert import HEAD_SIZE, LAYER_NORM_EPSILON, LINEARS, PRUNED, kept_channels
from mtqe_plugin.predictors.neural.conversion import quantize_rows

_MICROSOFT = "com.microsoft"
_LOWEST_GELU = 0.17


def write_graph(layers: Path, adapter: Path, output: Path, *, int8: bool = True) -> None:
    """The graph takes the word embeddings and sides of rows of one length, and gives the last states.

    Without `int8` it is the float32 yardstick of the benchmarks.
    """
    with safe_open(layers, "numpy") as encoder:
        builder = _Builder(encoder, load_file(adapter), int8=int8)
        states = builder.embed()
        for number in sorted({int(name.split(".")[1]) for name in builder.adapter if name.startswith("layers.")}):
            states = builder.layer(states, number)
    inputs = [
        helper.make_tensor_value_info("words", TensorProto.FLOAT, ["tokens", builder.width]),
        helper.make_tensor_value_info("positions", TensorProto.INT64, ["tokens"]),
        helper.make_tensor_value_info("sides", TensorProto.INT64, ["tokens"]),
        helper.make_tensor_value_info("rows_and_length", TensorProto.INT64, [2]),
    ]
    outputs = [helper.make_tensor_value_info(states, TensorProto.FLOAT, None)]
    output.write_bytes(_serialize(builder.nodes, inputs, outputs, builder.constants))


def write_probe(output: Path) -> None:
    """A graph that gives 255 * 127 * 64, except where the processor's int8 products saturate."""
    factors = {"left": np.full((2, 64), 255, np.uint8), "right": np.full((64, 16), 127, np.int8)}
    constants = [numpy_helper.from_array(value, name) for name, value in factors.items()]
    node = helper.make_node("MatMulInteger", list(factors), ["product"])
    output.write_bytes(
        _serialize([node], [], [helper.make_tensor_value_info("product", TensorProto.INT32, None)], constants)
    )


def _serialize(nodes: list[NodeProto], inputs: list[Any], outputs: list[Any], constants: list[TensorProto]) -> bytes:
    graph = helper.make_graph(nodes, "mtqe", inputs, outputs, constants)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)]
    return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())


class _Builder:
    """Uses plain operators where ONNX Runtime's fused ones are slower on a CPU."""

    def __init__(self, encoder: Any, adapter: dict[str, NDArray[Any]], *, int8: bool) -> None:
        self._encoder, self._int8 = encoder, int8
        self.adapter = {name: tensor.astype(np.float32) for name, tensor in adapter.items()}
        self.width = len(self.adapter["target_vector"])
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._by_head = self._op("Concat", "rows_and_length", np.array([-1, HEAD_SIZE], np.int64), axis=0)
        self._zero_points = self._op("Expand", np.uint8(128), self._op("Shape", "sides"))

    def embed(self) -> str:
        positions = self._frozen("embeddings.position_embeddings.weight")
        positions += self._frozen("embeddings.token_type_embeddings.weight")[0]
        sides = np.stack([np.zeros(self.width, np.float32), self.adapter["target_vector"]])
        places = self._op("Add", self._op("Gather", positions, "positions"), self._op("Gather", sides, "sides"))
        return self._add_and_norm(places, "words", "embedding_norm")

    def layer(self, states: str, number: int) -> str:
        states = self._add_and_norm(self._attention(states, number), states, f"layers.{number}.attention_norm")
        widened = self._linear(self._operand(states), *self._merged(number, "up"))
        activated = self._operand(self._op("Gelu", widened, domain=_MICROSOFT), lowest=_LOWEST_GELU)
        narrowed = self._linear(activated, *self._merged(number, "down"))
        return self._add_and_norm(narrowed, states, f"layers.{number}.output_norm")

    def _attention(self, states: str, number: int) -> str:
        def by_head(values: str) -> str:
            return self._op("Transpose", self._op("Reshape", values, self._by_head), perm=[0, 2, 1, 3])

        weights, biases = (np.split(part, 3) for part in self._merged(number, "qkv"))
        operand = self._operand(states)
        query = by_head(self._linear(operand, weights[0], biases[0]))
        # The softmax cancels the key's bias, and passes the value's on unchanged.
        key, value = (by_head(self._linear(operand, weight)) for weight in weights[1:])
        logits = self._op("FusedMatMul", query, key, domain=_MICROSOFT, transB=1, alpha=HEAD_SIZE**-0.5)
        mixed = self._op("Transpose", self._op("MatMul", self._op("Softmax", logits), value), perm=[0, 2, 1, 3])
        mixed = self._op("Reshape", mixed, np.array([-1, len(biases[2])], np.int64))
        weight, bias = self._merged(number, "attention_out")
        return self._linear(self._operand(mixed), weight, bias + weight @ biases[2])

    def _frozen(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._encoder.get_tensor(name), np.float32)

    def _merged(self, number: int, name: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        weight, bias = (
            np.concatenate([self._frozen(f"encoder.layer.{number}.{part}.{kind}") for part in LINEARS[name]])
            for kind in ("weight", "bias")
        )
        prefix = f"layers.{number}.{name}"
        weight = weight + self.adapter[f"{prefix}.lora_b"] @ self.adapter[f"{prefix}.lora_a"]
        bias = bias + self.adapter.get(f"{prefix}.offset", np.float32(0))
        units, is_output = PRUNED[name]
        if (kept := self.adapter.get(f"layers.{number}.{units}")) is None:
            return weight, bias
        chosen = kept_channels(name, kept > 0)
        return (weight[chosen], bias[chosen]) if is_output else (weight[:, chosen], bias)

    def _operand(self, inputs: str, lowest: float | None = None) -> tuple[str, ...]:
        """One scale for each token. One for the whole tensor would tie a score to its batch."""
        if not self._int8:
            return (inputs,)
        below = np.float32(lowest) if lowest else self._op("Neg", self._op("ReduceMin", inputs, axes=[1]))
        reach = self._op("Max", self._op("ReduceMax", inputs, axes=[1]), below)
        scales = self._op("Div", reach, np.float32(127))
        flat_scales = self._op("Reshape", scales, np.array([-1], np.int64))
        return self._op("QuantizeLinear", inputs, flat_scales, self._zero_points, axis=0), scales

    def _linear(self, operand: tuple[str, ...], weight: NDArray[np.float32], *bias: NDArray[np.float32]) -> str:
        if self._int8:
            values, scales = quantize_rows(weight)
            inputs = operand[0], values.T, operand[1], scales, np.uint8(128), np.int8(0)
            product = self._op("MatMulIntegerToFloat", *inputs, domain=_MICROSOFT)
        else:
            product = self._op("MatMul", *operand, weight.T)
        return self._op("Add", product, *bias) if bias else product

    def _add_and_norm(self, update: str, states: str, name: str) -> str:
        inputs = self._op("Add", update, states), self.adapter[f"{name}.weight"], self.adapter[f"{name}.bias"]
        return self._op("LayerNormalization", *inputs, epsilon=LAYER_NORM_EPSILON)

    def _op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a node. An input is the name of a value, or an array to store as a constant."""
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        self.nodes.append(helper.make_node(kind, names, [f"{kind}{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])
