"""From fairseq's flags to mtqe's metrics and predictors."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from fairseq.dataclass import FairseqDataclass

from mtqe_plugin import MtqeError, Registry
from mtqe_plugin.toolkits.yardsticks import Yardstick, find_yardstick

REGISTRY = Registry()


@dataclass
class MtqeConfig(FairseqDataclass):
    mtqe_metrics: str = field(
        default="", metadata={"help": "metrics, predictors or model folders, with commas between: chrf,ter,neural"}
    )
    mtqe_options: str = field(
        default="{}", metadata={"help": 'options of the metrics, as JSON: {"bleu": {"tokenize": "intl"}}'}
    )
    mtqe_languages: str = field(
        default="", metadata={"help": "such as en,cs, where --source-lang and --target-lang are no language codes"}
    )


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except MtqeError as error:
        raise SystemExit(f"mtqe: error: {error}") from error


def choose(names: str, cfg: MtqeConfig, languages: Sequence[str | None]) -> list[Yardstick]:
    if cfg.mtqe_languages and len(languages := cfg.mtqe_languages.split(",")) != 2:
        raise SystemExit("mtqe: error: --mtqe-languages takes the source's and the target's, as en,cs")
    try:
        options = {name: dict(some) for name, some in json.loads(cfg.mtqe_options).items()}
    except (ValueError, TypeError, AttributeError) as error:
        raise SystemExit('mtqe: error: --mtqe-options takes JSON such as {"bleu": {"tokenize": "intl"}}') from error
    with one_line_errors():
        # No cache: a model in training hardly ever says the same thing twice.
        return [
            find_yardstick(name, REGISTRY, languages, options.get(name, {}), use_cache=False)
            for name in names.replace(",", " ").split()
        ]
