"""BERT's WordPiece tokeniser, with offsets.

The `tokenizers` library gives no offsets from version 1.0 on, and needs 2 s to load LaBSE's
vocabulary. The tests hold this module to that library's ids.
"""

import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import regex

_HAN = (
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
    "\U00020000-\U0002a6df\U0002a700-\U0002b81f\U0002b920-\U0002ceaf\U0002f800-\U0002fa1f"
)
_STANDS_ALONE = rf"\p{{P}}!-/:-@\[-`{{-~{_HAN}"
# The cap bounds the work on one endless run, where BERT would give up and say [UNK].
_RUN = regex.compile(rf"[{_STANDS_ALONE}]|[^\s{_STANDS_ALONE}]{{1,100}}")
_INVISIBLE = regex.compile(r"[\p{Cc}\p{Cf}\p{Co}\ufffd]")
_LONGEST_PIECE = 30  # LaBSE's has 27 characters


class Token(NamedTuple):
    id: int
    start: int
    end: int


class WordPiece:
    def __init__(self, vocabulary_file: Path) -> None:
        pieces = vocabulary_file.read_text(encoding="utf-8").split("\n")
        self._ids = dict(zip(pieces, range(len(pieces)), strict=True))
        self.cls, self.sep, self.unknown = (self._ids[f"[{name}]"] for name in ("CLS", "SEP", "UNK"))
        self._split = lru_cache(maxsize=100_000)(self._split_run)

    def tokenize(self, text: str) -> list[Token]:
        tokens = []
        for run in _RUN.finditer(text):
            offset = run.start()
            for piece_id, start, end in self._split(run[0]):
                tokens.append(Token(piece_id, offset + start, offset + end))
        return tokens

    def _split_run(self, run: str) -> tuple[Token, ...]:
        # Composed, because macOS saves "č" as two code points that the vocabulary lacks.
        visible = unicodedata.normalize("NFC", _INVISIBLE.sub("", run))
        pieces = []
        start = 0
        while start < len(visible):
            prefix = "##" if start else ""
            for end in range(min(len(visible), start + _LONGEST_PIECE), start, -1):
                piece_id = self._ids.get(prefix + visible[start:end])
                if piece_id is not None:
                    break
            else:
                return (Token(self.unknown, 0, len(run)),)
            pieces.append(Token(piece_id, start, end))
            start = end
        if visible != run:
            return tuple(Token(piece.id, 0, len(run)) for piece in pieces)
        return tuple(pieces)
