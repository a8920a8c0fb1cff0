"""Times `mtqe score` beside the sacrebleu command, and the API beside bleuscore and fastchrf. For Linux.

pip install bleuscore fastchrf
python benchmarks/metrics.py ../shared/data/wmt22-general
"""

import statistics
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path

from speed import Run, run

MILLION, SAMPLE = 1_000_000, 25_000
MTQE, SACREBLEU = (Path(sys.executable).with_name(name) for name in ("mtqe", "sacrebleu"))


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def save(path: Path, texts: Iterator[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{text}\n" for text in texts)
    return path


def paragraphs(path: Path) -> Iterator[str]:
    texts = lines(path)
    return (" ".join(texts[start : start + 5]) for start in range(0, len(texts), 5))


def endless(paths: list[Path]) -> Iterator[str]:
    """The files over and over. Each line gets a word of its own, so that no cache can answer for it."""
    texts = [text for path in paths for text in lines(path)]
    return (f"{texts[number % len(texts)]} w{number}" for number in count())


def compare(title: str, metric: str, files: list[Path], *flags: str, repeats: int = 1) -> tuple[Run, Run]:
    arguments = [files[0], "-i", *files[1:], "-m", metric, "-b", "-w", "4", "-q", *flags]
    pairs = [(run(MTQE, "score", *arguments), run(SACREBLEU, *arguments)) for _ in range(repeats)]
    ours, theirs = (statistics.median_low(runs) for runs in zip(*pairs, strict=True))
    if ours.output != theirs.output:
        raise SystemExit(f"{title}, {metric}: the outputs differ:\n{ours.output}{theirs.output}")
    if title:
        row(title, metric, ours, theirs)
    return ours, theirs


def row(title: str, metric: str, ours: Run, theirs: Run, mark: str = "") -> None:
    cells = f"{ours.seconds:.3f} s, {ours.megabytes:.0f} MB | {theirs.seconds:.3f} s, {theirs.megabytes:.0f} MB{mark}"
    print(f"| {title} | {metric} | {cells} | {theirs.seconds / ours.seconds:.1f}{mark} |", flush=True)


def commands(data: Path, folder: Path, whole_million: bool) -> None:
    reference, systems = data / "en-cs" / "ref.B.cs", sorted((data / "en-cs").glob("hyp.*"))
    files = [reference, *systems]
    small = [save(folder / f"small{n}", islice(lines(path), 10)) for n, path in enumerate(files[:2])]
    medium = [save(folder / f"medium{n}", islice(lines(path), 300)) for n, path in enumerate(files[:2])]
    long = [save(folder / f"long{n}", paragraphs(path)) for n, path in enumerate(files)]
    chinese = [data / "en-zh" / "ref.A.zh", *sorted((data / "en-zh").glob("hyp.*"))]
    compare("", "chrf", medium)  # compiles the modules
    print("| Input | Metric | mtqe | sacrebleu | Times as fast |\n|---|---|---|---|---|")
    for title, some, repeats in (("10 lines", small, 11), ("300 lines", medium, 5), ("one system", files[:2], 1)):
        for metric in ("bleu", "chrf", "ter"):
            compare(title, metric, some, repeats=repeats)
    for metric in ("bleu", "chrf", "ter"):
        compare("10 systems", metric, files)
    compare("3 systems, Chinese", "bleu", chinese, "-l", "en-zh")
    for metric in ("bleu", "chrf"):
        compare("10 systems, paragraphs", metric, long)
    compare("one system, paragraphs", "ter", long[:2])

    size = MILLION if whole_million else SAMPLE
    million, sample = (
        [save(folder / f"{length}-{len(paths)}", islice(endless(paths), length)) for paths in ([reference], systems)]
        for length in (MILLION, size)
    )
    for metric in ("bleu", "chrf"):
        ours, theirs = compare("", metric, sample)
        if not whole_million:
            ours = run(MTQE, "score", million[0], "-i", million[1], "-m", metric, "-b")
            theirs = Run(theirs.seconds * MILLION / size, theirs.megabytes * MILLION / size, "")
        row("a million lines", metric, ours, theirs, "" if whole_million else " \\*")
    if not whole_million:
        print(f"\n\\* Scaled from {SAMPLE:,} lines.")


def milliseconds(work: Callable[[], object]) -> str:
    work()
    times = []
    for _ in range(7):
        started, processor = time.perf_counter(), time.process_time()
        work()
        times.append((time.perf_counter() - started, time.process_time() - processor))
    return "{:.0f} ms ({:.0f})".format(*(1000 * seconds for seconds in statistics.median_low(times)))


def in_process(data: Path) -> None:
    import bleuscore
    import fastchrf

    import mtqe_plugin as mtqe

    reference = lines(data / "en-cs" / "ref.B.cs")
    systems = [lines(path) for path in sorted((data / "en-cs").glob("hyp.*"))]
    rows = [[text] for text in reference]
    peers = {
        "bleu": ("bleuscore", lambda texts: bleuscore.compute(rows, texts)),
        "chrf": ("fastchrf", lambda texts: fastchrf.pairwise_chrf([[text] for text in texts], rows)),
    }
    print("\n| In process | Metric | mtqe (processor time) | Peer (processor time) |\n|---|---|---|---|")
    for title, some in (("one system", systems[:1]), ("10 systems", systems)):
        for metric, (name, peer) in peers.items():
            ours = milliseconds(lambda metric=metric, some=some: mtqe.score_systems(metric, some, reference))
            theirs = milliseconds(lambda peer=peer, some=some: list(map(peer, some)))
            print(f"| {title} | {metric} | {ours} | {name} {theirs} |", flush=True)


def main() -> None:
    parser = ArgumentParser(description="Times the reference metrics beside their peers.")
    parser.add_argument("data", type=Path, help="WMT22's general task: en-cs and en-zh, with ref.* and hyp.*")
    parser.add_argument("--whole-million", action="store_true", help="run sacrebleu on all of it; needs 40 GB")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        commands(arguments.data, Path(folder), arguments.whole_million)
    in_process(arguments.data)


if __name__ == "__main__":
    main()
