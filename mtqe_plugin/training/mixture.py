"""What each epoch shows the model, and what it is measured on."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mtqe_plugin.training import corpora, mlqe, mqm
from mtqe_plugin.training.example import Example
from mtqe_plugin.training.planting import Planter

# Drawn afresh for each epoch.
DRAWS = {"chromium": 17_000, "catalogues": 10_000, "news": 9_000, "post-edits": 5_000}
DEVELOPMENT_DRAWS = {"catalogues": 8_000, "news": 4_000}
# Each epoch sees three of the ratings' four parts, and one part of the others.
# The talks have only 500 distinct sources, which are soon learnt by heart.
_RATED_PARTS, _CRITICAL_PARTS, _MQM_PARTS = 4, 2, 3
# Of MLQE-PE's dev split, only every fifth row is held out.
_RATED_HELD_OUT = 5
# The critical errors' dev split is kept for reporting, so every twentieth row of their train split stands in for it.
_CRITICAL_HELD_OUT = 20


@dataclass(frozen=True)
class Data:
    mlqe: Path
    mqm: Path
    ntrex: Path
    catalogues: Path
    chromium: Path
    exclude: Path | None

    def epochs(self, count: int, rng: random.Random) -> Iterator[list[Example]]:
        rated = [*mlqe.read_split(self.mlqe, "train"), *mlqe.read_zero_shot(self.mlqe), *self._rated("train")]
        talks = list(mqm.read_split(self.mqm, "train"))
        rng.shuffle(talks)
        critical = self._critical("train")
        good = self._good("train")
        good["chromium"] = corpora.read_chromium(self.chromium, self._excluded)
        good["post-edits"] = list(mlqe.read_post_edits(self.mlqe))
        planter = Planter([corpus for found in good.values() for corpus in found])
        for epoch in range(count):
            yield [
                *(row for index, row in enumerate(rated) if (index + epoch) % _RATED_PARTS),
                *talks[epoch % _MQM_PARTS :: _MQM_PARTS],
                *(row for index, row in enumerate(critical) if (index + epoch) % _CRITICAL_PARTS or _is_european(row)),
                *(example for name, size in DRAWS.items() for example in planter.draw(good[name], size, rng)),
            ]

    def development(self) -> list[Example]:
        good, rng = self._good("dev"), random.Random(0)
        planter = Planter([corpus for found in good.values() for corpus in found])
        return [
            *self._rated("dev"),
            *mqm.read_split(self.mqm, "dev"),
            *self._critical("dev"),
            *(example for name, size in DEVELOPMENT_DRAWS.items() for example in planter.draw(good[name], size, rng)),
        ]

    def _rated(self, split: str) -> list[Example]:
        return _share(mlqe.read_split(self.mlqe, "dev"), _RATED_HELD_OUT, split)

    def _critical(self, split: str) -> list[Example]:
        return _share(mlqe.read_critical(self.mlqe, "train"), _CRITICAL_HELD_OUT, split)

    def _good(self, split: str) -> dict[str, list[corpora.Corpus]]:
        return {
            "catalogues": corpora.read_catalogues(self.catalogues, split, self._excluded),
            "news": corpora.read_ntrex(self.ntrex, split),
        }

    @cached_property
    def _excluded(self) -> frozenset[str]:
        return corpora.sources_in(self.exclude) if self.exclude else frozenset()


def _share(rows: Iterable[Example], every: int, split: str) -> list[Example]:
    return [row for index, row in enumerate(rows) if (index % every == 0) == (split == "dev")]


def _is_european(row: Example) -> bool:
    """Those pairs have the most critical errors to learn from, so every epoch sees them whole."""
    return row.group.endswith(("en-cs", "en-de"))
