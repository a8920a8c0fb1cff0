"""Reads MLQE-PE (github.com/sheffieldnlp/mlqe-pe) from its archives, as published."""

import json
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import regex

from mtqe_plugin.training.corpora import Corpus
from mtqe_plugin.training.example import NO_FAULT, Example, Labels, TaggedWord, at_least, at_most, exactly

PAIRS = ("en-de", "en-zh", "et-en", "ne-en", "ro-en", "ru-en", "si-en")
ZERO_SHOT_PAIRS = ("en-cs", "en-ja", "km-en", "ps-en")
CRITICAL_PAIRS = ("en-cs", "en-de", "en-ja", "en-zh")
_SPACE_IN_UNSPACED = regex.compile(r"(?<=[\p{Han}\p{Hira}\p{Kana}ー]) +(?=[\p{Han}\p{Hira}\p{Kana}ー])")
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
            rating = float(row["mean"])
            labels = exactly(rating=rating, z=float(row["z_mean"]), hter=min(1.0, float(hter)))
            yield Example(
                pair,
                row["original"],
                row["translation"],
                labels | _implied_by(rating),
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
            labels = exactly(z=float(z), hter=min(1.0, float(hter)))
            yield Example(pair, source, target, labels, _locate(target, tokens[index], tags[index]))


def read_critical(root: Path, split: str) -> Iterator[Example]:
    """The rows of `train` or `dev`. The `critical` label is the share of annotators who saw a critical error."""
    for pair in CRITICAL_PAIRS:
        path = root / f"data/catastrophic_errors/{pair.replace('-', '')}_majority_{split}.tsv"
        for line in path.read_text(encoding="utf-8").removesuffix("\n").split("\n"):
            _, source, target, answers, _ = line.split("\t")
            votes = [vote for vote in json.loads(answers) if vote < 2]  # 2 and 3 mean "cannot be understood"
            share = sum(votes) / len(votes)
            labels = _implied_by_votes(share)
            yield Example(f"critical {pair}", source, detokenize(target), labels | exactly(critical=share))


def read_post_edits(root: Path) -> Iterator[Corpus]:
    """The train split's post-edits, less those that left a poorly rated translation nearly as it was."""
    rated = groupby(read_split(root, "train"), lambda example: example.group)
    for pair, examples in rated:
        (edits,) = _read_members(root / f"data/post-editing/train/{pair}-train.tar.gz", ".pe")
        pairs = [
            (example.source, detokenize(edit))
            for example, edit in zip(examples, edits, strict=True)
            if example.labels["hter"][0] > 0.2 or example.labels["rating"][0] > 80
        ]
        source, target = pair.split("-")
        if source == "en":
            yield Corpus((source, target), pairs, "post-edit")
        else:
            yield Corpus((target, source), [(edit, text) for text, edit in pairs], "post-edit", share_reversed=0.8)


def detokenize(text: str) -> str:
    """Only the spaces inside unspaced scripts matter, because the encoder's tokeniser splits off punctuation."""
    return _SPACE_IN_UNSPACED.sub("", text)


def _implied_by_votes(share: float) -> Labels:
    """These rows are the only informal text. With a low floor for the sound ones, all such text would score low."""
    if share > 0.5:
        return at_most(75 - 25 * share, 0.2 - share)
    return {} if share else at_least(84, 0.5) | NO_FAULT | {"hter": (0.0, 0.15)}


def _implied_by(rating: float) -> Labels:
    """The raters' guidelines keep ratings to 50 for major mistakes, and those from 70 for a meaning that is kept."""
    if rating > 80:
        return NO_FAULT
    return exactly(unrelated=0) if rating > 50 else exactly(critical=1) if rating < 35 else {}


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
