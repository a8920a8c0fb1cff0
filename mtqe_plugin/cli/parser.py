"""The command line's grammar. It imports nothing heavy, so that help comes at once."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path

from mtqe_plugin.version import VERSION

_EXIT_STATUS = """exit status:
  0  clean
  1  findings at or above --fail-on
  2  bad usage, or something could not be checked"""


def parse(arguments: Sequence[str] | None) -> Namespace:
    parser = _build_parser()
    parsed, rest = parser.parse_known_args(arguments)
    # argparse leaves over the paths that follow an option.
    if parsed.command == "check" and not any(argument.startswith("-") for argument in rest):
        parsed.paths += map(Path, rest)
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return parsed


def _build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="mtqe",
        description="Finds the translations to distrust, without a reference, on your own machine.",
        epilog=f"example:\n  mtqe check locale/cs.po\n\n{_EXIT_STATUS}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"mtqe {VERSION}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> ArgumentParser:
        # No abbreviations: a later option would break the scripts that use them.
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    check = command("check", "report doubtful translations in files or folders")
    check.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="PO, XLIFF or text; default: this folder")
    _add_engine_options(check)
    check.add_argument("--format", default="text", metavar="NAME", help="text (default), json, or a plugin's reporter")
    check.add_argument("--fail-on", choices=("error", "warning", "never"), help="what exits with 1 (default: error)")

    estimate = command("estimate", "score each translation from 0 to 100")
    _add_one_input(estimate)
    estimate.add_argument("--format", choices=("text", "tsv", "jsonl"), default="text", help="default: text")

    evaluate = command("evaluate", "measure a predictor against people's labels")
    _add_one_input(evaluate)
    evaluate.add_argument("--labels", type=Path, required=True, metavar="FILE", help="one number for each translation")
    evaluate.add_argument("--tags", type=Path, metavar="FILE", help="OK or BAD for each token, to measure word risks")
    evaluate.add_argument("--format", choices=("text", "json"), default="text", help="default: text")

    download = command("download", "get and convert the encoder (1.9 GB) ahead of the first run")
    download.add_argument("--from", dest="encoder", type=Path, metavar="DIR", help="convert a local copy of LaBSE")

    command("plugins", "list the registered formats, checks, predictors, metrics and reporters")
    return parser


def _add_one_input(parser: ArgumentParser) -> None:
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument("path", nargs="?", type=Path, metavar="FILE", help="a translation file")
    given.add_argument("--target", type=Path, metavar="FILE", help="translations, one a line")
    _add_engine_options(parser)


def _add_engine_options(parser: ArgumentParser) -> None:
    parser.add_argument("--source", type=Path, metavar="FILE", help="the source of plain text, one segment a line")
    parser.add_argument("--source-lang", metavar="LANG", help="a code such as en, where the file does not say")
    parser.add_argument("--target-lang", metavar="LANG", help="a code such as cs or pt-BR, likewise")
    parser.add_argument("--predictor", metavar="NAME|PATH|none", help="default: neural; none runs only the rules")
    parser.add_argument("--threshold", type=float, metavar="SCORE", help="flag lower scores (default: the predictor's)")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor store cached scores")
