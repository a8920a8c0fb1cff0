"""Drops, while training, the attention heads and feed-forward neurons that the loss depends on least."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from mtqe_plugin.training.layers import Gates, Layer

# A head has the weights of 128 neurons, and its attention takes time too.
_HEAD_COST = 150
# Neurons go in blocks that fill the int8 kernels' tiles. A layer keeps two heads and two blocks at least.
_BLOCK, _FEWEST = 64, 2


class Pruner(nn.Module):
    """A unit's worth is the sum, over examples, of its gate's squared gradient: the Fisher information."""

    head_worth: Tensor
    neuron_worth: Tensor

    def __init__(self, layers: Sequence[Layer]) -> None:
        super().__init__()
        self._layers = layers
        self.register_buffer("head_worth", torch.zeros(len(layers), len(layers[0].kept_heads)))
        self.register_buffer("neuron_worth", torch.zeros(len(layers), len(layers[0].kept_neurons)))

    def gates(self, rows: int) -> list[Gates]:
        def ones(kept: Tensor) -> Tensor:
            return torch.ones(rows, int(kept.sum()), requires_grad=True)

        return [(ones(layer.kept_heads), ones(layer.kept_neurons)) for layer in self._layers]

    def observe(self, gates: Sequence[Gates]) -> None:
        for number, (layer, (heads, neurons)) in enumerate(zip(self._layers, gates, strict=True)):
            assert heads.grad is not None
            assert neurons.grad is not None
            self.head_worth[number, layer.kept_heads] += heads.grad.square().sum(0)
            self.neuron_worth[number, layer.kept_neurons] += neurons.grad.square().sum(0)

    def prune(self, share: float) -> None:
        """Keeps this share of the whole encoder's cost, where it is worth most."""
        budget = share * (_HEAD_COST * self.head_worth.numel() + self.neuron_worth.numel())
        offers = []
        for layer, heads, neurons in zip(self._layers, self.head_worth, self.neuron_worth, strict=True):
            for kept, worth, size, cost in (
                (layer.kept_heads, heads, 1, _HEAD_COST),
                (layer.kept_neurons, neurons, _BLOCK, _BLOCK),
            ):
                ranked = worth.masked_fill(~kept, -1).argsort(descending=True)[: int(kept.sum())]
                for rank, units in enumerate(ranked.split(size)):
                    offers.append(
                        (torch.inf if rank < _FEWEST else float(worth[units].sum()) / cost, cost, kept, units)
                    )
        for value, cost, kept, units in sorted(offers, key=lambda offer: -offer[0]):
            budget -= cost
            kept[units] = budget >= 0 or value == torch.inf
        for layer in self._layers:
            layer.narrow()
        # What is left takes over work, so older evidence counts for less.
        self.head_worth *= 0.3
        self.neuron_worth *= 0.3
