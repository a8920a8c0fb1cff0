"""Moses's n-best lists: `number ||| translation ||| features ||| total`, and perhaps more fields."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from mtqe_plugin.data import Segment
from mtqe_plugin.errors import InputError
from mtqe_plugin.streams import open_lines, read_lines
from mtqe_plugin.toolkits.subwords import join_subwords, unescape_moses
from mtqe_plugin.toolkits.yardsticks import Yardstick

_PHRASE_SPAN = re.compile(r"\|\d+-\d+\|")  # of -report-segmentation


class Candidate(NamedTuple):
    sentence: int
    total: float
    fields: list[str]  # as written

    @property
    def translation(self) -> str:
        return " ".join(filter(None, _PHRASE_SPAN.sub("", self.fields[1]).split(" ")))


def read_nbest(path: Path) -> list[Candidate]:
    candidates: list[Candidate] = []
    with open_lines(path) as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            fields = line.split("|||")
            try:
                candidate = Candidate(int(fields[0]), float(fields[3]), fields)
            except (ValueError, IndexError) as error:
                raise InputError(
                    "expected 'number ||| translation ||| features ||| total'", file.path, number
                ) from error
            allowed = (candidates[-1].sentence, candidates[-1].sentence + 1) if candidates else (0,)
            if candidate.sentence not in allowed:
                raise InputError(f"expected sentence {allowed[-1]}, not {candidate.sentence}", file.path, number)
            candidates.append(candidate)
    if not candidates:
        raise InputError("is empty", file.path)
    return candidates


def as_segments(candidates: Sequence[Candidate], source: Path | None, references: Sequence[Path]) -> list[Segment]:
    count = candidates[-1].sentence + 1

    def read(path: Path) -> list[str]:
        if len(lines := read_lines(path)) != count:
            raise InputError(f"has {len(lines)} lines, but the n-best list has {count} sentences", path)
        return list(map(_plain, lines))

    sources, sets = read(source) if source else [""] * count, list(map(read, references))
    return [
        Segment(sources[one.sentence], _plain(one.translation), references=tuple(texts[one.sentence] for texts in sets))
        for one in candidates
    ]


def feature_values(yardstick: Yardstick, candidates: Sequence[Candidate], segments: Sequence[Segment]) -> list[float]:
    """Where a predictor abstains, the mean of the sentence's other candidates: it neither helps nor harms."""
    values = []
    for _, group in groupby(
        zip(candidates, yardstick.score_each(segments), strict=True), lambda pair: pair[0].sentence
    ):
        scores = [score for _, score in group]
        neutral = fmean([score for score in scores if score is not None] or [0])
        values += [neutral if score is None else score for score in scores]
    return values


def feature_name(yardstick: Yardstick) -> str:
    """Without an underscore, which would make it a sparse feature to Moses's tuners."""
    return "Mtqe" + re.sub(r"[^A-Za-z0-9]", "", yardstick.name.title().replace("+", "p")) + "0="


def with_features(candidate: Candidate, features: dict[str, float]) -> str:
    """The total stays as it is, as though the new features had no weight yet. Earlier values of them are replaced."""
    number, translation, old, *rest = candidate.fields
    kept = re.sub(rf" (?:{'|'.join(features)}) \S+", "", old).rstrip()
    added = "".join(f" {name} {value:.4f}" for name, value in features.items())
    return "|||".join([number, translation, f"{kept}{added} ", *rest])


def best_of_each(candidates: Sequence[Candidate], merits: Sequence[float]) -> list[Candidate]:
    """Of equals the first, which the model prefers."""
    groups = groupby(zip(candidates, merits, strict=True), lambda pair: pair[0].sentence)
    return [max(group, key=lambda pair: pair[1])[0] for _, group in groups]


def _plain(text: str) -> str:
    return unescape_moses(join_subwords(text))
