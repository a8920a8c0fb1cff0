"""Messages and progress, all on standard error."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from mtqe_plugin.errors import MtqeError
from mtqe_plugin.reporters.terminal import printable


def say(message: str) -> None:
    print(f"mtqe: {printable(message)}", file=sys.stderr)


def say_error(error: MtqeError) -> None:
    print(printable(f"{error.place or 'mtqe'}: error: {error.message}"), file=sys.stderr)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def messages_on_stderr() -> Iterator[None]:
    logger, handler = logging.getLogger("mtqe_plugin"), _Handler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


@contextmanager
def progress_bar(description: str = "scoring", unit: str = " segments") -> Iterator[Callable[[int, int], None]]:
    """Shows on a terminal only, and only once there is more to do than has been done at a stroke."""
    bars: list[Any] = []
    with ExitStack() as stack:

        def update(done: int, total: int) -> None:
            if not bars and done < total and sys.stderr.isatty():
                from tqdm import tqdm

                bars.append(stack.enter_context(tqdm(desc=description, unit=unit, initial=done, leave=False)))
            for bar in bars:
                bar.total = total
                bar.update(done - bar.n)

        yield update
