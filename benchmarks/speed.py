"""Times mtqe through each of its interfaces, beside a CometKiwi-shaped encoder. For Linux."""

import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import NamedTuple

from mtqe_plugin.training.mlqe import read_split

MTQE = Path(sys.executable).with_name("mtqe")
ROOT = Path(__file__).parent.parent
LANGUAGES = ("--source-lang", "en", "--target-lang", "de")  # The model only asks that it covers them.
API_PROGRAM = """
import sys, time, mtqe_plugin
sources, targets = (open(name, encoding="utf-8").read().split("\\n") for name in sys.argv[1:])
def seconds(*pairs):
    started = time.perf_counter()
    mtqe_plugin.estimate(*pairs, source_lang="en", target_lang="de", use_cache=False)
    return time.perf_counter() - started
seconds("Load the model.", "Lade das Modell.")
print(seconds(sources, targets), sorted(seconds(*pair) for pair in zip(sources[:41], targets))[20])
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run(*command: str | Path) -> Run:
    # Every program may keep its compiled modules, as it does for users.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=environment) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status):
        raise SystemExit(f"failed: {command}")
    return Run(time.perf_counter() - started, usage.ru_maxrss / 1024, output)


def median_run(*command: str | Path) -> Run:
    return statistics.median_low([run(*command) for _ in range(5)])


def show(name: str, timed: Run, segments: int | None = None) -> None:
    rate = f"{segments / timed.seconds:.1f}" if segments else ""
    # A child inherits this process's peak, so a lower one cannot be seen.
    floor = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    peak = f"{timed.megabytes:.0f}" if timed.megabytes > floor else f"at most {floor:.0f}"
    print(f"| {name} | {timed.seconds:.2f} | {rate} | {peak} |", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("mlqe", type=Path, help="a clone of sheffieldnlp/mlqe-pe")
    parser.add_argument("--segments", type=int, default=2000)
    arguments = parser.parse_args()
    count = arguments.segments
    examples = random.Random(0).sample(list(read_split(arguments.mlqe, "test")), count)
    run(MTQE, "download")
    print("| Run | Seconds | Segments a second | Peak MB |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        source, target = Path(scratch, "source"), Path(scratch, "target")
        source.write_text("\n".join(example.source for example in examples), encoding="utf-8")
        target.write_text("\n".join(example.target for example in examples), encoding="utf-8")
        estimate = MTQE, "estimate", "--source", source, "--target", target, *LANGUAGES, "--format", "jsonl"

        peer = run(sys.executable, ROOT / "benchmarks/peer.py", source, target)
        peer_loaded = float(peer.output)
        show("CometKiwi-shaped encoder, once loaded", peer._replace(seconds=peer_loaded), count)
        show("the same, whole process", peer, count)
        api = run(sys.executable, "-c", API_PROGRAM, source, target)
        loaded, single = map(float, api.output.split())
        show("Python API, once loaded", api._replace(seconds=loaded), count)
        whole = run(*estimate, "--no-cache")
        show("`mtqe estimate`, whole process", whole, count)
        run(*estimate)
        show("the same, cached", median_run(*estimate), count)
        source.write_text(examples[0].source, encoding="utf-8")
        target.write_text(examples[0].target, encoding="utf-8")
        show("`mtqe estimate`, one line", median_run(*estimate, "--no-cache"))
    check = MTQE, "check", "--fail-on", "never"
    show("`mtqe check examples/cs.po`", median_run(*check, ROOT / "examples/cs.po", "--no-cache"))
    show("`mtqe --help`", median_run(MTQE, "--help"))
    ratios = peer_loaded / loaded, peer.seconds / whole.seconds
    print("\n{:.1f} times the peer once loaded, {:.1f} times as a whole process.".format(*ratios))
    print(f"One segment through the loaded API: {1000 * single:.0f} ms.")


if __name__ == "__main__":
    main()
