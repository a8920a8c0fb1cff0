"""Times the language server on a PO file of 6,000 distinct news sentences. Linux only.

python benchmarks/editor.py ../shared/data
"""

import random
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from lsp_client import Client

ENTRIES, TIMED_EDITS, KEYSTROKES, KEYS_AT_ONCE = 6000, 60, 5000, 5


def quoted(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def sentences(data, name):
    lines = (data / "ntrex" / f"newstest2019-{name}.txt").read_text(encoding="utf-8").splitlines()
    return [f"{lines[number % len(lines)]} ({number})" for number in range(ENTRIES)]


def line_of(entry):
    return 3 * entry + 4


def span(entry, start, end):
    return {side: {"line": line_of(entry), "character": at} for side, at in (("start", start), ("end", end))}


def status(client):
    return (client.said("mtqe/status") or [{"waiting": ENTRIES}])[-1]


def time_edits(client, uri, targets, entries):
    """Each edit puts another sentence's translation in place, and waits for the model's underline."""
    times = []
    for entry in entries:
        start = time.perf_counter()
        client.send_change(uri, span(entry, len("msgstr "), 10**5), quoted(targets[entry - 500]))
        client.wait(
            lambda entry=entry: any(
                found["range"]["start"]["line"] == line_of(entry) and found["code"] in ("low-confidence", "omission")
                for found in client.diagnostics(uri) or ()
            )
        )
        times.append(1000 * (time.perf_counter() - start))
        pause = time.monotonic() + 0.2
        client.wait(lambda until=pause: time.monotonic() > until)
    return f"{statistics.median(times):.0f} ms; nine in ten under {statistics.quantiles(times, n=10)[-1]:.0f} ms"


def megabytes(client):
    return int(re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{client.process.pid}/status").read_text())[1]) // 1024


def main(data, folder):
    sources, targets = sentences(data, "src.eng"), sentences(data, "ref.ces")
    entries = (
        f"msgid {quoted(source)}\nmsgstr {quoted(target)}\n\n" for source, target in zip(sources, targets, strict=True)
    )
    path = folder / "cs.po"
    path.write_text('msgid ""\nmsgstr "Language: cs\\n"\n\n' + "".join(entries), encoding="utf-8")
    chosen = random.Random(0).sample(range(ENTRIES), 2 * TIMED_EDITS)
    client = Client("--no-cache")

    start = time.perf_counter()
    uri = client.open(path)
    client.wait(lambda: client.diagnostics(uri) is not None)
    print(f"| From opening to the rules' findings | {time.perf_counter() - start:.2f} s |")
    client.wait(lambda: client.said("mtqe/status") and status(client)["scored"] > 50)
    print(
        f"| From an edit to its underline, while the rest is scored | {time_edits(client, uri, targets, chosen[::2])} |"
    )
    assert status(client)["waiting"]
    client.wait(lambda: not status(client)["waiting"], 1200)
    print(f"| From opening until all is scored, those edits included | {time.perf_counter() - start:.0f} s |")
    print(f"| From an edit to its underline, afterwards | {time_edits(client, uri, targets, chosen[1::2])} |")

    sizes, rng = [], random.Random(1)
    for keystroke in range(1, KEYSTROKES + 1):
        client.send_change(uri, span(keystroke // 20, 8, 8), rng.choice("aeioumnst "))
        if keystroke % KEYS_AT_ONCE == 0:
            client.wait(lambda: client.diagnostics(uri) is not None)
            client.received.clear()
        if keystroke % 1000 == 0:
            sizes.append(megabytes(client))
    print(f"| Memory after each 1,000 of {KEYSTROKES:,} edits | {', '.join(map(str, sizes))} MB |")
    client.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
