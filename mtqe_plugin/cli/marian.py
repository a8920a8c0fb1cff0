"""`mtqe marian`"""

from argparse import Namespace

from mtqe_plugin.cli.yardsticks import chosen_yardsticks, read_segments
from mtqe_plugin.errors import ConfigError
from mtqe_plugin.toolkits.yardsticks import require_inputs


def run(arguments: Namespace) -> int:
    default = "bleu" if arguments.reference else "neural"
    yardstick, *others = yardsticks = chosen_yardsticks(arguments, [default], use_cache=False)
    if others:
        raise ConfigError("Marian reads one number; give one name after -m")
    require_inputs(yardsticks, has_source=bool(arguments.source), has_references=bool(arguments.reference))
    score = yardstick.score(read_segments(arguments.hypotheses, arguments.reference, arguments.source))
    # Marian keeps the model with the highest number.
    print(f"{score if yardstick.higher_is_better else 0 - score:.4f}")
    return 0
