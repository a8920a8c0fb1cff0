"""Moses's multi-bleu.perl and multi-bleu-detok.perl."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, takewhile
from pathlib import Path

from mtqe_plugin.errors import InputError
from mtqe_plugin.metrics.base import ratio
from mtqe_plugin.metrics.corpus import Batch, Meter, measure
from mtqe_plugin.metrics.tokenizers import ASCII_LOWERCASE
from mtqe_plugin.metrics.upstream import sacrebleu
from mtqe_plugin.registry import Registry
from mtqe_plugin.streams import STDIN, read_in_step

_SPACE_BEYOND_ASCII = re.compile(r"[^\S \t\n\r\f\v]")


def reference_files(named: Sequence[Path]) -> list[Path]:
    """The first name also stands for NAME0, NAME1..., or else for NAME.ref0, NAME.ref1..."""
    if not named:
        return []
    stem, *others = named
    found = _numbered(f"{stem}") + ([stem] if stem.exists() else []) or _numbered(f"{stem}.ref")
    if not found:
        raise InputError("cannot be read: no such file, nor one with 0 or .ref0 after the name", stem)
    return [*found, *others]


def _numbered(stem: str) -> list[Path]:
    return list(takewhile(Path.exists, (Path(f"{stem}{number}") for number in count())))


def multi_bleu(references: Sequence[Path], *, lowercase: bool, detokenised: bool) -> str:
    """The script's line for the translations on standard input."""

    def batches() -> Iterator[Batch]:
        for batch in read_in_step([*reference_files(references), STDIN]):
            *sets, hypotheses = batch if detokenised else [_as_bytes(lines, lowercase) for lines in batch]
            yield Batch([hypotheses], list(zip(*sets, strict=True)))

    options = {"tokenize": "13a", "lowercase": lowercase} if detokenised else {"tokenize": "none"}
    ((tally,),) = measure([Meter(Registry().get("metric", "bleu"), options)], batches())
    length, reference_length, *counts = map(int, tally.totals)
    if not reference_length:
        raise InputError("has no words", references[0])
    bleu = sacrebleu.BLEU.compute_bleu(counts[:4], counts[4:], length, reference_length)
    precisions = "/".join(f"{100 * ratio(*pair):.1f}" for pair in zip(counts[:4], counts[4:], strict=True))
    lengths = f"ratio={bleu.ratio:.3f}, hyp_len={length}, ref_len={reference_length}"
    return f"BLEU = {bleu.score:.2f}, {precisions} (BP={bleu.bp:.3f}, {lengths})"


def _as_bytes(lines: list[str], lowercase: bool) -> list[str]:
    """multi-bleu.perl reads bytes, so it knows only ASCII's capitals and spaces."""
    text = _SPACE_BEYOND_ASCII.sub(lambda space: f"\0{ord(space[0])}\0", "\n".join(lines))
    return (text.translate(ASCII_LOWERCASE) if lowercase else text).split("\n")
