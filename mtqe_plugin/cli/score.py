"""`mtqe score`"""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator

from mtqe_plugin.cli.console import say
from mtqe_plugin.cli.metric_options import load_registry, own_options, shared_options
from mtqe_plugin.cli.score_input import Inputs, describe_test_sets
from mtqe_plugin.cli.score_output import print_corpus_scores, print_explanations, print_segment_scores
from mtqe_plugin.errors import ConfigError
from mtqe_plugin.metrics.corpus import Batch, Meter, join, measure
from mtqe_plugin.metrics.tokenizers import first_subtag
from mtqe_plugin.metrics.upstream import sacrebleu
from mtqe_plugin.registry import Registry

_MANY_TOKENISED_LINES = 100


def run(arguments: Namespace) -> int:
    if arguments.list or arguments.echo:
        describe_test_sets(arguments)
        return 0
    explains = arguments.explain or arguments.line
    by_segment = explains or arguments.sentence_level
    resamples = arguments.confidence or arguments.paired_bs or arguments.paired_ar
    if by_segment and resamples:
        raise ConfigError("intervals and paired tests are for a corpus, not for single segments")
    registry = load_registry()
    inputs = Inputs(arguments)
    meters = [_meter(registry, name, arguments, inputs) for name in _names(arguments, registry)]
    if "numpy" not in sys.modules and not resamples and all(meter.summed for meter in meters):
        # Counting multiplies no matrices, and starting a thread on each core takes longer than a test set does.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    batches = inputs.batches() if arguments.quiet else _with_warnings(inputs.batches(), meters, arguments.force)
    if explains:
        whole = join(batches)
        bleu, ter = (_meter(registry, name, arguments, inputs).metric for name in ("bleu", "ter"))
        print_explanations(whole, measure(meters, [whole], keep_segments=True), (bleu, ter), inputs.names, arguments)
    elif by_segment:
        print_segment_scores(measure(meters, batches, keep_segments=True), arguments)
    else:
        print_corpus_scores(measure(meters, batches, keep_segments=resamples), inputs.names, arguments)
    return 0


def _names(arguments: Namespace, registry: Registry) -> list[str]:
    known = [found.component.name for found in registry.all("metric")]
    names = [name if name in known else name.lower() for name in arguments.metrics]
    if path := next((name for name in arguments.metrics if name.lower() not in known and os.path.isfile(name)), None):
        raise ConfigError(f"'{path}' was taken for a metric; give the references before -m")
    return list(dict.fromkeys(names))


def _meter(registry: Registry, name: str, arguments: Namespace, inputs: Inputs) -> Meter:
    """BLEU and TER follow the language only as far as sacrebleu's do."""
    shared = shared_options(arguments) | {"language": None if name == "ter" else inputs.target_lang}
    if name == "bleu" and not arguments.tokenize:
        shared["tokenize"] = sacrebleu.BLEU._TOKENIZER_MAP.get(first_subtag(inputs.target_lang), "13a")
    meter = Meter(registry.get("metric", name), own_options(name, arguments), **shared)
    meter.may_warn = not arguments.quiet
    return meter


def _with_warnings(batches: Iterable[Batch], meters: list[Meter], may_be_tokenised: bool) -> Iterator[Batch]:
    """Looks in the first batch for text that is tokenised already."""
    for number, batch in enumerate(batches):
        if not number:
            tokenised = max(sum(text.endswith(" .") for text in texts) for texts in batch.systems)
            splits_again = any(meter.name == "bleu" and "|tok:none|" not in meter.signature for meter in meters)
            if tokenised >= _MANY_TOKENISED_LINES and splits_again and not may_be_tokenised:
                say("many lines end in ' .'; detokenise them for a comparable BLEU, or give --force")
        yield batch
