"""What `mtqe score` prints. Where sacrebleu has an output, it is that."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from mtqe_plugin.errors import ConfigError
from mtqe_plugin.metrics.corpus import Batch, Meter, Tally
from mtqe_plugin.metrics.upstream import sacrebleu
from mtqe_plugin.reporters.terminal import printable, wants_colour

_Results = list[list[Tally]]  # by metric and system


def print_corpus_scores(results: _Results, names: list[str], arguments: Namespace) -> None:
    sacrebleu.utils.Color.ENABLE_COLORS = wants_colour(sys.stdout) and not arguments.no_color
    names = list(map(printable, names))
    if arguments.paired_bs or arguments.paired_ar:
        _print_paired(results, names, arguments)
        return
    drawing = {"bs": arguments.confidence_n, "seed": _seed()} if arguments.confidence else {}
    results = sorted(results, key=lambda tallies: tallies[0].meter.name)
    scores = [_scores(tallies, drawing) for tallies in results]
    short = arguments.short and arguments.format != "json"
    signatures = [_signature(tallies[0].meter, short, drawing) for tallies in results]
    if len(names) == 1:
        lines = [_line(score, signature, arguments) for (score,), signature in zip(scores, signatures, strict=True)]
        sacrebleu.utils.print_single_results(lines, arguments)
        return
    table = {row[0].name: [score.format(arguments.width, True) for score in row] for row in scores}
    sacrebleu.utils.print_results_table(
        {"System": names, **table}, dict(zip(table, signatures, strict=True)), arguments
    )


def print_segment_scores(results: _Results, arguments: Namespace) -> None:
    """A line for each segment, with a tab between systems or metrics."""
    meters = [tally.meter for tallies in results for tally in tallies]
    rows = zip(*(tally.each() for tallies in results for tally in tallies), strict=True)
    signatures = [_signature(meter, arguments.short, {}) for meter in meters]

    def cell(meter: Meter, signature: str, found: tuple[float, list[float]]) -> str:
        score, statistics = found
        if arguments.score_only:
            return f"{score:.{arguments.width}f}"
        details = meter.summed.details(statistics) if meter.summed else ""
        return str(_score(meter, score, details).format(arguments.width, False, signature))

    for row in rows:
        print("\t".join(map(cell, meters, signatures, row)))


def print_explanations(
    batch: Batch, results: _Results, helpers: tuple[Any, Any], names: list[str], arguments: Namespace
) -> None:
    """`helpers` are BLEU and TER, whose options say what a word is."""
    from mtqe_plugin.metrics.explanation import explain

    count = len(batch.references)
    if max(numbers := arguments.line or range(1, count + 1)) > count:
        raise ConfigError(f"there is no line {max(numbers)}; the files have {count}")
    scores = {tally: [score for score, _ in tally.each()] for tallies in results for tally in tallies}
    for number in numbers:
        for name, hypotheses, *tallies in zip(names, batch.systems, *results, strict=True):
            found = (f"{tally.meter.label} = {scores[tally][number - 1]:.{arguments.width}f}" for tally in tallies)
            print(printable(f"{name}:{number}" if arguments.input else f"{name}, line {number}"), *found, sep="  ")
            for heading, line in explain(*helpers, hypotheses[number - 1], batch.references[number - 1]):
                print(printable(f"  {heading:<12} {line}".rstrip()))
            print()


def _print_paired(results: _Results, names: list[str], arguments: Namespace) -> None:
    from sacrebleu.significance import Result

    from mtqe_plugin.metrics.significance import bootstrap, bootstrap_p_value, interval, randomization_p_value

    if len(names) < 2:
        raise ConfigError("a paired test needs two or more systems; give them with -i, the baseline first")
    seed = _seed()
    drawing = {"bs": arguments.paired_bs_n} if arguments.paired_bs else {"ar": arguments.paired_ar_n}
    piped = ["Baseline", *names[:-1]]
    table: dict[str, list[Any]] = {"System": [f"Baseline: {names[0]}", *names[1:]] if arguments.input else piped}
    signatures = {}
    for tallies in results:
        baseline, meter = tallies[0], tallies[0].meter
        row = table[meter.label] = [Result(tally.score) for tally in tallies]
        signatures[meter.label] = _signature(meter, arguments.short, {**drawing, "seed": seed})
        if arguments.paired_ar:
            for result, tally in zip(row[1:], tallies[1:], strict=True):
                result.p_value = randomization_p_value(tally, baseline, arguments.paired_ar_n, seed)
            continue
        samples = bootstrap(tallies, arguments.paired_bs_n, seed)
        for result, scores in zip(row, samples, strict=True):
            result.mean, result.ci = interval(scores)
            if result is not row[0]:
                result.p_value = bootstrap_p_value(result.score - row[0].score, scores, samples[0])
    sacrebleu.utils.print_results_table(table, signatures, arguments)


def _scores(tallies: Sequence[Tally], drawing: dict[str, int]) -> list[Any]:
    scores = [_score(tally.meter, tally.score, tally.details) for tally in tallies]
    if drawing:
        from mtqe_plugin.metrics.significance import bootstrap, interval

        for score, samples in zip(scores, bootstrap(list(tallies), drawing["bs"], drawing["seed"]), strict=True):
            score._mean, score._ci = interval(samples)
    return scores


def _score(meter: Meter, value: float, details: str) -> Any:
    score = sacrebleu.metrics.base.Score(meter.label, value)
    score._verbose = details
    return score


def _line(score: Any, signature: str, arguments: Namespace) -> str:
    if arguments.format != "json" or arguments.score_only:
        return str(score.format(arguments.width, arguments.score_only, signature))
    # sacrebleu adds each name:value of the signature, and fails on a plugin's that has another form.
    record = json.loads(score.format(arguments.width, False, "signature:", True)) | {"signature": signature}
    for name, _, value in (field.partition(":") for field in signature.split("|") if ":" in field):
        record.setdefault(name, value)
    return json.dumps(record, indent=1, ensure_ascii=False)


def _signature(meter: Meter, short: bool, drawing: dict[str, int]) -> str:
    first, *rest = meter.signature.split("|")
    fields = [first, *(f"{name}:{value}" for name, value in drawing.items()), *rest]
    abbreviations = getattr(meter.metric, "abbreviations", {}) if short else {}
    parts = (field.partition(":") for field in fields)
    return "|".join(abbreviations.get(name, name) + colon + value for name, colon, value in parts)


def _seed() -> int:
    if (seed := os.environ.get("SACREBLEU_SEED", "12345")).lower() == "none":
        return int.from_bytes(os.urandom(4), "big")
    if not seed.isdecimal():
        raise ConfigError(f"SACREBLEU_SEED must be a whole number or 'none', not '{seed}'")
    return int(seed)
