"""`mtqe select` and `filter`: how well they choose, how fast, and in how much memory. For Linux."""

import random
import sys
import tempfile
from argparse import ArgumentParser
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import yaml
from speed import MTQE, ROOT, run

import mtqe_plugin

# Each language, and the one that its wrong-language noise is in.
LANGUAGES = {
    "cs": ("ces", "slk"),
    "hu": ("hun", "fin"),
    "de": ("deu", "nld"),
    "ru": ("rus", "ukr"),
    "ja": ("jpn", "zho-CN"),
}
NOISES = ("misaligned", "copied", "truncated", "wrong language")
OPUSFILTER = Path(sys.executable).with_name("opusfilter")


def read(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def write(path: Path, lines) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def report_selection(folder: Path) -> None:
    references = [read(folder / f"ref.{name}.cs") for name in "BC"]

    def chrf(lines: list[str]) -> list[float]:
        return [mtqe_plugin.score("chrf", lines, *sets).score for sets in (references, references[:1], references[1:])]

    systems = {path: chrf(read(path)) for path in sorted(folder.glob("hyp.*"))}
    ranked = sorted(systems, key=lambda path: -systems[path][0])
    print("| Systems, by rank | Selection: both references, B, C | The best single system |\n|---|---|---|")
    for ranks in ((1, 5, 10), (2, 6, 9), (3, 7, 8, 10), (1, 3, 5, 7, 9), (2, 4, 6, 8, 10), range(1, len(ranked) + 1)):
        paths = sorted(ranked[rank - 1] for rank in ranks)
        chosen = run(MTQE, "select", "--source", folder / "src.en", *paths).output.removesuffix("\n").split("\n")
        rows = chrf(chosen), np.max([systems[path] for path in paths], axis=0)
        print(
            f"| {', '.join(map(str, ranks))} |",
            *(", ".join(f"{x:.1f}" for x in row) + " |" for row in rows),
            flush=True,
        )


def noisy(ntrex: Path, language: str, lines: slice) -> tuple[list[str], list[str], set[int]]:
    names = ("src.eng", *(f"ref.{code}" for code in LANGUAGES[language]))
    sources, good, foreign = (read(ntrex / f"newstest2019-{name}.txt")[lines] for name in names)
    spoilt = random.Random(0).sample(range(len(good)), len(good) // 5)
    targets = list(good)
    for line, noise in zip(spoilt, cycle(NOISES)):
        spoilings = good[line - 1], sources[line], good[line][: len(good[line]) // 2], foreign[line]
        targets[line] = spoilings[NOISES.index(noise)]
    return sources, targets, set(spoilt)


def opusfilter(source: Path, target: Path, language: str, scratch: Path):
    """The rules of OpusFilter's example configuration, with CLD2 to identify languages."""
    unit = "char" if language == "ja" else "word"
    filters = [
        {
            "LengthFilter": {
                "unit": ["word", unit],
                "min_length": 1,
                "max_length": [100, 100 if unit == "word" else 400],
            }
        },
        {"LengthRatioFilter": {"unit": unit, "threshold": 3 if unit == "word" else 5}},
        {"LongWordFilter": {"threshold": [40, 40 if unit == "word" else 400]}},
        {"HtmlTagFilter": {}},
        {"TerminalPunctuationFilter": {"threshold": -2}},
        {"NonZeroNumeralsFilter": {"threshold": 0.5}},
        {"Cld2Filter": {"languages": ["en", language], "thresholds": [0, 0]}},
    ]
    outputs = [str(scratch / name) for name in ("opus.source", "opus.target")]
    parameters = {"inputs": [str(source), str(target)], "outputs": outputs, "filters": filters}
    (scratch / "opus.yaml").write_text(yaml.safe_dump({"steps": [{"type": "filter", "parameters": parameters}]}))
    return run(OPUSFILTER, "--overwrite", scratch / "opus.yaml")


def run_filter(source: Path, target: Path, predictor: str | Path, scratch: Path):
    output = Path(tempfile.mkdtemp(dir=scratch))
    return run(
        MTQE, "filter", "--source", source, "--target", target, "--predictor", predictor, "--output", output
    ), output


def report_filtering(ntrex: Path, lines: slice, scratch: Path) -> None:
    print("\n| Language | mtqe: F1 (precision, recall) | Its rules alone | OpusFilter's rules |\n|---|---|---|---|")
    for language in LANGUAGES:
        sources, targets, spoilt = noisy(ntrex, language, lines)
        files = write(scratch / "noisy.en", sources), write(scratch / f"noisy.{language}", targets)
        folders = [run_filter(*files, predictor, scratch)[1] for predictor in ("neural", "none")]
        rejected = [{int(row.partition("\t")[0]) - 1 for row in read(folder / "reasons.tsv")[1:]} for folder in folders]
        opusfilter(*files, language, scratch)
        kept = set(zip(read(scratch / "opus.source"), read(scratch / "opus.target"), strict=True))
        pairs = zip(map(str.rstrip, sources), map(str.rstrip, targets), strict=True)
        rejected.append({line for line, pair in enumerate(pairs) if pair not in kept})
        counts = [(len(found & spoilt), len(found), len(spoilt)) for found in rejected]
        print(f"| {language} |", *(f"{2 * hit / (n + m):.3f} ({hit / n:.2f}, {hit / m:.2f}) |" for hit, n, m in counts))


def report_scale(ntrex: Path, scratch: Path, parts: list[str]) -> None:
    sample = ROOT / "examples/hungarian"
    labelled = "--source", sample / "source.en", "--target", sample / "mt.hu", "--labels", sample / "ratings.txt"
    run(MTQE, "train", "--predictor", "quest", *labelled, "--output", scratch / "quest")
    english, hungarian = (read(ntrex / f"newstest2019-{name}.txt") for name in ("src.eng", "ref.hun"))
    english, hungarian = zip(
        *(pair for pair in zip(english, hungarian, strict=True) if len(pair[0]) < 100), strict=True
    )

    def corpus(count: int) -> list[Path]:
        # No two lines are alike, so that no cache helps.
        return [
            write(scratch / f"large.{code}", (f"{line} ({n})" for n, line in enumerate(islice(cycle(lines), count))))
            for code, lines in (("en", english), ("hu", hungarian))
        ]

    def show(name: str, count: int, timed) -> None:
        print(
            f"| {name} | {count:,} | {timed.seconds:.1f} | {count / timed.seconds:,.0f} | {timed.megabytes:.0f} |",
            flush=True,
        )

    print("\n| Filter | Lines | Seconds | Lines a second | Peak MB |\n|---|---|---|---|---|")
    for count in (100_000, 1_000_000) if "scale" in parts else ():
        files = corpus(count)
        if count == 100_000:
            show("OpusFilter's rules", count, opusfilter(*files, "hu", scratch))
        show("rules", count, run_filter(*files, "none", scratch)[0])
        show("rules and `quest`", count, run_filter(*files, scratch / "quest", scratch)[0])
    for count in (5_000, 50_000) if "neural-scale" in parts else ():
        show("rules and `neural`", count, run_filter(*corpus(count), "neural", scratch)[0])


def main() -> None:
    parts = ("select", "filter", "scale", "neural-scale")
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--dev", action="store_true", help="NTREX's development lines, for making choices")
    arguments = parser.parse_args()
    ntrex = arguments.data / "ntrex"
    with tempfile.TemporaryDirectory() as scratch:
        if "select" in arguments.only:
            report_selection(arguments.data / "wmt22-general/en-cs")
        if "filter" in arguments.only:
            report_filtering(ntrex, slice(895, 1000) if arguments.dev else slice(1000, None), Path(scratch))
        if {"scale", "neural-scale"}.intersection(arguments.only):
            report_scale(ntrex, Path(scratch), arguments.only)


if __name__ == "__main__":
    main()
