"""Chooses QuEst's features, and builds the resources that they need."""

import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from mtqe_plugin.data import Segment
from mtqe_plugin.errors import ConfigError
from mtqe_plugin.languages import base_language
from mtqe_plugin.learning import resource_files
from mtqe_plugin.learning.fitted import Progress
from mtqe_plugin.learning.folds import FOLDS, assign_folds
from mtqe_plugin.predictors.quest.batch import Pairs, Resources
from mtqe_plugin.predictors.quest.extractor import Extractor
from mtqe_plugin.predictors.quest.features import DECODER, FEATURES, LETTERS, SETS
from mtqe_plugin.predictors.quest.language_model import LanguageModel
from mtqe_plugin.predictors.quest.lexicon import Lexicon
from mtqe_plugin.predictors.quest.ngrams import Frequencies
from mtqe_plugin.predictors.quest.sentences import Sentences
from mtqe_plugin.predictors.quest.tagging import InstalledTagger, Tagger
from mtqe_plugin.suggestions import suggest

log = logging.getLogger(__name__)

_BUILDERS: dict[str, Callable[[Pairs, Resources], Any]] = {
    "source_lm": lambda corpus, _: LanguageModel.build(corpus.sources),
    "target_lm": lambda corpus, _: LanguageModel.build(corpus.targets),
    "source_ending_lm": lambda corpus, _: LanguageModel.build(corpus.sources.endings),
    "target_ending_lm": lambda corpus, _: LanguageModel.build(corpus.targets.endings),
    "frequencies": lambda corpus, _: Frequencies.build(corpus.sources),
    "lexicon": lambda corpus, _: Lexicon.build(corpus.sources, corpus.targets),
    "tag_lm": lambda corpus, given: LanguageModel.build(Sentences(given["target_tagger"].tag(corpus.targets.tokens))),
}
_READERS = {
    "source_lm": resource_files.read_arpa,
    "target_lm": resource_files.read_arpa,
    "lexicon": resource_files.read_giza,
}
# Up to this share of a corpus is simply left out for being training text. No more is lost than a fold would lose.
_MOST_LEFT_OUT = 0.2


@dataclass(frozen=True)
class Recipe:
    features: Sequence[str] = ("extended",)  # names of sets and groups, and ids
    corpus: Sequence[Segment] | None = None  # by default the training pairs
    files: dict[str, Path] = field(default_factory=dict)  # by the resource's name
    taggers: dict[str, str] = field(default_factory=dict)  # by side: a CoNLL-U file, an installed tagger or "none"


def build_extractor(segments: Sequence[Segment], pairs: Pairs, recipe: Recipe, progress: Progress) -> Extractor:
    """`pairs` are the tokens of `segments`. No resource that describes one of them has counted it."""
    ids, given = _usable([name for name in feature_ids(recipe.features) if name != LETTERS], segments, pairs, recipe)
    needs = {need for name in ids for need in FEATURES[name].needs}
    for kind in sorted(recipe.files.keys() - needs):
        log.info("%s is not used: none of the chosen features needs it", recipe.files[kind])
    given |= {kind: _READERS[kind](path) for kind, path in recipe.files.items() if kind in needs}
    missing = [kind for kind in _BUILDERS if kind in needs and kind not in given]
    corpus = pairs if recipe.corpus is None else Pairs.of(recipe.corpus)
    sources, targets = pairs.sources.fingerprints, pairs.targets.fingerprints
    folds = assign_folds(sources.tolist())

    def without(rows: Any) -> Any:
        return ~(
            np.isin(corpus.sources.fingerprints, sources[rows]) | np.isin(corpus.targets.fingerprints, targets[rows])
        )

    parts = [without(slice(None))]
    if missing and parts[0].mean() < 1 - _MOST_LEFT_OUT:
        parts = [without(folds == fold) for fold in range(FOLDS)]
    resources = [dict(given) for _ in parts]
    for number, part in enumerate(map(corpus.where, parts)):
        for done, kind in enumerate(missing, number * len(missing)):
            progress("building resources", done, len(parts) * len(missing))
            resources[number][kind] = _BUILDERS[kind](part, given)
    return Extractor(ids, resources, np.stack([sources, targets, folds], axis=1))


def feature_ids(names: Sequence[str]) -> list[str]:
    ids = []
    for name in (name.strip().lower() for name in names):
        if name not in (*SETS, *FEATURES, LETTERS):
            advice = "'mtqe features --list' gives the ids" if name.isdigit() else suggest(name, SETS)
            raise ConfigError(f"'{name}' is neither a set of features nor a feature's id; {advice}")
        ids += SETS.get(name, [name])
    return list(dict.fromkeys(ids))


def _usable(
    ids: list[str], segments: Sequence[Segment], pairs: Pairs, recipe: Recipe
) -> tuple[list[str], dict[str, Any]]:
    """The features that can be had, and their taggers. It says which are left out."""
    taggers, lacking = {}, {}
    for side, language in (("source", segments[0].source_lang or ""), ("target", segments[0].target_lang or "")):
        if not any(f"{side}_tagger" in FEATURES[name].needs for name in ids):
            continue
        if tagger := _tagger(recipe.taggers.get(side), language):
            taggers[f"{side}_tagger"] = tagger
        else:
            install = "install textblob or " if base_language(language) == "en" and side not in recipe.taggers else ""
            lacking[f"{side}_tagger"] = f"a tagger for {language}; {install}give --{side}-tagger"
    if not all(pairs.log_probs):
        lacking[DECODER] = "the decoder's log probabilities"
    for need, cause in lacking.items():
        if left_out := [name for name in ids if need in FEATURES[name].needs]:
            log.info("features %s are left out: they need %s", ", ".join(left_out), cause)
            ids = [name for name in ids if name not in left_out]
    if not ids:
        raise ConfigError("none of the chosen features is left; choose others with --features")
    return ids, taggers


def _tagger(choice: str | None, language: str) -> Tagger | None:
    if choice is None:
        return resource_files.english_tagger() if base_language(language) == "en" else None
    if choice == "none":
        return None
    return resource_files.read_conllu(Path(choice)) if os.path.exists(choice) else InstalledTagger(choice, language)
