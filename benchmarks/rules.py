"""Times the rules beside pofilter, as whole processes, and counts what each flags. For Linux.

pip install translate-toolkit polib
python benchmarks/rules.py ../shared/data/projects
"""

import json
import shutil
import statistics
import tempfile
from argparse import ArgumentParser
from pathlib import Path

import polib
from speed import MTQE, run

POFILTER = MTQE.with_name("pofilter")
CHECK = (MTQE, "check", "--predictor", "none", "--fail-on", "never", "--format", "json")


def compare(title: str, path: Path, output: Path) -> None:
    shutil.rmtree(output, ignore_errors=True)
    output.mkdir()
    peer = (POFILTER, "--progress=none", path, output if path.is_dir() else output / "flagged.po")
    pairs = [(run(*CHECK, path), run(*peer)) for _ in range(5)]
    ours, theirs = (statistics.median_low(runs) for runs in zip(*pairs, strict=True))
    summary = json.loads(ours.output)["summary"]
    flagged = sum(len(polib.pofile(file)) for file in output.rglob("*.po"))
    times = f"{ours.seconds:.2f} s | {theirs.seconds:.2f} s | {theirs.seconds / ours.seconds:.1f}"
    print(f"| {title} | {summary['checked']:,} | {times} | {summary['flagged']:,} | {flagged:,} |", flush=True)


def repeated(entries: list[polib.POEntry], metadata: dict[str, str], times: int, path: Path) -> Path:
    """Each copy has other texts, so that no cache can answer for it."""
    catalogue = polib.POFile()
    catalogue.metadata = metadata
    for copy in range(times):
        for entry in entries:
            texts = {"msgid": f"{copy} {entry.msgid}", "msgstr": f"{copy} {entry.msgstr}"}
            catalogue.append(polib.POEntry(msgctxt=entry.msgctxt, flags=entry.flags, **texts))
    catalogue.save(str(path))
    return path


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with PO files")
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as temporary:
        folder, files = Path(temporary), sorted(data.rglob("*.po"), key=lambda path: path.stat().st_size)
        for file in files:
            (copy := folder / "all" / file.relative_to(data)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
        print(
            "| Input | Segments | mtqe | pofilter | Times as fast | mtqe flags | pofilter flags |\n" + "|---" * 7 + "|"
        )
        compare("the median file", files[len(files) // 2], folder / "out")
        compare(f"all {len(files)} files", folder / "all", folder / "out")
        largest = polib.pofile(files[-1])
        entries = [entry for entry in largest.translated_entries() if entry.msgstr]
        for times in (3, 30):
            compare(
                f"the largest, {times} times over",
                repeated(entries, largest.metadata, times, folder / "big.po"),
                folder / "out",
            )


if __name__ == "__main__":
    main()
