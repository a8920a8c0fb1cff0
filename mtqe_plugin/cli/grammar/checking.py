"""The subcommands that check translations."""

from pathlib import Path

from mtqe_plugin.cli.grammar.shared import AddCommand, add_engine_options, add_one_input


def add_commands(command: AddCommand) -> None:
    check = command("check", "report doubtful translations in files or folders")
    check.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="PO, XLIFF or text; default: this folder")
    add_engine_options(check)
    check.add_argument("--format", default="text", metavar="NAME", help="text (default), json, or a plugin's reporter")
    check.add_argument("--fail-on", choices=("error", "warning", "never"), help="what exits with 1 (default: error)")

    estimate = command("estimate", "score each translation from 0 to 100")
    add_one_input(estimate)
    estimate.add_argument("--format", choices=("text", "tsv", "jsonl"), default="text", help="default: text")

    download = command("download", "get and convert the encoder (1.9 GB) ahead of the first run")
    download.add_argument("--from", dest="encoder", type=Path, metavar="DIR", help="convert a local copy of LaBSE")

    command("plugins", "list the registered formats, checks, predictors, metrics and reporters")
