"""`mtqe evaluate`"""

import json
from argparse import Namespace

from mtqe_plugin.cli.console import say
from mtqe_plugin.cli.running import score_one_file
from mtqe_plugin.evaluation import evaluate, read_labels, read_tags, require_count

# Labels that never pass this are z-scores, HTER or a five-point scale.
_SMALL_SCALE = 10


def run(arguments: Namespace) -> int:
    labels = read_labels(arguments.labels)
    if not (report := score_one_file(arguments)):
        return 2
    verdicts = report.verdicts
    require_count(arguments.labels, len(labels), len(verdicts))
    tags = read_tags(arguments.tags, [verdict.segment.target for verdict in verdicts]) if arguments.tags else None
    figures = evaluate(verdicts, labels, tags)
    if max(labels) <= _SMALL_SCALE or min(labels) < 0:
        say("the labels do not look like ratings from 0 to 100, as scores are: trust the correlations, not mae or rmse")
    signature = " ".join(report.signatures)
    if arguments.format == "json":
        print(json.dumps({**figures, "signature": signature}))
    else:
        for name, value in figures.items():
            print(f"{name:<16} {'undefined' if value is None else round(value, 4)}")
        print(f"{'signature':<16} {signature}")
    return 2 if report.problems else 0
