"""Builders and stand-ins that several test files use."""

import numpy as np
from safetensors.numpy import save_file

import mtqe_plugin
from mtqe_plugin import Component, Estimate, hookimpl


def po(*pairs, language="cs"):
    """The nth pair's msgstr is on line 3n + 2."""
    entries = [("", f"Language: {language}\\n"), *pairs]
    return "".join(f'msgid "{source}"\nmsgstr "{target}"\n\n' for source, target in entries)


def read(path, **options):
    report = mtqe_plugin.check(path, predictor="none", **options)
    assert [str(problem) for problem in report.problems] == []
    return report.files[0].document


def problem(path, **options):
    (only,) = mtqe_plugin.check(path, predictor="none", **options).problems
    return str(only)


class Spy:
    """A plugin whose predictor `spy` scores a target by its length, and records what it was shown."""

    signature = "1"
    threshold = 10

    def __init__(self):
        self.seen = []

    def predict(self, segments):
        self.seen += segments
        return [Estimate(len(segment.target)) for segment in segments]

    @hookimpl
    def mtqe_predictors(self):
        return [Component("spy", "", lambda setup: self)]


def write_tiny_bert(folder, width=128, layers=2):
    """A random encoder in the layout that LaBSE is published in."""
    letters = "abcdefghijklmnopqrstuvwxyz"
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{letter}" for letter in letters)]
    rng = np.random.default_rng(0)
    shapes = {
        "embeddings.word_embeddings.weight": (len(vocabulary), width),
        "embeddings.position_embeddings.weight": (512, width),
        "embeddings.token_type_embeddings.weight": (2, width),
    }
    norms = ["embeddings.LayerNorm"]
    for layer in range(layers):
        linears = {f"attention.self.{name}": (width, width) for name in ("query", "key", "value")}
        linears["attention.output.dense"] = (width, width)
        linears |= {"intermediate.dense": (2 * width, width), "output.dense": (width, 2 * width)}
        for name, shape in linears.items():
            shapes |= {f"encoder.layer.{layer}.{name}.weight": shape, f"encoder.layer.{layer}.{name}.bias": shape[:1]}
        norms += [f"encoder.layer.{layer}.{part}output.LayerNorm" for part in ("attention.", "")]
    shapes |= {f"{norm}.{part}": (width,) for norm in norms for part in ("weight", "bias")}
    weights = {name: rng.normal("Norm.weight" in name, 0.1, shape).astype(np.float32) for name, shape in shapes.items()}
    folder.mkdir(exist_ok=True)
    save_file(weights, folder / "model.safetensors")
    (folder / "vocab.txt").write_text("\n".join(vocabulary) + "\n")
    return weights


def tiny_adapter(width=128, layers=2):
    rng = np.random.default_rng(1)
    shapes = {"target_vector": (width,), "embedding_norm.weight": (width,), "embedding_norm.bias": (width,)}
    for name, shape in {"sentence_hidden": (8, 2 * width), "sentence_out": (5, 8), "word_out": (1, width)}.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    for layer in range(layers):
        for name, (outputs, inputs) in {"qkv": (3, 1), "attention_out": (1, 1), "up": (2, 1), "down": (1, 2)}.items():
            shapes[f"layers.{layer}.{name}.lora_a"] = (4, inputs * width)
            shapes[f"layers.{layer}.{name}.lora_b"] = (outputs * width, 4)
        for norm in ("attention_norm", "output_norm"):
            shapes |= {f"layers.{layer}.{norm}.{part}": (width,) for part in ("weight", "bias")}
    return {name: rng.normal("norm.weight" in name, 0.1, shape).astype(np.float16) for name, shape in shapes.items()}
