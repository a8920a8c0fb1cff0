"""Runs every benchmark, one after another, and prints their tables. docs/benchmarks.md explains them."""

import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path

# Each script, and the part of the public data that it reads.
BENCHMARKS = {
    "accuracy": "mlqe-pe",
    "faults": "",
    "elsewhere": "",
    "speed": "mlqe-pe",
    "corpora": "",
    "rules": "projects",
    "formats": None,
    "editor": "",
    "hosts": "",
    "metrics": "wmt22-general",
    "decoder": "mlqe-pe",
    "quest": "",
}


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
    arguments = parser.parse_args()
    failed = []
    for name in arguments.only:
        print(f"\n## {name}\n", flush=True)
        data = [] if BENCHMARKS[name] is None else [arguments.data / BENCHMARKS[name]]
        started = time.monotonic()
        if subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *data], check=False).returncode:
            failed.append(name)
        print(f"\nThat took {time.monotonic() - started:.0f} s.", flush=True)
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return len(failed)


if __name__ == "__main__":
    sys.exit(main())
