"""What the toolkits' subcommands share."""

from argparse import Namespace
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from mtqe_plugin.cli.metric_options import load_registry, own_options, shared_options
from mtqe_plugin.cli.running import engine_output
from mtqe_plugin.data import Segment
from mtqe_plugin.errors import ConfigError
from mtqe_plugin.streams import read_in_step
from mtqe_plugin.toolkits.nbest import feature_name
from mtqe_plugin.toolkits.subwords import join_subwords
from mtqe_plugin.toolkits.yardsticks import Estimator, Yardstick, find_yardstick


def chosen_yardsticks(
    arguments: Namespace, default: Sequence[str], found: Sequence[str | None] = (), *, use_cache: bool = True
) -> list[Yardstick]:
    """`found` are the input's two languages, for where the command line names none."""
    source_lang, target_lang, *_ = *found, None, None
    languages = arguments.source_lang or source_lang, arguments.target_lang or target_lang
    registry, shared = load_registry(), shared_options(arguments)
    use_cache = use_cache and not arguments.no_cache
    chosen = [
        find_yardstick(name, registry, languages, own_options(name.lower(), arguments), use_cache=use_cache, **shared)
        for name in dict.fromkeys(arguments.metrics or default)
    ]
    for yardstick in chosen:
        if isinstance(yardstick, Estimator):
            yardstick.watched = engine_output
    for first, second in combinations(chosen, 2):
        if feature_name(first) == feature_name(second):
            raise ConfigError(f"'{first.name}' and '{second.name}' would share one name in the results; rename one")
    return chosen


def read_segments(hypotheses: Path, references: Sequence[Path], source: Path | None) -> list[Segment]:
    paths = [*references, hypotheses, *([source] if source else [])]
    batches = ([map(join_subwords, column) for column in batch] for batch in read_in_step(paths))
    count = len(references)
    return [
        Segment(row[-1] if source else "", row[count], references=row[:count])
        for batch in batches
        for row in zip(*batch, strict=True)
    ]
