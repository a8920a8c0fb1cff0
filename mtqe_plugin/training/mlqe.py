"""Reads MLQE-PE (github.com/sheffieldnlp/mlqe-pe) from its archives, as published."""

import tarfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from mtqe_plugin.training.example import Example, TaggedWord

PAIRS = ("en-de", "en-zh", "et-en", "ne-en", "ro-en", "ru-en", "si-en")
ZERO_SHOT_PAIRS = ("en-cs", "en-ja", "km-en", "ps-en")
# A tokeniser may respell a token, so one that is not found this near gets no tag.
_LOOKAHEAD = 12


def read_split(root: Path, split: str) -> Iterator[Example]:
    """The rows of `train`, `dev` or `test`, on raw text."""
    for pair in PAIRS:
        name = f"{split}/{pair}-{split}.tar.gz"
        (table,) = _read_members(root / "data/direct-assessments" / name, ".df.short.tsv")
        edits = _read_members(root / "data/post-editing" / name, ".mt", ".tags", ".src", ".source_tags", ".hter")
        header = table[0].split("\t")
        for line, tokens, tags, source_tokens, source_tags, hter in zip(table[1:], *edits, strict=True):
            row = dict(zip(header, line.split("\t"), strict=True))
            labels = {"rating": float(row["mean"]), "z": float(row["z_mean"]), "hter": min(1.0, float(hter))}
            if labels["rating"] > 50:
                labels |= {"unrelated": 0.0, "incomplete": 0.0}
            yield Example(
                pair,
                row["original"],
                row["translation"],
                {name: (value, value) for name, value in labels.items()},
                # The target's tags alternate: gap, word, gap.
                _locate(row["translation"], tokens.split(), tags.split()[1::2]),
                _locate(row["original"], source_tokens.split(), source_tags.split()),
            )


def read_zero_shot(root: Path) -> Iterator[Example]:
    """The four pairs that have no train split. They are no part of the WMT20 test sets."""
    for pair in ZERO_SHOT_PAIRS:
        *columns, tag_rows = _read_members(
            root / f"data/test21_goldlabels/zero-shot/{pair}-test21.tar.gz",
            *("test21.src", "test21.mt", "test21.da", "test21.hter", "wordlevel_mt.tags"),
        )
        tokens, tags = defaultdict(list), defaultdict(list)
        for tag_row in tag_rows:
            *_, number, _, token, tag = tag_row.split("\t")
            tokens[int(number)].append(token)
            tags[int(number)].append(tag)
        for index, (source, target, z, hter) in enumerate(zip(*columns, strict=True)):
            labels = {"z": float(z), "hter": min(1.0, float(hter))}
            yield Example(
                pair,
                source,
                target,
                {name: (value, value) for name, value in labels.items()},
                _locate(target, tokens[index], tags[index]),
            )


def _read_members(archive: Path, *endings: str) -> list[list[str]]:
    members = {}
    with tarfile.open(archive) as tar:
        for member in tar:
            for ending in endings:
                if member.name.endswith(ending) and (file := tar.extractfile(member)):
                    members[ending] = file.read().decode().removesuffix("\n").split("\n")
    return [members[ending] for ending in endings]


def _locate(text: str, tokens: list[str], tags: list[str]) -> list[TaggedWord]:
    words = []
    position = 0
    for token, tag in zip(tokens, tags, strict=False):
        start = text.find(token, position, position + len(token) + _LOOKAHEAD)
        if start >= 0:
            position = start + len(token)
            words.append(TaggedWord(start, position, tag == "BAD"))
    return words
