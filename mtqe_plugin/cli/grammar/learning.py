"""The subcommands that collect ratings, and train and measure predictors."""

from pathlib import Path

from mtqe_plugin.cli.grammar.shared import AddCommand, add_one_input


def add_commands(command: AddCommand) -> None:
    evaluate = command("evaluate", "measure a predictor against people's labels")
    add_one_input(evaluate)
    evaluate.add_argument("--labels", type=Path, required=True, metavar="FILE", help="one number for each translation")
    evaluate.add_argument("--tags", type=Path, metavar="FILE", help="OK or BAD for each token, to measure word risks")
    evaluate.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
