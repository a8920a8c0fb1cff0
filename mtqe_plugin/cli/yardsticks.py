"""What the toolkits' subcommands share."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from mtqe_plugin.cli.metric_options import load_registry, own_options, shared_options
from mtqe_plugin.data import Segment
from mtqe_plugin.metrics.streams import read_in_step
from mtqe_plugin.toolkits.yardsticks import Yardstick, find_yardstick


def chosen_yardsticks(
    arguments: Namespace, default: Sequence[str], found: Sequence[str | None] = (), *, use_cache: bool = True
) -> list[Yardstick]:
    """`found` are the input's two languages, for where the command line names none."""
    source_lang, target_lang, *_ = *found, None, None
    languages = arguments.source_lang or source_lang, arguments.target_lang or target_lang
    registry, shared = load_registry(), shared_options(arguments)
    return [
        find_yardstick(name, registry, languages, own_options(name.lower(), arguments), use_cache=use_cache, **shared)
        for name in dict.fromkeys(arguments.metrics or default)
    ]


def read_segments(hypotheses: Path, references: Sequence[Path], source: Path | None) -> list[Segment]:
    batches = read_in_step([*references, hypotheses, *([source] if source else [])])
    count = len(references)
    return [
        Segment(row[-1] if source else "", row[count], references=row[:count])
        for batch in batches
        for row in zip(*batch, strict=True)
    ]
