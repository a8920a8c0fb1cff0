"""What the subcommands that work with labels share."""

import math
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from mtqe_plugin.cli.console import say
from mtqe_plugin.engine import Engine, Options
from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.files import read_text
from mtqe_plugin.formats.lines import LinesFormat
from mtqe_plugin.model_folder import Scale

if TYPE_CHECKING:
    from mtqe_plugin.learning.resources import Recipe

_SECONDS_BETWEEN_LINES = 10


def reading_engine(arguments: Namespace) -> Engine:
    return Engine(Options(arguments.source_lang, arguments.target_lang))


def input_path(arguments: Namespace) -> Path:
    path: Path = arguments.path or arguments.target
    if path.is_dir():
        raise InputError("is a folder; name one file", path)
    return path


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


@contextmanager
def stages() -> Iterator[Callable[[str, int, int], None]]:
    """Progress through named stages: a bar on a terminal, and elsewhere a line now and then."""
    from tqdm import tqdm

    last_said = time.monotonic()
    layout = "{desc}: {bar} {n}/{total} [{elapsed}]"
    with tqdm(
        desc="starting", total=1, bar_format=layout, leave=False, disable=not sys.stderr.isatty(), delay=1
    ) as bar:

        def update(stage: str, done: int, total: int) -> None:
            nonlocal last_said
            if not bar.disable:
                bar.set_description_str(stage, refresh=False)
                bar.total, bar.n = total, done
                bar.refresh()
            elif time.monotonic() - last_said > _SECONDS_BETWEEN_LINES:
                last_said = time.monotonic()
                say(f"{stage}: {done} of {total}")

        yield update
