"""Hands the metrics their options from a command line."""

from argparse import Namespace
from typing import Any

_TAKES_THE_OPTIONS_OF = {"chrf++": "chrf", "hter": "ter"}


def own_options(name: str, arguments: Namespace) -> dict[str, Any]:
    prefix = f"{_TAKES_THE_OPTIONS_OF.get(name, name)}."
    given = vars(arguments).items()
    return {key.removeprefix(prefix): value for key, value in given if key.startswith(prefix) and value is not None}


def shared_options(arguments: Namespace) -> dict[str, Any]:
    """For whichever metrics take them."""
    return {"tokenize": arguments.tokenize, "lowercase": arguments.lowercase}
