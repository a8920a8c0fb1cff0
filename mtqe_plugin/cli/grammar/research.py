"""The subcommands for reference metrics and MT toolkits."""

from mtqe_plugin.cli.grammar.shared import AddCommand


def add_commands(command: AddCommand) -> None:
    pass
