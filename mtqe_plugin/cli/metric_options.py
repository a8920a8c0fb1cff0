"""Finds the metrics, and hands them their options from a command line."""

from argparse import Namespace
from functools import cache
from typing import Any

from mtqe_plugin.cli.console import say
from mtqe_plugin.registry import Registry

_TAKES_THE_OPTIONS_OF = {"chrf++": "chrf", "hter": "ter"}


@cache
def _say_once(message: str) -> None:
    say(message)


def load_registry() -> Registry:
    """A plugin that failed is named, since it may be the one with the missing metric."""
    registry = Registry()
    for failure in registry.failures:
        _say_once(str(failure))
    return registry


def own_options(name: str, arguments: Namespace) -> dict[str, Any]:
    prefix = f"{_TAKES_THE_OPTIONS_OF.get(name, name)}."
    given = vars(arguments).items()
    return {key.removeprefix(prefix): value for key, value in given if key.startswith(prefix) and value is not None}


def shared_options(arguments: Namespace) -> dict[str, Any]:
    """For whichever metrics take them."""
    return {"tokenize": arguments.tokenize, "lowercase": arguments.lowercase}
