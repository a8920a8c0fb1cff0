"""From segments to their features, by resources that have not seen them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from mtqe_plugin.model_folder import TrainedModel
from mtqe_plugin.predictors.quest.batch import RESOURCE_TYPES, Pairs, Resources
from mtqe_plugin.predictors.quest.features import DECODER, FEATURES, extract
from mtqe_plugin.predictors.quest.ngrams import position
from mtqe_plugin.predictors.quest.sentences import Integers
from mtqe_plugin.predictors.quest.tagging import InstalledTagger
from mtqe_plugin.predictors.regression import Floats


@dataclass(frozen=True)
class Extractor:
    """Where the corpus holds the training sentences, each set of resources lacks one fold of them."""

    ids: list[str]
    resources: Sequence[Resources]
    held_out: Integers  # three columns: a source's fingerprint, its translation's, and the set that lacks them

    @property
    def needs_decoder(self) -> bool:
        return any(DECODER in FEATURES[name].needs for name in self.ids)

    def table(self, pairs: Pairs) -> Floats:
        sets = np.zeros(len(pairs.log_probs), np.int64)
        # The source comes last, so that it decides where both are known.
        for column, side in ((1, pairs.targets), (0, pairs.sources)) if len(self.resources) > 1 else ():
            known = np.argsort(self.held_out[:, column], kind="stable")
            found = position(self.held_out[known, column], side.fingerprints)
            sets = np.where(found >= 0, self.held_out[known[found], 2], sets)
        table = np.zeros((len(sets), len(self.ids)))
        for number in np.unique(sets).tolist():
            table[sets == number] = extract(self.ids, pairs.where(sets == number), self.resources[number])
        return table

    @classmethod
    def load(cls, model: TrainedModel) -> "Extractor":
        @cache
        def part(kind: str, name: str) -> Any:
            return RESOURCE_TYPES[kind].load(model.part(name))

        with model.understood():
            installed = {kind: InstalledTagger(*named) for kind, named in model.manifest["taggers"].items()}
            resources = [
                installed | {kind: part(kind, name) for kind, name in names.items()}
                for names in model.manifest["resources"]
            ]
            ids = [FEATURES[name].id for name in model.manifest["features"]]
            return cls(ids, resources, model.part(model.manifest["held_out"])["held_out"])


def compressed(table: Floats) -> Floats:
    """What the learner sees. Counts and perplexities have long tails, which would swamp the kernel's distances."""
    return np.arcsinh(table)
