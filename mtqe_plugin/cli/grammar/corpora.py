"""The subcommands for whole corpora."""

from argparse import ArgumentTypeError
from pathlib import Path

from mtqe_plugin.cli.grammar.shared import AddCommand, add_judging_options, add_one_input, add_scheduler, add_source


def add_commands(command: AddCommand) -> None:
    sifting = command("filter", "split a parallel corpus or translation memory into kept and rejected")
    add_one_input(sifting)
    sifting.add_argument("--output", type=Path, required=True, metavar="DIR", help="run again with it to resume")
    sifting.add_argument("--keep", type=_share, metavar="SHARE", help="keep the best share, such as 0.8 or 80%%")
    add_scheduler(sifting)

    select = command("select", "print the best of several systems' translations of each line")
    select.add_argument("paths", nargs="+", type=Path, metavar="HYP", help="each system's translations, one a line")
    add_source(select, required=True)
    add_judging_options(select)
    select.add_argument("-f", "--format", choices=("text", "jsonl"), default="text", help="default: text")


def _share(text: str) -> float:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = 0
    if not 0 < share <= 1:
        raise ArgumentTypeError(f"expected a share such as 0.8 or 80%, not '{text}'")
    return share
