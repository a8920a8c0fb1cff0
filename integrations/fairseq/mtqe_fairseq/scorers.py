"""`--scoring mtqe_NAME` for each metric and predictor, and `--scoring mtqe` for those of --mtqe-metrics."""

from collections import deque
from dataclasses import replace

from fairseq.scoring import BaseScorer, register_scorer

from mtqe_fairseq.choosing import REGISTRY, MtqeConfig, choose, one_line_errors
from mtqe_fairseq.task import MtqeTranslationTask
from mtqe_plugin import Segment
from mtqe_plugin.toolkits.subwords import join_subwords
from mtqe_plugin.toolkits.yardsticks import Estimator, result_line


@register_scorer("mtqe", dataclass=MtqeConfig)
class MtqeScorer(BaseScorer):
    names = ""

    def __init__(self, cfg):
        super().__init__(cfg)
        self._task = task = MtqeTranslationTask.current
        if task and task.yardsticks and not self.names:
            self._yardsticks = task.yardsticks
        else:
            self._yardsticks = choose(
                self.names or cfg.mtqe_metrics or "bleu", cfg, task.languages if task else [None] * 2
            )
        if task:
            task.generated = deque()
        elif any(isinstance(yardstick, Estimator) for yardstick in self._yardsticks):
            raise SystemExit("mtqe: error: a predictor needs the source; give --task mtqe_translation")
        self._segments = []

    def add_string(self, ref, pred):
        segment = self._task.generated.popleft() if self._task else Segment("", "")
        target = join_subwords(pred)
        decoding = segment.decoding and segment.decoding._replace(text=target)
        self._segments.append(replace(segment, target=target, references=(join_subwords(ref),), decoding=decoding))

    def score(self):
        with one_line_errors():
            return self._yardsticks[0].score(self._segments)

    def result_string(self):
        with one_line_errors():
            return "; ".join(result_line(yardstick, yardstick.score(self._segments)) for yardstick in self._yardsticks)


for _name in dict.fromkeys(found.component.name for kind in ("metric", "predictor") for found in REGISTRY.all(kind)):
    register_scorer(f"mtqe_{_name}", dataclass=MtqeConfig)(type(f"MtqeScorer_{_name}", (MtqeScorer,), {"names": _name}))
