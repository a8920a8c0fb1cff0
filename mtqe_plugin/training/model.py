"""LaBSE with the adapter: its layers, and the sentence and word heads."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.fx.experimental import _config as shape_config
from torch.nn import functional

from mtqe_plugin.predictors.neural.adapter import SENTENCE_OUTPUTS
from mtqe_plugin.predictors.neural.store import ModelFiles
from mtqe_plugin.training.layers import Gates, Layer, apply_layer, layer_norm

_HIDDEN_UNITS = 256


class Estimator(nn.Module):
    """Its `state_dict` is the adapter: nothing frozen is in it. It reads the encoder as users have it converted."""

    def __init__(self, files: ModelFiles, layers: int, *, compiled: bool = False) -> None:
        super().__init__()
        encoder = load_file(files.layers)
        self._words = np.load(files.embeddings, mmap_mode="r")
        self._positions = (
            encoder["embeddings.position_embeddings.weight"].float()
            + encoder["embeddings.token_type_embeddings.weight"][0]
        )
        self.embedding_norm = layer_norm(encoder, "embeddings.LayerNorm")
        self.stack = [Layer(encoder, number) for number in range(layers)]
        self.layers = nn.ModuleList(self.stack)
        width = self._positions.shape[1]
        self.target_vector = nn.Parameter(torch.zeros(width))
        self.sentence_hidden = nn.Linear(2 * width, _HIDDEN_UNITS)
        self.sentence_out = nn.Linear(_HIDDEN_UNITS, len(SENTENCE_OUTPUTS))
        self.word_out = nn.Linear(width, 1)
        # Sizes that are equal only by chance would be compiled as one, and again when they part.
        shape_config.use_duck_shape = False
        self._apply_layer = torch.compile(apply_layer, dynamic=True, disable=not compiled)

    def load_state_dict(self, state_dict: Mapping[str, Any], *args: Any, **kwargs: Any) -> Any:
        outcome = super().load_state_dict(state_dict, *args, **kwargs)
        for layer in self.stack:
            layer.narrow()
        return outcome

    def start_from(self, adapter: Mapping[str, Tensor]) -> None:
        """The adapter may have fewer layers, lower ranks and fewer outputs."""
        ours = self.state_dict()
        for name in adapter.keys() & ours.keys():
            ours[name][tuple(map(slice, adapter[name].shape))] = adapter[name]
        self.load_state_dict(ours)

    def forward(self, ids: Tensor, sides: Tensor, gates: Sequence[Gates] | None = None) -> tuple[Tensor, Tensor]:
        """The sentence outputs of each row, and the logit of each token."""
        in_target, in_source = (sides == 1)[..., None], (sides == 0)[..., None]
        records = self._words[ids.numpy()]
        words = torch.from_numpy(records["values"] * records["scale"][..., None])
        states = self.embedding_norm(words + self._positions[: ids.shape[1]] + in_target * self.target_vector)
        padding = (sides < 0)[:, None, None, :] * -1e4
        for number, layer in enumerate(self.stack):
            states = self._apply_layer(states, padding, layer.operands(), gates[number] if gates else None)
        means = torch.cat([(states * side).sum(1) / side.sum(1) for side in (in_target, in_source)], -1)
        return self.sentence_out(functional.gelu(self.sentence_hidden(means))), self.word_out(states)[..., 0]
