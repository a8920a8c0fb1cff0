"""The end of a message about a name that mtqe does not know."""

from collections.abc import Iterable
from difflib import get_close_matches


def suggest(mistyped: str, known: Iterable[str]) -> str:
    names = sorted(known)
    if close := get_close_matches(mistyped.lower(), names, n=1):
        return f"did you mean '{close[0]}'?"
    return f"choose from {', '.join(names)}" if names else "none is installed"
