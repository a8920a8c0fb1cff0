"""The ONNX graph against a plain BERT forward pass, written from its definition."""

import numpy as np
import pytest
from safetensors.numpy import save_file
from samples import tiny_adapter, write_tiny_bert
from scipy.special import erf, softmax

from mtqe_plugin.predictors.neural import conversion, graph, runtime
from mtqe_plugin.predictors.neural.adapter import Adapter
from mtqe_plugin.predictors.neural.inputs import Window
from mtqe_plugin.predictors.neural.store import ModelFiles

WINDOWS = [
    Window([2, 5, 9, 30, 3, 7, 8, 3], [1] * 5 + [0] * 3),
    Window([2, 6, 3, 11, 40, 12, 13, 3], [1] * 3 + [0] * 5),
]


def reference(bert, adapter, window):
    adapter = {name: tensor.astype(float) for name, tensor in adapter.items()}

    def norm(x, name):
        return (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True) * adapter[f"{name}.weight"] + adapter[
            f"{name}.bias"
        ]

    def gelu(x):
        return x * (1 + erf(x / 2**0.5)) / 2

    def linear(x, layer, name, *parts):
        frozen = [
            x @ bert[f"encoder.layer.{layer}.{p}.weight"].T + bert[f"encoder.layer.{layer}.{p}.bias"] for p in parts
        ]
        return (
            np.hstack(frozen)
            + adapter.get(f"layers.{layer}.{name}.offset", 0)
            + x @ adapter[f"layers.{layer}.{name}.lora_a"].T @ adapter[f"layers.{layer}.{name}.lora_b"].T
        )

    def head(x, name):
        return x @ adapter[f"{name}.weight"].T + adapter[f"{name}.bias"]

    x = bert["embeddings.word_embeddings.weight"][window.ids] + np.outer(window.sides, adapter["target_vector"])
    x += bert["embeddings.position_embeddings.weight"][: len(x)] + bert["embeddings.token_type_embeddings.weight"][0]
    x = norm(x, "embedding_norm")
    for n in range(2):
        qkv = linear(x, n, "qkv", "attention.self.query", "attention.self.key", "attention.self.value")
        heads = zip(*(np.hsplit(part, 2) for part in np.hsplit(qkv, 3)), strict=True)
        mixed = np.hstack([softmax(q @ k.T / 8, axis=1) @ v for q, k, v in heads])
        mixed *= np.repeat(adapter.get(f"layers.{n}.kept_heads", [1, 1]), 64)
        x = norm(x + linear(mixed, n, "attention_out", "attention.output.dense"), f"layers.{n}.attention_norm")
        widened = gelu(linear(x, n, "up", "intermediate.dense")) * adapter.get(f"layers.{n}.kept_neurons", 1)
        x = norm(x + linear(widened, n, "down", "output.dense"), f"layers.{n}.output_norm")
    split = sum(window.sides)
    sentence = head(gelu(head(np.hstack([x[:split].mean(0), x[split:].mean(0)]), "sentence_hidden")), "sentence_out")
    return [*sentence, *head(x[1 : split - 1], "word_out")[:, 0]]


def build(folder, adapter, *, int8=True):
    """A runtime for the encoder in the folder."""
    files = ModelFiles(*(folder / name for name in ("vocab.txt", "words.npy", "layers", "probe", "graph")))
    save_file(adapter, folder / "adapter.safetensors")
    conversion.write_embeddings(folder, files.embeddings)
    conversion.write_layers(folder, files.layers)
    graph.write_probe(files.probe)
    graph.write_graph(files.layers, folder / "adapter.safetensors", files.graph, int8=int8)
    return runtime.Runtime(files, Adapter(folder, "", "", 0))


def flat(results):
    return [[*result.outputs.values(), *result.target_logits] for result in results]


@pytest.mark.parametrize(
    ("int8", "saturates", "tolerance"), [(False, False, 0.02), (True, False, 0.1), (True, True, 0.1)]
)
def test_the_graph_computes_bert_with_the_adapter(tmp_path, monkeypatch, int8, saturates, tolerance):
    if saturates:
        monkeypatch.setattr(runtime, "products_saturate", lambda probe: True)
    bert, adapter = write_tiny_bert(tmp_path), tiny_adapter()
    results = flat(build(tmp_path, adapter, int8=int8).run(WINDOWS))
    for window, result in zip(WINDOWS, results, strict=True):
        assert result == pytest.approx(reference(bert, adapter, window), abs=tolerance)


def test_pruned_units_count_for_nothing(tmp_path):
    bert, adapter, rng = write_tiny_bert(tmp_path), tiny_adapter(), np.random.default_rng(2)
    for layer in range(2):
        adapter[f"layers.{layer}.kept_heads"] = np.eye(2, dtype=np.float16)[layer]
        adapter[f"layers.{layer}.kept_neurons"] = rng.integers(2, size=256).astype(np.float16)
        for name in ("qkv", "attention_out", "up", "down"):
            outputs = len(adapter[f"layers.{layer}.{name}.lora_b"])
            adapter[f"layers.{layer}.{name}.offset"] = rng.normal(0, 0.3, outputs).astype(np.float16)
    for window, result in zip(WINDOWS, flat(build(tmp_path, adapter, int8=False).run(WINDOWS)), strict=True):
        assert result == pytest.approx(reference(bert, adapter, window), abs=0.02)


def test_an_adapter_of_the_first_release_keeps_its_scale(tmp_path):
    """It has five outputs and no blend. Models that users adapted hold a copy of one."""
    bert, adapter = write_tiny_bert(tmp_path), tiny_adapter()
    rating, z, *_ = reference(bert, adapter, WINDOWS[0])
    (result,) = build(tmp_path, adapter, int8=False).run(WINDOWS[:1])
    assert result.score == pytest.approx(70 + 25 * (rating + z) / 2, abs=0.3)
