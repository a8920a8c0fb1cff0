"""`mtqe filter`"""

from argparse import Namespace

from mtqe_plugin.cli.console import say
from mtqe_plugin.cli.running import NO_SCORES, connected, create_engine, engine_output, input_path
from mtqe_plugin.config import NO_PREDICTOR
from mtqe_plugin.corpus.filtering import filter_corpus
from mtqe_plugin.corpus.opening import open_corpus
from mtqe_plugin.corpus.outputs import Outputs
from mtqe_plugin.corpus.sifting import Sifter
from mtqe_plugin.errors import ConfigError
from mtqe_plugin.reporters.terminal import printable

_PARTS_FOR_A_WORKER = 2


def run(arguments: Namespace) -> int:
    sets_threshold = arguments.threshold is not None or arguments.sensitivity
    if arguments.keep is not None and sets_threshold:
        raise ConfigError("--keep sets the threshold itself; give it without --threshold and --sensitivity")
    if arguments.predictor == NO_PREDICTOR and (sets_threshold or arguments.keep):
        raise ConfigError(NO_SCORES)
    path = input_path(arguments)
    arguments.no_cache = True  # The journal holds the scores, and a corpus would push all else out of the cache.
    with connected(arguments) as cluster, engine_output("filtering") as progress:
        engine = create_engine(arguments, cluster)
        sifter = Sifter(engine, path)
        corpus = open_corpus(path, arguments.source, sifter.settings, engine.registry)
        outputs = Outputs(arguments.output, corpus)
        parts_at_once = _PARTS_FOR_A_WORKER * max(2, cluster.workers) if cluster else 1
        tally = filter_corpus(corpus, sifter, outputs, arguments.keep, progress, parts_at_once)
    total = tally.kept + tally.rejected.total()
    lowest = "" if tally.lowest_kept is None else f", with scores from {tally.lowest_kept:g} up"
    print(printable(f"Kept {tally.kept} of {total} ({tally.kept / total:.1%}){lowest}: {outputs.kept[0].parent}"))
    print(printable(f"Rejected {total - tally.kept}: {outputs.rejected[0].parent}, and why in {outputs.reasons}"))
    for code, count in tally.rejected.most_common():
        print(printable(f"{count:>{len(str(total)) + 2}}  {code}"))
    for reason, count in tally.unscored.most_common(5):
        say(f"{count} kept on the rules alone: {reason}")
    return 0
