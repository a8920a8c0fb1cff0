"""Times the commit hook, the commands for Moses, fairseq and Marian, and `mtqe select`. For Linux."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from corpora import read, write
from speed import MTQE, run

SACREBLEU, POFILTER = (Path(sys.executable).with_name(name) for name in ("sacrebleu", "pofilter"))
LANGUAGES = "--source-lang", "en", "--target-lang", "cs"


def seconds(*command: str | Path, stdin: Path | None = None) -> float:
    """The median of three runs, or one run if it is long."""
    command = ("sh", "-c", 'exec "$@" < "$0"', stdin, *command) if stdin else command
    first = run(*command).seconds
    return first if first > 3 else statistics.median([first, run(*command).seconds, run(*command).seconds])


def show(name: str, size: str, ours: float, peer: str = "", theirs: float | None = None) -> None:
    print(f"| {name} | {size} | {ours:.2f} | {f'{peer} {theirs:.2f}' if theirs else peer} |", flush=True)


def time_the_hook(catalogues: Path) -> None:
    shutil.copytree(catalogues, "locale")
    edited = next(Path("locale").rglob("django.po"))
    identity = "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"
    for step in (("init", "-q"), ("add", "locale"), (*identity, "commit", "-qm", "Start")):
        subprocess.run(["git", *step], check=True, env=os.environ | {"GIT_CONFIG_GLOBAL": os.devnull})
    edited.write_text(edited.read_text(encoding="utf-8") + '\nmsgid "Open the door"\nmsgstr "Otevři dveře"\n', "utf-8")
    subprocess.run(["git", "add", "locale"], check=True)
    hook = MTQE, "check", "--staged", "--changed", "--fail-on", "never", "--no-cache", "--predictor"
    peer = seconds(POFILTER, "--progress=none", edited, "flagged.po")
    show("git hook, rules", "one new entry", seconds(*hook, "none"), "pofilter", peer)
    show("git hook, with the model", "one new entry", seconds(*hook, "neural"))


def time_the_toolkits(folder: Path, count: int) -> None:
    names = ["src.en", "ref.B.cs", *sorted(path.name for path in folder.glob("hyp.*"))[-3:]]
    texts = [read(folder / name)[:count] for name in names]
    source, reference, *systems = map(write, map(Path, names), texts)
    size = f"{len(texts[0]):,} lines"
    bleu, chrf = (seconds(SACREBLEU, reference, "-i", systems[0], "-m", metric) for metric in ("bleu", "chrf"))
    moses = MTQE, "moses"
    show(
        "`moses multi-bleu-detok`",
        size,
        seconds(*moses, "multi-bleu-detok", reference, stdin=systems[0]),
        "sacrebleu",
        bleu,
    )
    show(
        "`marian -m chrf`", size, seconds(MTQE, "marian", systems[0], "-m", "chrf", "-r", reference), "sacrebleu", chrf
    )
    rows = enumerate(zip(*texts[:3], strict=True))
    generated = write(
        Path("generated"), (f"S-{n}\t{s}\nT-{n}\t{r}\nH-{n}\t-1\t{h}\nD-{n}\t-1\t{h}" for n, (s, r, h) in rows)
    )
    show("`fairseq -m chrf`", size, seconds(MTQE, "fairseq", generated, "-m", "chrf"), "sacrebleu", chrf)
    candidates = enumerate(zip(*texts[2:], strict=True))
    nbest = write(Path("nbest"), (f"{n} ||| {text} ||| LM0= -1 ||| -1" for n, row in candidates for text in row))
    scoring = "--source", source, *LANGUAGES, "--no-cache"
    show("`moses add-feature`, 3-best", size, seconds(*moses, "add-feature", nbest, *scoring))
    show("`select`, 3 systems", size, seconds(MTQE, "select", *scoring, *systems))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    data = parser.parse_args().data.absolute()
    print("| Whole process | Input | Seconds | Peer's seconds |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        time_the_hook(data / "projects/django/core/cs")
        for count in (10, 2037):
            time_the_toolkits(data / "wmt22-general/en-cs", count)


if __name__ == "__main__":
    main()
