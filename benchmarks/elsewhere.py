"""The estimator on text of other kinds: MLQE-PE's critical errors, and the WMT23 QE test sets."""

import csv
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from mtqe_plugin import Engine, Options, Segment, Verdict
from mtqe_plugin.config import SENSITIVITIES
from mtqe_plugin.engine.policy import LOW_CONFIDENCE, OMISSION
from mtqe_plugin.training.mlqe import CRITICAL_PAIRS, read_critical

WMT23_PAIRS = ("en-de", "zh-en", "he-en")


def scores_of(verdicts: list[Verdict]) -> np.ndarray:
    """One that mtqe abstains on counts as the median."""
    scores = np.array([verdict.score for verdict in verdicts], float)
    return np.where(np.isnan(scores), np.nanmedian(scores), scores)


def doubts(verdict: Verdict) -> list:
    return [finding for finding in verdict.findings if finding.code in (LOW_CONFIDENCE, OMISSION)]


def report_critical(engine: Engine, mlqe: Path) -> None:
    examples = list(read_critical(mlqe, "dev"))
    threshold = engine.scorer((engine.settings(Path()).predictor, None)).threshold
    print(f"| Pair | AUC | Of shortness | Critical | {' | '.join(f'Precision, recall: {s}' for s in SENSITIVITIES)} |")
    print("|---" * 7 + "|")
    for pair in CRITICAL_PAIRS:
        ours = [example for example in examples if example.group.endswith(pair)]
        scores = scores_of(engine.judge(Segment(e.source, e.target, *pair.split("-")) for e in ours))
        bad = np.array([example.labels["critical"][0] > 0.5 for example in ours])
        aucs = [roc_auc_score(bad, values) for values in (-scores, [len(example.source) for example in ours])]
        flags = [scores < threshold + shift for shift in SENSITIVITIES.values()]
        cuts = " | ".join(
            f"{bad[flagged].sum() / max(1, flagged.sum()):.0%}, {flagged[bad].mean():.0%}" for flagged in flags
        )
        print(f"| {pair} | {aucs[0]:.3f} | {aucs[1]:.3f} | {bad.mean():.0%} | {cuts} |", flush=True)


def read_table(path: Path, pair: str) -> dict[int, dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return {int(row["sid"]): row for row in csv.DictReader(file, delimiter="\t") if row["lp"] == pair}


def overlap(gold: list[set[int]], marked: list[set[int]]) -> tuple[float, float]:
    """The precision and the F1 of marked characters."""
    hits = sum(len(ours & theirs) for ours, theirs in zip(gold, marked, strict=True))
    given, wanted = (sum(map(len, side)) for side in (marked, gold))
    return hits / max(1, given), 2 * hits / (given + wanted)


def report_wmt23(engine: Engine, folder: Path) -> None:
    print("\n| Pair | Spearman | Of shortness | Span F1 | Of marking all | Underlines right | Hallucinations flagged |")
    print("|---" * 7 + "|")
    for pair in WMT23_PAIRS:
        sources, targets = ((folder / f"{pair}.{end}").read_text(encoding="utf-8").split("\n") for end in ("src", "mt"))
        labels, spans = (read_table(folder / f"gold_{name}.tsv", pair) for name in ("sentence", "spans"))
        judged = engine.judge(Segment(sources[line], targets[line], *pair.split("-")) for line in labels)
        verdicts = dict(zip(labels, judged, strict=True))
        rated = [line for line, row in labels.items() if row["score"] != "hallucination"]
        people = [float(labels[line]["score"]) for line in rated]
        ours = spearmanr(scores_of([verdicts[line] for line in rated]), people)[0]
        shortness = spearmanr([-len(sources[line]) for line in rated], people)[0]
        gold, risky, underlined, everything = [], [], [], []
        for line in (line for line in rated if line in spans and spans[line]["mt"] == targets[line]):
            edges = zip(*(map(int, spans[line][name].split()) for name in ("start_id", "end_id")), strict=False)
            gold.append({at for start, end in edges for at in range(start, end)})
            risky.append({at for w in verdicts[line].estimate.words if w.risk >= 0.5 for at in range(w.start, w.end)})
            underlined.append({at for found in doubts(verdicts[line]) for span in found.spans for at in range(*span)})
            everything.append(set(range(len(targets[line]))))
        invented = [verdicts[line] for line in labels.keys() - rated]
        caught = f"{sum(bool(doubts(verdict)) for verdict in invented)} of {len(invented)}"
        marks = (
            f"{overlap(gold, risky)[1]:.3f} | {overlap(gold, everything)[1]:.3f} | {overlap(gold, underlined)[0]:.0%}"
        )
        print(f"| {pair} | {ours:.3f} | {shortness:.3f} | {marks} | {caught} |", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--predictor", default="neural")
    arguments = parser.parse_args()
    engine = Engine(Options(predictor=arguments.predictor, use_cache=False))
    report_critical(engine, arguments.data / "mlqe-pe")
    report_wmt23(engine, arguments.data / "wmt23-qe")


if __name__ == "__main__":
    main()
