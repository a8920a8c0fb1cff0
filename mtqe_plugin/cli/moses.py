"""`mtqe moses`"""

import shlex
import sys
import time
from argparse import Namespace
from pathlib import Path

from mtqe_plugin.errors import ConfigError
from mtqe_plugin.files import atomically
from mtqe_plugin.reporters.terminal import printable
from mtqe_plugin.toolkits.multi_bleu import multi_bleu, reference_files


def run(arguments: Namespace) -> int:
    if arguments.tool.startswith("multi-bleu"):
        print(multi_bleu(arguments.refs, lowercase=arguments.lowercase, detokenised=arguments.tool.endswith("detok")))
    else:
        {"mteval": _mteval, "ems": _ems, "add-feature": _nbest, "rerank": _nbest}[arguments.tool](arguments)
    return 0


def _mteval(arguments: Namespace) -> None:
    from mtqe_plugin.toolkits.mteval import Choices, Evaluation
    from mtqe_plugin.toolkits.nist_sets import read_sets

    began = _now()
    choices = Choices(
        methods=["NIST"] if arguments.only_nist else ["BLEU"] if arguments.only_bleu else ["NIST", "BLEU"],
        detail=arguments.detail,
        keep_case=arguments.keep_case,
        international=arguments.international_tokenization,
        split_non_ascii=arguments.split_non_ascii,
        shortest=arguments.brevity_penalty == "shortest",
        smoothing=not arguments.no_smoothing,
    )
    source, references = read_sets(arguments.source, "srcset"), read_sets(arguments.reference, "refset")
    evaluation = Evaluation(source, references, read_sets(arguments.test, "tstset"), choices)
    print(f"MT evaluation scorer began on {began}")
    print(printable(f"command line:  {shlex.join(sys.argv)}"))
    for text in evaluation.report():
        print(*map(printable, text.split("\n")), sep="\n")
    for name, lines in evaluation.matr_files().items() if arguments.matr else ():
        with atomically(Path(name)) as partial:
            partial.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    print(f"MT evaluation scorer ended on {_now()}")


def _now() -> str:
    now = time.localtime()
    return time.strftime(f"%Y %b {now.tm_mday} at %H:%M:%S", now)


def _ems(arguments: Namespace) -> None:
    from mtqe_plugin.cli.yardsticks import chosen_yardsticks, read_segments
    from mtqe_plugin.toolkits.yardsticks import require_inputs, result_line

    segments = read_segments(arguments.hypotheses, reference_files(arguments.refs), arguments.source)
    yardsticks = chosen_yardsticks(arguments, ["neural"])
    require_inputs(yardsticks, has_source=bool(arguments.source), has_references=bool(arguments.refs))
    scores = [yardstick.score(segments) for yardstick in yardsticks]
    print(*map(result_line, yardsticks, scores), sep="\n")
    # EMS reads this line from its meteor step, and reports a hundred times the number.
    print(f"Final score: {scores[0] / 100:.6f}")


def _nbest(arguments: Namespace) -> None:
    from mtqe_plugin.cli.yardsticks import chosen_yardsticks
    from mtqe_plugin.toolkits import nbest
    from mtqe_plugin.toolkits.yardsticks import require_inputs

    candidates = nbest.read_nbest(arguments.nbest)
    segments = nbest.as_segments(candidates, arguments.source, arguments.reference)
    yardsticks = chosen_yardsticks(arguments, ["neural"])
    require_inputs(yardsticks, has_source=bool(arguments.source), has_references=bool(arguments.reference))
    weights = getattr(arguments, "weights", None)
    if weights and len(weights) != len(yardsticks):
        raise ConfigError(f"got {len(weights)} weights for {len(yardsticks)} scores")
    columns = [nbest.feature_values(yardstick, candidates, segments) for yardstick in yardsticks]
    if arguments.tool == "add-feature":
        names = list(map(nbest.feature_name, yardsticks))
        for candidate, values in zip(candidates, zip(*columns, strict=True), strict=True):
            print(nbest.with_features(candidate, dict(zip(names, values, strict=True))))
        return
    merits = [candidate.total if weights else 0.0 for candidate in candidates]
    for yardstick, weight, column in zip(yardsticks, weights or [1] * len(columns), columns, strict=True):
        factor = weight if yardstick.higher_is_better else -weight
        merits = [merit + factor * value for merit, value in zip(merits, column, strict=True)]
    for candidate in nbest.best_of_each(candidates, merits):
        print(candidate.translation)
