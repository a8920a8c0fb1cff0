"""Parses the command line."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path

from mtqe_plugin.cli.grammar import checking, corpora, learning, research
from mtqe_plugin.version import VERSION

_EXIT_STATUS = """exit status:
  0  clean
  1  findings at or above --fail-on
  2  bad usage, or something could not be checked"""


def parse(arguments: Sequence[str] | None) -> Namespace:
    parser = _build_parser()
    parsed, rest = parser.parse_known_args(arguments)
    # argparse leaves over the paths that follow an option.
    if parsed.command in ("check", "baseline", "select") and not any(argument.startswith("-") for argument in rest):
        parsed.paths += map(Path, rest)
    elif rest:
        parsed.own_parser.error(f"unrecognized arguments: {' '.join(rest)}")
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
        own = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        own.set_defaults(own_parser=own)
        return own

    for group in (checking, corpora, research, learning):
        group.add_commands(command)
    return parser
