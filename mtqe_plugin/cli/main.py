"""Runs a subcommand, and turns each way that it can end into a line and an exit status."""

import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from mtqe_plugin.cli.parser import parse

_INTERRUPTED, _PIPE_CLOSED = 130, 141
# Segments are many and long-lived. At Python's default, a fifth of a check's time goes on searching them for cycles.
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def main(arguments: Sequence[str] | None = None) -> int:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    parsed = parse(arguments)

    from mtqe_plugin.cli.console import discard, messages_on_stderr, say_error
    from mtqe_plugin.errors import MtqeError

    if not sys.stdout:
        say_error(MtqeError("standard output is closed"))
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output is UTF-8 whatever the locale, so that scripts can read it.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    try:
        with messages_on_stderr():
            status: int = import_module(f"mtqe_plugin.cli.{parsed.command}").run(parsed)
        sys.stdout.flush()
    except MtqeError as error:
        say_error(error)
        return 2
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            discard(sys.stdout)
        if isinstance(error, BrokenPipeError):
            return _PIPE_CLOSED
        say_error(MtqeError(error.strerror or str(error), error.filename))
        return 2
    return status
