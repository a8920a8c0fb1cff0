"""JSON Lines: one record for each translation, perhaps with the decoder's log-probabilities."""

import math
import re
from dataclasses import dataclass, replace
from typing import Any

from mtqe_plugin.data import Decoding, State
from mtqe_plugin.documents import Document, Entry, MappedText, TextFile
from mtqe_plugin.errors import NotTranslationError
from mtqe_plugin.formats.columns import Columns, find_columns
from mtqe_plugin.formats.escapes import unplaced
from mtqe_plugin.formats.json_tree import parse_json
from mtqe_plugin.formats.nested import Node
from mtqe_plugin.formats.table import bilingual_document
from mtqe_plugin.formats.table_syntax import marked_encoding

_FIELD = re.compile(r'"([^"\\]{1,60})"\s*:\s*(?:"|null)')
_NO_FIELDS = "has no fields of translations; name them 'source' and 'target', or by their languages"
_TELLING_RECORDS = 5
_ROUNDING = 1e-3


@dataclass(frozen=True)
class JsonLinesFormat:
    source_lang: str | None = None
    target_lang: str | None = None

    def with_languages(self, source_lang: str | None, target_lang: str | None) -> "JsonLinesFormat":
        return JsonLinesFormat(source_lang, target_lang)

    def encoding(self, data: bytes) -> str:
        return marked_encoding(data)

    def recognize(self, top: TextFile) -> None:
        first_lines = [line for _, line in top.lines() if line.strip()][:_TELLING_RECORDS]
        if not any(self._columns(_FIELD.findall(line)) for line in first_lines):
            raise NotTranslationError(_NO_FIELDS, top.path)

    def parse(self, file: TextFile, source_file: TextFile | None) -> Document:
        entries: list[Entry] = []
        first: Columns | None = None
        lacking: list[int] = []
        for start, line in file.lines():
            if not line.strip():
                continue
            record, values = parse_json(file, start, start + len(line))
            fields = _fields(record)
            if not (columns := self._columns([field.key for field in fields])):
                lacking.append(start)
            if lacking and (first or columns):
                raise file.error(lacking[0], "this record lacks its source or its target; write null for a missing one")
            if len(lacking) == _TELLING_RECORDS:
                break
            if not columns:
                continue
            first = first or columns
            entries += _entries(file, fields, values, columns)
        if not first:
            raise NotTranslationError(_NO_FIELDS, file.path)
        return bilingual_document(file, entries, first, is_expected=bool(self.target_lang))

    def _columns(self, names: list[str]) -> Columns | None:
        return find_columns(tuple(names), self.source_lang, self.target_lang)


def _fields(record: Node) -> list[Node]:
    """Hugging Face's data sets hold the languages one level down."""
    return [
        inner
        for field in record.children or ()
        for inner in (field.children if field.key == "translation" and field.children else [field])
    ]


def _entries(file: TextFile, fields: list[Node], values: dict[str, Any], columns: Columns) -> list[Entry]:
    for index, _ in (columns.source, *columns.targets):
        if not fields[index].text:
            raise file.error(fields[index].start, f"'{fields[index].key}' must be a string")

    def cell(index: int) -> MappedText:
        if text := fields[index].text:
            return text
        value = values.get(fields[index].key)
        if isinstance(value, list):
            return unplaced(" ".join(map(str, value)) if index == columns.extras.get("flags") else "")
        return unplaced(f"{value:.15g}" if isinstance(value, float) else "")

    entries = []
    for entry, (index, _) in zip(columns.entries(cell, blank_is_output=True), columns.targets, strict=True):
        changes: dict[str, Any] = {}
        if values.get(fields[index].key, "") is None:
            changes["state"] = State.UNTRANSLATED
        if "reference" in columns.extras and isinstance(
            many := values.get(fields[columns.extras["reference"]].key), list
        ):
            changes["references"] = tuple(map(str, many))
        if values.get("log_probs") is not None:
            place = next(field.start for field in fields if field.key == "log_probs")
            changes["decoding"] = _decoding(file, place, entry.segment.target, values)
        entries.append(replace(entry, segment=replace(entry.segment, **changes)) if changes else entry)
    return entries


def _decoding(file: TextFile, place: int, target: str, values: dict[str, Any]) -> Decoding:
    tokens, log_probs = values.get("tokens") or target.split(), values["log_probs"]
    if not isinstance(log_probs, list) or not all(
        isinstance(number, float) and -math.inf < number <= _ROUNDING for number in log_probs
    ):
        raise file.error(place, "'log_probs' must be a list of natural logarithms of probabilities: finite, 0 or less")
    if not isinstance(tokens, list) or not all(isinstance(token, str) for token in tokens):
        raise file.error(place, "'tokens' must be a list of strings")
    if len(log_probs) - len(tokens) not in (0, 1):
        message = (
            f"has {len(log_probs)} 'log_probs' for {len(tokens)} 'tokens'; give one each, and perhaps one for the end"
        )
        raise file.error(place, f"this record {message}")
    return Decoding(target, tuple(tokens), tuple(log_probs))
