"""`mtqe matrix`"""

import csv
import io
import json
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

from mtqe_plugin.cli.console import say
from mtqe_plugin.cli.yardsticks import chosen_yardsticks
from mtqe_plugin.errors import ConfigError
from mtqe_plugin.metrics.corpus import Batch, Meter, join, measure
from mtqe_plugin.plotting import require_plottable
from mtqe_plugin.reporters.rows import as_text
from mtqe_plugin.reporters.terminal import printable
from mtqe_plugin.streams import read_in_step
from mtqe_plugin.toolkits.matrix import Table, draw, fill_in, find_files, names_in
from mtqe_plugin.toolkits.yardsticks import Yardstick, require_inputs

_STYLES = {"text": "simple", "markdown": "pipe", "latex": "latex_booktabs"}


class _TestSet(NamedTuple):
    references: tuple[Path, ...]
    sources: tuple[Path, ...]
    source_lang: str | None
    target_lang: str | None


def run(arguments: Namespace) -> int:
    if arguments.plot:
        require_plottable(arguments.plot)
    files, names = find_files(arguments.pattern), names_in(arguments.pattern)
    if "pair" in names:
        names = [name for name in names if name not in ("src", "tgt")]
    row_names = arguments.rows or [next((name for name in ("system", "src") if name in names), names[0])]
    if unknown := set(row_names) - set(names):
        raise ConfigError(f"the pattern has no {{{min(unknown)}}} for --rows; it has {', '.join(names)}")
    column_names = [name for name in names if name not in row_names]
    tables: dict[str, Table] = {}
    records = []
    for path, yardstick, score in _scores(files, arguments):
        row, column = (printable("-".join(files[path][name] for name in some)) for some in (row_names, column_names))
        tables.setdefault(yardstick.name, Table(yardstick.label, yardstick.higher_is_better)).scores[row, column] = (
            score
        )
        found = {"metric": yardstick.name, "score": round(score, arguments.width), "signature": yardstick.signature}
        records.append({**files[path], "path": str(path), **found})
    if arguments.format == "json":
        print(json.dumps(records, indent=1))
    else:
        apart = column_names and arguments.format != "tsv"
        groups = [[table] for table in tables.values()] if apart else [list(tables.values())]
        print(*(_text(group, "-".join(row_names), arguments) for group in groups), sep="\n\n")
        for signature in dict.fromkeys(f"{record['metric']}|{record['signature']}" for record in records):
            say(f"signature: {signature}")
    if arguments.plot:
        draw(list(tables.values()), arguments.plot, "-".join(row_names), "-".join(column_names), arguments.width)
    return 0


def _scores(files: dict[Path, dict[str, str]], arguments: Namespace) -> Iterator[tuple[Path, Yardstick, float]]:
    for test_set, systems in _by_test_set(files, arguments).items():
        yardsticks = chosen_yardsticks(arguments, ["bleu" if test_set.references else "neural"], test_set[2:])
        require_inputs(yardsticks, has_source=bool(test_set.sources), has_references=bool(test_set.references))
        whole = join(_batches(test_set, systems))
        for yardstick in yardsticks:
            if isinstance(yardstick, Meter):
                scores = [tally.score for tally in measure([yardstick], [whole])[0]]
            else:
                scores = [yardstick.score(whole.segments(system)) for system in range(len(systems))]
            yield from ((path, yardstick, score) for path, score in zip(systems, scores, strict=True))


def _by_test_set(files: dict[Path, dict[str, str]], arguments: Namespace) -> dict[_TestSet, list[Path]]:
    systems = defaultdict(list)
    for path, values in files.items():
        references = tuple(found for pattern in arguments.reference for found in fill_in(pattern, values))
        if len(sources := tuple(fill_in(arguments.source, values) if arguments.source else ())) > 1:
            raise ConfigError(f"--source matches both {sources[0]} and {sources[1]}")
        # The pattern may well match the references that lie beside the translations.
        if not any(map(path.samefile, references + sources)):
            systems[_TestSet(references, sources, values.get("src"), values.get("tgt"))].append(path)
    if not systems:
        raise ConfigError(f"'{arguments.pattern}' matches only references and sources")
    return systems


def _batches(test_set: _TestSet, systems: list[Path]) -> Iterator[Batch]:
    first, last = len(test_set.references), len(test_set.references) + len(systems)
    for batch in read_in_step([*test_set.references, *systems, *test_set.sources]):
        references = list(zip(*batch[:first], strict=True)) or [()] * len(batch[0])
        yield Batch(batch[first:last], references, batch[-1] if test_set.sources else (), *test_set[2:])


def _text(tables: list[Table], row_title: str, arguments: Namespace) -> str:
    columns = [(table, column) for table in tables for column in table.columns]
    heads = [row_title, *(f"{table.title} {column}".strip() for table, column in columns)]
    if len(tables) == 1 and all(tables[0].columns):
        heads = [tables[0].title, *tables[0].columns]
    names = tables[0].rows
    if arguments.format == "tsv":
        heads, names = (list(map(as_text, some)) for some in (heads, names))
    rows = []
    for name, row in zip(names, tables[0].rows, strict=True):
        scores = (table.scores.get((row, column)) for table, column in columns)
        rows.append([name, *("" if score is None else f"{score:.{arguments.width}f}" for score in scores)])
    if arguments.format == "tsv":
        csv.writer(text := io.StringIO(), "excel-tab", lineterminator="\n").writerows([heads, *rows])
        return text.getvalue().removesuffix("\n")
    alignment = ["left", *["right"] * len(columns)]
    return str(tabulate(rows, heads, _STYLES[arguments.format], colalign=alignment, disable_numparse=True))
