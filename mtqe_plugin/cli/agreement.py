"""`mtqe agreement`"""

import json
from argparse import Namespace
from pathlib import Path

from mtqe_plugin.cli.tables import print_table
from mtqe_plugin.errors import InputError
from mtqe_plugin.evaluation import read_ratings
from mtqe_plugin.judge.agreement import measure_agreement
from mtqe_plugin.judge.rating_tables import Ratings, read_rating_table
from mtqe_plugin.judge.results import ratings_by_scale
from mtqe_plugin.judge.study import Study, is_study

_TITLES = {
    "items": "items rated twice or more",
    "raters": "raters",
    "exact": "share of exact agreement",
    "cohen": "Cohen's kappa",
    "cohen_linear": "  with linear weights",
    "cohen_quadratic": "  with quadratic weights",
    "fleiss": "Fleiss' kappa",
    "alpha_nominal": "Krippendorff's alpha, nominal",
    "alpha_ordinal": "  ordinal",
    "alpha_interval": "  interval",
}


def run(arguments: Namespace) -> int:
    scales = {scale: measure_agreement(rows) for scale, rows in _read(arguments.paths).items()}
    if not any(figures["items"] for figures in scales.values()):
        raise InputError("has nothing that two raters have both judged", arguments.paths[0])
    if arguments.format == "json":
        print(json.dumps(scales))
    else:
        print_table(
            ["", *scales], [[title, *(row[name] for row in scales.values())] for name, title in _TITLES.items()]
        )
    return 0


def _read(paths: list[Path]) -> dict[str, Ratings]:
    if len(paths) == 1:
        return ratings_by_scale(Study(paths[0])) if is_study(paths[0]) else read_rating_table(paths[0])
    columns = [read_ratings(path) for path in paths]
    for path, column in zip(paths, columns, strict=True):
        if not column or len(column) != len(columns[0]):
            counts = f"has {len(column)} ratings, and {paths[0]} has {len(columns[0])}"
            raise InputError(f"{counts}; write NA for an item that was not rated", path)
    return {"ratings": [list(row) for row in zip(*columns, strict=True)]}
