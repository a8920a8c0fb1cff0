"""Options that several subcommands take."""

from argparse import ArgumentParser, _ActionsContainer
from collections.abc import Callable
from pathlib import Path

AddCommand = Callable[[str, str], ArgumentParser]  # takes a subcommand's name and summary


def add_one_input(parser: ArgumentParser) -> None:
    add_translation(parser)
    add_engine_options(parser)


def add_translation(parser: ArgumentParser) -> _ActionsContainer:
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument("path", nargs="?", type=Path, metavar="FILE", help="a translation file")
    given.add_argument("--target", type=Path, metavar="FILE", help="translations, one a line")
    return given


def add_engine_options(parser: ArgumentParser) -> None:
    add_source(parser)
    add_judging_options(parser)


def add_source(parser: ArgumentParser, *, required: bool = False) -> None:
    summary = "the source of plain text, one segment a line"
    parser.add_argument("--source", type=Path, required=required, metavar="FILE", help=summary)
    add_languages(parser)


def add_languages(parser: ArgumentParser) -> None:
    parser.add_argument("--source-lang", metavar="LANG", help="a code such as en, where the file does not say")
    parser.add_argument("--target-lang", metavar="LANG", help="a code such as cs or pt-BR, likewise")


def add_judging_options(parser: ArgumentParser) -> None:
    parser.add_argument("--predictor", metavar="NAME|PATH|none", help="default: neural; none runs only the rules")
    parser.add_argument(
        "--sensitivity", metavar="low|normal|high", help="how readily the model flags (default: normal)"
    )
    parser.add_argument("--threshold", type=float, metavar="SCORE", help="flag lower scores, whatever the sensitivity")
    add_no_cache(parser)


def add_no_cache(parser: ArgumentParser) -> None:
    parser.add_argument("--no-cache", action="store_true", help="neither read nor store cached scores")


def add_scheduler(parser: ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run the predictor on this Dask cluster's workers")
