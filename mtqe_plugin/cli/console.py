"""Messages and progress, all on standard error."""

import logging
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from typing import Any, TextIO

from mtqe_plugin.errors import MtqeError
from mtqe_plugin.reporters.terminal import printable

_SECONDS_BETWEEN_LINES = 30


def say(message: str) -> None:
    _print(f"mtqe: {message}")


def say_error(error: MtqeError) -> None:
    _print(f"{error.place or 'mtqe'}: error: {error.message}")


def _print(line: str) -> None:
    # Where a bar may be showing, tqdm takes it away first.
    write = sys.modules["tqdm"].tqdm.write if "tqdm" in sys.modules and sys.stderr.isatty() else print
    try:
        write(printable(line), file=sys.stderr)
    except OSError:  # A message that cannot be shown must not change the results or the exit status.
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Python would try the same failing flush again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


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


class _Progress:
    """A bar on a terminal, once there is more to do than was done at a stroke. Elsewhere, a line now and then."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._stage = ""
        self._last_said = time.monotonic()

    def __call__(self, stage: str, done: int, total: int) -> None:
        if not sys.stderr.isatty():
            if done < total and time.monotonic() - self._last_said > _SECONDS_BETWEEN_LINES:
                self._last_said = time.monotonic()
                say(f"{stage}: {done} of {total}")
            return
        if stage != self._stage and done < total:
            from tqdm import tqdm

            self.close()
            self._stage, self._bar = stage, tqdm(desc=stage, total=total, initial=done, unit="", leave=False)
        if self._bar is not None and stage == self._stage:
            self._bar.total = total
            self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def stages() -> AbstractContextManager[Callable[[str, int, int], None]]:
    """Progress through named stages."""
    return closing(_Progress())


@contextmanager
def progress_bar(stage: str = "scoring") -> Iterator[Callable[[int, int], None]]:
    with stages() as progress:
        yield partial(progress, stage)
