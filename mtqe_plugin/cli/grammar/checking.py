"""The subcommands that check translations."""

from argparse import ArgumentParser
from pathlib import Path

from mtqe_plugin.cli.grammar.shared import (
    AddCommand,
    add_engine_options,
    add_judging_options,
    add_languages,
    add_one_input,
    add_scheduler,
)


def add_commands(command: AddCommand) -> None:
    check = command("check", "report doubtful translations in files or folders")
    _add_paths(check)
    check.add_argument(
        "-f", "--format", default="text", metavar="NAME", help="text (default), json, sarif, github or html"
    )
    check.add_argument("--fail-on", choices=("error", "warning", "never"), help="what exits with 1 (default: error)")
    check.add_argument(
        "--changed", nargs="?", const="", metavar="REV", help="only segments that differ from a git revision (HEAD)"
    )
    check.add_argument("--staged", action="store_true", help="judge what git has staged; default paths: those staged")
    check.add_argument("--skip-other-files", action="store_true", help="pass over named files without translations")
    check.add_argument(
        "--list-files", action="store_true", help="say which files were checked, and why others were not"
    )

    _add_paths(command("baseline", "accept today's findings, so that only new ones are reported"))

    estimate = command("estimate", "score each translation from 0 to 100")
    add_one_input(estimate)
    estimate.add_argument("-f", "--format", choices=("text", "tsv", "jsonl"), default="text", help="default: text")
    add_scheduler(estimate)

    server = command("lsp", "run the language server, on standard input and output")
    add_languages(server)
    add_judging_options(server)
    server.add_argument("--stdio", action="store_true", help="changes nothing; some editors pass it")

    download = command("download", "get and convert the encoder (1.9 GB) ahead of the first run")
    download.add_argument("--from", dest="encoder", type=Path, metavar="DIR", help="convert a local copy of LaBSE")

    command("plugins", "list the registered formats, checks, predictors, metrics and reporters")


def _add_paths(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="files or folders; default: this folder")
    add_engine_options(parser)
