"""A translation task that scores its validation set, and shows scorers the source."""

import json
import logging
from argparse import Namespace
from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property

import torch
from fairseq import metrics, utils
from fairseq.data import encoders
from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationConfig, TranslationTask

from mtqe_fairseq.choosing import MtqeConfig, choose, one_line_errors
from mtqe_plugin import Decoding, Segment
from mtqe_plugin.toolkits.subwords import join_subwords

logger = logging.getLogger(__name__)

# Unknown words, as one character that differs between the sides: "<unk>" would match itself, in three tokens.
_UNKNOWN, _UNKNOWN_IN_REFERENCE = "\ufffd", "\ufffc"


@dataclass
class MtqeTranslationConfig(TranslationConfig, MtqeConfig):
    pass


class _Validation:
    """One pass over one subset. It is scored whole, since a corpus's score is no mean of its batches' scores."""

    def __init__(self, yardsticks):
        self._yardsticks = yardsticks
        self.segments = {}  # by number, because a worker that has run out of batches repeats one

    @property
    def is_over(self):
        return "scores" in vars(self)

    @cached_property
    def scores(self):
        shares = [self.segments]
        if torch.distributed.is_available() and torch.distributed.is_initialized():
            shares *= torch.distributed.get_world_size()
            torch.distributed.all_gather_object(shares, self.segments)
        segments = list({number: segment for share in shares for number, segment in share.items()}.values())
        with one_line_errors():
            return {yardstick.name: round(yardstick.score(segments), 4) for yardstick in self._yardsticks}

    def log(self):
        for yardstick in self._yardsticks:
            metrics.log_derived(yardstick.name, lambda _, name=yardstick.name: self.scores[name])


@register_task("mtqe_translation", dataclass=MtqeTranslationConfig)
class MtqeTranslationTask(TranslationTask):
    # fairseq gives a scorer no way to reach the task.
    current = None

    def __init__(self, cfg, src_dict, tgt_dict):
        super().__init__(cfg, src_dict, tgt_dict)
        MtqeTranslationTask.current = self
        self.languages = cfg.source_lang, cfg.target_lang
        self.yardsticks = choose(cfg.mtqe_metrics, cfg, self.languages)
        self.generated = None  # a queue of segments, once a scorer asks for them
        self._decoders = {}
        self._validation = self._generator = None
        self._is_training = False

    def build_bpe(self, args):
        return self._decoders.setdefault("bpe", super().build_bpe(args))

    def build_tokenizer(self, args):
        return self._decoders.setdefault("tokenizer", super().build_tokenizer(args))

    def inference_step(self, generator, models, sample, prefix_tokens=None, constraints=None):
        hypotheses = super().inference_step(generator, models, sample, prefix_tokens, constraints)
        if self.generated is not None:
            decoders = [self._decoders.get(name) for name in ("bpe", "tokenizer")]
            self.generated = deque(self._segments(sample, hypotheses, decoders))
        return hypotheses

    def begin_epoch(self, epoch, model):
        super().begin_epoch(epoch, model)
        for yardstick in self.yardsticks if not self._is_training else ():
            flag = "with" if yardstick.higher_is_better else "without"
            logger.info(f"to choose checkpoints by {yardstick.name}, name it {flag} --maximize-best-checkpoint-metric")
        self._is_training = True

    def valid_step(self, sample, model, criterion):
        result = super().valid_step(sample, model, criterion)
        if not self.yardsticks:
            return result
        if not self._validation or self._validation.is_over:
            self._validation = _Validation(self.yardsticks)
            self._generator = self.build_generator([model], Namespace(**json.loads(self.cfg.eval_bleu_args)))
        hypotheses = super().inference_step(self._generator, [model], sample)
        segments = self._segments(sample, hypotheses, [self._detokenizer])
        for number, segment, tokens in zip(sample["id"].tolist(), segments, sample["target"], strict=True):
            reference = self._text(self.tgt_dict, tokens, [self._detokenizer], _UNKNOWN_IN_REFERENCE)
            self._validation.segments[number] = replace(segment, references=(reference,))
        # Not in reduce_metrics, whose figures the trainer reads after every batch.
        self._validation.log()
        return result

    def reduce_metrics(self, logging_outputs, criterion):
        super().reduce_metrics(logging_outputs, criterion)
        # fairseq-validate calls this once, after the last batch.
        if self._validation and not self._is_training:
            self._validation.log()

    @cached_property
    def _detokenizer(self):
        options = json.loads(self.cfg.eval_bleu_detok_args)
        return encoders.build_tokenizer(Namespace(tokenizer=self.cfg.eval_bleu_detok, **options))

    def _segments(self, sample, hypotheses, decoders):
        for source, (best, *_) in zip(sample["net_input"]["src_tokens"], hypotheses, strict=True):
            target = self._text(self.tgt_dict, best["tokens"], decoders)
            tokens = tuple(self.tgt_dict[token] for token in best["tokens"].tolist() if token != self.tgt_dict.eos())
            decoding = Decoding(target, tokens, tuple(best["positional_scores"].tolist()))
            yield Segment(self._text(self.src_dict, source, decoders), target, *self.languages, decoding=decoding)

    def _text(self, dictionary, tokens, decoders, unknown=_UNKNOWN):
        tokens = utils.strip_pad(tokens, dictionary.pad()).int().cpu()
        text = join_subwords(dictionary.string(tokens, self.cfg.eval_bleu_remove_bpe, unk_string=unknown))
        for decoder in filter(None, decoders):
            # Decoding SentencePiece a second time would drop every space.
            if type(decoder).__name__ != "SentencepieceBPE":
                text = decoder.decode(text)
        return text
