"""Runs the predictor on the workers of a Dask cluster. The rules, the cache and the files stay with the caller."""

import asyncio
import logging
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from mtqe_plugin import locations
from mtqe_plugin.data import Estimate, Segment
from mtqe_plugin.engine import Engine, Options
from mtqe_plugin.engine.core import PredictorChoice
from mtqe_plugin.engine.scoring import Scorer
from mtqe_plugin.errors import ConfigError, ModelError, MtqeError

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_SECONDS_BETWEEN_LOOKS = 3
# A predictor uses all of a worker's cores itself, and need not be safe for threads.
_ONE_AT_A_TIME = threading.Lock()


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise ConfigError("--scheduler needs Dask; install mtqe with its 'dask' extra") from error
        self._address = address
        for name in ("distributed", "distributed.client", "tornado"):  # Each failure is said once, by us.
            logger = logging.getLogger(name)
            logger.handlers, logger.propagate = [logging.NullHandler()], False
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise ConfigError(f"no Dask scheduler answers at {address}: {error}") from error

    @property
    def workers(self) -> int:
        with self._failures():
            return len(self._client.nthreads())

    def predict(
        self, choice: PredictorChoice, signature: str, batches: Sequence[Sequence[Segment]]
    ) -> Iterator[list[Estimate]]:
        """In order. Dask gives the batches of a lost worker to the others."""
        predictor = Path(os.path.abspath(choice[0])) if isinstance(choice[0], Path) else choice[0]
        with self._failures():
            # In an object of our own, or Dask would search every segment for tasks.
            for future in self._client.map(_run, [_Task(predictor, signature, batch) for batch in batches], pure=False):
                yield self._result(future)

    def _result(self, future: Any) -> list[Estimate]:
        has_warned = False
        while True:
            try:
                estimates: list[Estimate] = future.result(timeout=_SECONDS_BETWEEN_LOOKS)
                return estimates
            except (TimeoutError, asyncio.TimeoutError):
                if not has_warned and (has_warned := not self._client.nthreads()):
                    log.warning("the cluster has no workers; waiting for one")

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except MtqeError as error:
            error.message = f"on a worker: {error.message}"
            raise
        except (Exception, CancelledError) as error:
            cause = str(error).partition("\n")[0] or type(error).__name__
            if "scheduler-connection-lost" in cause:
                cause = "its scheduler no longer answers"
            raise MtqeError(f"the cluster at {self._address} failed: {cause}; run the command again") from error


class _Task:
    def __init__(self, predictor: str | Path, signature: str, segments: Sequence[Segment]) -> None:
        self.predictor, self.signature, self.segments = predictor, signature, segments


def _run(task: _Task) -> list[Estimate]:
    with _ONE_AT_A_TIME:
        return _scorer(task.predictor, task.signature).estimate(task.segments)


@lru_cache(maxsize=2)
def _scorer(predictor: str | Path, signature: str) -> Scorer:
    scorer = Engine(Options(use_cache=False)).create_scorer((predictor, locations.encoder_dir()), may_download=True)
    if scorer.signature != signature:
        raise ModelError(f"its predictor is {scorer.signature}, not {signature}; install the same mtqe and model")
    return scorer
