"""What the subcommands that work with labels share."""

import math
from argparse import Namespace
from typing import TYPE_CHECKING

from mtqe_plugin.engine import Engine, Options
from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.files import read_text
from mtqe_plugin.formats.lines import LinesFormat
from mtqe_plugin.model_folder import Scale

if TYPE_CHECKING:
    from mtqe_plugin.learning.resources import Recipe


def reading_engine(arguments: Namespace) -> Engine:
    return Engine(Options(arguments.source_lang, arguments.target_lang))


def scale_of(arguments: Namespace) -> Scale | None:
    if not arguments.scale:
        return None
    worst, best = arguments.scale
    if worst == best or not math.isfinite(worst - best):
        raise ConfigError("--scale takes two different numbers: the worst label, then the best")
    return Scale(worst, best)


def recipe_of(arguments: Namespace, engine: Engine) -> "Recipe":
    from mtqe_plugin.learning.resources import Recipe

    corpus, paths = None, arguments.corpus or []
    if len(paths) > 2:
        raise ConfigError("--corpus takes a source file and its translation, or one file that holds both")
    if paths:
        # Two files are lines of text, whatever their names.
        document = LinesFormat().parse(read_text(paths[1]), read_text(paths[0])) if paths[1:] else engine.read(paths[0])
        corpus = [entry.segment for entry in document.entries if entry.segment.is_checked]
        if not any(segment.source.strip() and segment.target.strip() for segment in corpus):
            raise InputError("holds no translations", paths[-1])
    return Recipe(
        tuple(" ".join(arguments.features or []).replace(",", " ").split()) or Recipe.features,
        corpus,
        {kind: path for kind in ("source_lm", "target_lm", "lexicon") if (path := getattr(arguments, kind))},
        {side: name for side in ("source", "target") if (name := getattr(arguments, f"{side}_tagger"))},
    )
