"""The predictors of open files: made when needed, downloaded only when the user agrees."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from mtqe_plugin.data import Segment
from mtqe_plugin.engine import Engine
from mtqe_plugin.engine.core import PredictorChoice
from mtqe_plugin.engine.scoring import Scored, Scorer
from mtqe_plugin.errors import DownloadNeededError, MtqeError, PluginError
from mtqe_plugin.server.editor import Editor, ProgressBar
from mtqe_plugin.server.rows import Model

_MOST_CRASHES_IN_A_ROW = 20


class Models:
    def __init__(self, engine: Engine, editor: Editor, on_retry: Callable[[], None]) -> None:
        self.stopped: dict[Model, MtqeError] = {}
        self._engine, self._editor, self._on_retry = engine, editor, on_retry
        self._thread = ThreadPoolExecutor(1, "scoring")
        self._scorers: dict[PredictorChoice, tuple[Model, Scorer]] = {}
        self._crashes: Counter[Model] = Counter()
        self._may_download = False
        self._offer: asyncio.Task[None] | None = None
        self._download_bar: ProgressBar | None = None

    async def score(
        self, model: Model, segments: Sequence[Segment], *, predict: bool, keep: bool = True
    ) -> list[Scored | None] | None:
        """None where the model has stopped. A segment gets None if it is not cached, or crashes the predictor."""
        loop = asyncio.get_running_loop()
        try:
            results = await loop.run_in_executor(self._thread, self._score, loop, model, segments, predict, keep)
        except MtqeError as error:
            self._crashes[model] += 1
            is_the_segments_fault = isinstance(error, PluginError) and model.choice in self._scorers
            self._report(error)
            if not is_the_segments_fault or self._crashes[model] > _MOST_CRASHES_IN_A_ROW:
                self.stopped[model] = error
                return None
            if len(segments) == 1:
                return [None]
            singly = [await self.score(model, [segment], predict=predict, keep=keep) for segment in segments]
            return None if model in self.stopped else [(found and found[0]) or None for found in singly]
        finally:
            if self._download_bar:
                self._download_bar.end()
                self._download_bar = None
        if predict:
            self._crashes.pop(model, None)
        return results

    def retry(self, *, download: bool = False) -> None:
        """The model may have been installed or mended meanwhile."""
        if download:
            self._may_download = True
            for model in self.stopped:
                self._scorers.pop(model.choice, None)
        self.stopped.clear()
        self._on_retry()

    def _score(
        self, loop: asyncio.AbstractEventLoop, model: Model, segments: Sequence[Segment], predict: bool, keep: bool
    ) -> list[Scored | None]:
        def on_download(done: int, total: int) -> None:
            loop.call_soon_threadsafe(self._show_download, done, total)

        made_for, scorer = self._scorers.get(model.choice, (None, None))
        if not scorer or made_for != model:
            self._scorers.pop(model.choice, None)
            scorer = self._engine.create_scorer(model.choice, self._may_download, on_download)
            self._scorers[model.choice] = model, scorer
        known = scorer.recall(segments)
        unknown = [segment for segment, found in zip(segments, known, strict=True) if not found]
        fresh = iter(scorer.predict(unknown, keep=keep) if predict and unknown else ())
        return [found or next(fresh, None) for found in known]

    def _report(self, error: MtqeError) -> None:
        if not isinstance(error, DownloadNeededError):
            self._editor.say_once(error)
        elif not self._offer:
            self._offer = asyncio.create_task(self._offer_download(error.size))

    async def _offer_download(self, size: str) -> None:
        question = (
            f"scores need a model, which is a download of {size}, once ('mtqe download' also gets it). "
            "The rules work without it. Your text stays on this machine."
        )
        if await self._editor.confirms(question, f"Download ({size})"):
            self.retry(download=True)

    def _show_download(self, done: int, total: int) -> None:
        self._download_bar = self._download_bar or ProgressBar(self._editor, "mtqe: downloading the model")
        self._download_bar.show(done // 10**6, total // 10**6, "MB")
