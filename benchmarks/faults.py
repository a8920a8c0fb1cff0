"""Plants faults in translations that training never saw, and counts what the model alone flags.

It shares no code with the training data's generator. Unlike that, it only ever changes the translation,
cuts at the middle, and adds negations in the translation's own language.
"""

import csv
import random
import re
from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from mtqe_plugin import Engine, Options, Segment
from mtqe_plugin.config import SENSITIVITIES

NTREX = dict(
    zip("ar cs de es fr hu ja pl ru zh".split(), "arb ces deu spa fra hun jpn pol rus zho-CN".split(), strict=True)
)
# For each language: a pattern and its replacement that lose a negation, then a pair that adds one.
NEGATIONS = {
    "ar": (r"\b(لا|لم|لن|ليس) ", "", r"\b(يمكن|يجب|يتم|يوجد|يكون)\b", r"لا \1"),
    "cs": (r"\b[Nn]e(lze|ní|js\w+|byl\w*|bud\w+|m[ůoáaě]\w*|[pvzsd]\w{4,})", r"\1",
           r"\b(byl\w?|bude|jsou|může\w*|má)\b", r"ne\1"),
    "de": (r" nicht\b", "", r"\b(ist|sind|wurde|wird|werden|kann|hat)\b(?= )", r"\1 nicht"),
    "es": (r"\b[Nn]o ", "", r"\b(es|ha|han|fue|está|puede|debe)\b", r"no \1"),
    "fr": (r"\b[Nn](?:e |['’])(\S+(?: \S+)?) pas\b", r"\1", r"\b(est|a|ont|était)\b(?= )", r"n'\1 pas"),
    "hu": (r"\b[Nn]em ", "", r"\b(volt|lesz|kell|lehet|\w+h[ae]tó|\w{3,}(?:otta|ette|ött))\b", r"nem \1"),
    "ja": (r"ません(でした)?", "ます", r"(?<!あり)ま(す|した)(?=。|$)", "ません"),
    "pl": (r"\b[Nn]ie ", "", r"\b(jest|są|został\w?|może\w*|był\w?|będzie)\b", r"nie \1"),
    "ru": (r"\b[Нн]е ", "", r"\b(был\w?|буд[еу]т|мо[жг]\w+|долж\w+|\w{3,}ется)\b", r"не \1"),
    "zh": (r"没有|不(?=[是会能可要再应])|未(?!来)|无法", "",
           r"(可以|(?<![但于])是|会(?=[在被有])|应该|需要|允许)", r"不\1"),
}  # fmt: skip
ENGLISH_NEGATION = re.compile(r"(?i)\b(not|cannot)\b|n['’]t\b")
ANY_NEGATIVE = re.compile(r"(?i)\b(no|not|cannot|never|neither|nor|without|un\w+|fail\w*)\b|n['’]t\b")
KINDS = ("good", "swapped", "half dropped", "negation")

Cases = dict[str, list[Segment]]


def planted(files: list[list[Segment]], language: str, most: int) -> Cases:
    cases: Cases = {kind: [] for kind in (*KINDS, "negation added")}
    lose, lost, add, added = NEGATIONS[language]
    for segments in files:
        for segment, following in zip(segments, [*segments[1:], None], strict=True):
            source, target = segment.source, segment.target
            cases["good"].append(segment)
            # The forms of one plural are neighbours too, and say the same.
            if following and not (segment.plural and following.plural == segment.plural) and following.source != source:
                cases["swapped"].append(replace(segment, target=following.target))
            words = list(target) if language in ("ja", "zh") else re.findall(r"\S+\s*", target)
            if min(len(source.split()), len(words)) >= 4 and not re.search(r"[<{]", source):
                cases["half dropped"].append(replace(segment, target="".join(words[: len(words) // 2]).strip()))
            if len(ENGLISH_NEGATION.findall(source)) == 1 and len(re.findall(lose, target)) == 1:
                positive = re.sub(lose, lost, target.replace("není", "je") if language == "cs" else target)
                cases["negation"].append(replace(segment, target=positive[:1].upper() + positive[1:]))
            if not ANY_NEGATIVE.search(source) and not re.search(lose, target) and re.search(add, target):
                cases["negation added"].append(replace(segment, target=re.sub(add, added, target, count=1)))
    sizes = {"good": 3 * most, "negation": most // 2, "negation added": most // 2}
    drawn = {
        kind: random.Random(0).sample(found, min(len(found), sizes.get(kind, most))) for kind, found in cases.items()
    }
    drawn["negation"] += drawn.pop("negation added")
    return drawn


def project_files(folder: Path) -> dict[str, list[list[Segment]]]:
    files = defaultdict(list)
    for file in Engine(Options(predictor="none")).check([folder]).files:
        segments = [
            v.segment
            for v in file.verdicts
            if v.segment.state.value == "translated" and v.segment.target.strip() not in ("", v.segment.source)
        ]
        if segments and (segments[0].source_lang or "en").startswith("en") and segments[0].target_lang:
            files[segments[0].target_lang[:2]].append([replace(segment, source_lang="en") for segment in segments])
    return files


def news_files(folder: Path, lines: slice) -> dict[str, list[list[Segment]]]:
    def read(name: str) -> list[str]:
        return (folder / f"newstest2019-{name}.txt").read_text(encoding="utf-8").split("\n")[lines]

    return {
        language: [[Segment(*pair, "en", language) for pair in zip(read("src.eng"), read(f"ref.{code}"), strict=True)]]
        for language, code in NTREX.items()
    }


class Margins:
    """How far each score lies above the predictor's threshold; infinite where the model has none."""

    def __init__(self, predictor: str) -> None:
        self._engine = Engine(Options(predictor=predictor, use_cache=False))
        self._scorer = self._engine.scorer((self._engine.settings(Path()).predictor, None))

    def of(self, segments: list[Segment]) -> np.ndarray:
        scored = self._scorer.score(segments, None)
        return np.array(
            [np.inf if None in (s.threshold, s.estimate.score) else s.estimate.score - s.threshold for s in scored]
        )


def shares(margins: list[np.ndarray], shift: float = 0) -> str:
    return " | ".join(f"{(found < shift).mean():.1%}" if len(found) else "" for found in margins)


def report_planted(name: str, files: dict[str, list[list[Segment]]], margins: Margins, most: int) -> None:
    print(f"\n| {name} | {' | '.join(KINDS)} | Cases |\n{'|---' * 6}|")
    rows = []
    for language in NTREX:
        cases = planted(files[language], language, most)
        rows.append([margins.of(cases[kind]) for kind in KINDS])
        print(f"| {language} | {shares(rows[-1])} | {', '.join(str(len(found)) for found in rows[-1])} |", flush=True)
    for sensitivity, shift in SENSITIVITIES.items():
        pooled = [np.concatenate(column) for column in zip(*rows, strict=True)]
        print(f"| all, {sensitivity} | {shares(pooled, shift)} | |")
    good = [segment for language in NTREX for file in files[language] for segment in file]
    lengths = {
        "one word": [segment for segment in good if len(segment.source.split()) == 1],
        "paragraphs": [segment for segment in good if len(segment.source.split()) > 60]
        if name != "News"
        else [
            replace(run[0], source=" ".join(s.source for s in run), target=" ".join(s.target for s in run))
            for run in (good[start : start + 8] for start in range(0, len(good), 80))
            if len({segment.target_lang for segment in run}) == 1
        ],
    }
    for length, found in lengths.items():
        if len(found := random.Random(0).sample(found, min(len(found), 4 * most))) >= 50:
            print(f"| {length} | {shares([margins.of(found)])} | | | | {len(found)} |")


def report_written(margins: Margins) -> None:
    with Path(__file__).with_name("written_faults.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader((line for line in file if line[0] != "#"), delimiter="\t", quoting=csv.QUOTE_NONE))
    print("\n| Written fault | Flagged | Its good twin flagged | Cases |\n|---|---|---|---|")
    for kind in dict.fromkeys(row["kind"] for row in rows):
        ours = [row for row in rows if row["kind"] == kind]
        bad, good = (
            margins.of([Segment(r["source"], r[side], "en", r["language"]) for r in ours]) for side in ("bad", "good")
        )
        print(f"| {kind} | {(bad < 0).sum()} | {(good < 0).sum()} | {len(ours)} |")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--predictor", default="neural")
    parser.add_argument("--most", type=int, default=200, help="faults of each kind in each language")
    parser.add_argument("--dev", action="store_true", help="only NTREX's development lines, for making choices")
    arguments = parser.parse_args()
    margins = Margins(arguments.predictor)
    news = news_files(arguments.data / "ntrex", slice(895, 1000) if arguments.dev else slice(1000, 1997))
    report_planted("News", news, margins, arguments.most)
    if not arguments.dev:
        report_planted("Projects", project_files(arguments.data / "projects"), margins, arguments.most)
        report_written(margins)


if __name__ == "__main__":
    main()
