"""In real PO files, gives 20 of 200 entries another entry's translation, and counts what is flagged."""

import random
from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from mtqe_plugin import Engine, Options

SIZE, SWAPS = 200, 20


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for PO files with at least 200 translations")
    parser.add_argument("--predictor", default="neural")
    arguments = parser.parse_args()
    engine = Engine(Options(predictor=arguments.predictor))
    by_language = defaultdict(list)
    for file in Engine(Options(predictor="none")).check(sorted(arguments.folder.rglob("*.po"))).files:
        segments = [v.segment for v in file.verdicts if v.segment.is_checked and v.segment.source != v.segment.target]
        if len(segments) < SIZE:
            continue
        segments = random.Random(0).sample(segments, SIZE)
        swapped = [replace(segments[index], target=segments[index + SWAPS].target) for index in range(SWAPS)]
        # The model alone: lost placeholders would give many swaps away.
        flags = [
            any(finding.code == "low-confidence" for finding in verdict.findings)
            for verdict in engine.judge(swapped + segments[SWAPS:])
        ]
        by_language[segments[0].target_lang].append((sum(flags[:SWAPS]), sum(flags[SWAPS:])))

    print("| Language | Swaps flagged of 20, by file | Others flagged of 180, by file |\n|---|---|---|")
    for language, files in sorted(by_language.items()):
        print(
            f"| {language} | " + " | ".join(", ".join(map(str, column)) for column in zip(*files, strict=True)) + " |"
        )
    caught, others = zip(*(counts for files in by_language.values() for counts in files), strict=True)
    print(f"| all | {sum(caught) / len(caught) / SWAPS:.1%} | {sum(others) / len(others) / (SIZE - SWAPS):.1%} |")


if __name__ == "__main__":
    main()
