"""Reads glossaries from CSV, TSV, YAML and TBX."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import yaml

from mtqe_plugin.documents import TextFile
from mtqe_plugin.errors import InputError
from mtqe_plugin.files import Files
from mtqe_plugin.formats.table_syntax import marked_encoding, read_table
from mtqe_plugin.formats.xml_tree import Element, Text, parse_xml, xml_encoding
from mtqe_plugin.languages import language_of_path, normalize
from mtqe_plugin.suggestions import suggest
from mtqe_plugin.text.cldr import locale_of
from mtqe_plugin.yaml_tree import compose

MAX_TERM_CHARACTERS = 200

SOURCE, TARGET = "source", "target"  # they stand for whichever languages a segment has

_FIELDS = {
    synonym: name
    for name, synonyms in {
        SOURCE: "source, source term, term, src",
        TARGET: "target, target term, translation, tgt",
        "language": "language, lang, locale, target language, target lang",
        "forbidden": "forbidden, forbidden term, avoid",
        "status": "status, type, flags",
        "keep": "do not translate, dnt",
        "note": "note, notes, comment, comments, definition, description, context, pos",
    }.items()
    for synonym in synonyms.split(", ")
}
_FORBIDDEN = re.compile("forbidden|deprecated|superseded|not.?recommended", re.I)
_KEPT = re.compile("do.?not.?translate|dnt|read.?only|untranslatable", re.I)
_YES = ("yes", "true", "x", "y", "1")


@dataclass
class Concept:
    """Terms by language, or under `SOURCE` and `TARGET`."""

    terms: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    forbidden: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    is_kept: bool = False  # it is not to be translated
    language: str | None = None  # the only target language that it is for


def read_glossary(path: Path, files: Files) -> tuple[Concept, ...]:
    if path.suffix.lower() not in _READERS:
        raise InputError(f"is no kind of glossary that mtqe reads; use one of {', '.join(_READERS)}", path)
    return _parse(files.read(path, xml_encoding if path.suffix.lower() == ".tbx" else marked_encoding))


@lru_cache(maxsize=32)
def _parse(file: TextFile) -> tuple[Concept, ...]:
    concepts = tuple(_READERS[file.path.suffix.lower()](file))
    language = language_of_path(file.path)
    for concept in concepts:
        if TARGET in concept.terms or TARGET in concept.forbidden:
            concept.language = concept.language or language
    return concepts


def _field(name: str) -> str | None:
    """What a column or key holds: one of `_FIELDS`, or the terms of a language."""
    if known := _FIELDS.get(" ".join(re.split(r"[\s_-]+", name.strip().lower()))):
        return known
    language = normalize(name)
    return language if locale_of(language) else None


def _concept(fields: list[tuple[str, str]], file: TextFile, offset: int) -> Concept:
    concept = Concept()
    status = " ".join(value for name, value in fields if name == "status")
    is_forbidden = _FORBIDDEN.search(status) or any(
        name == "forbidden" and value.lower() in _YES for name, value in fields
    )
    concept.is_kept = bool(_KEPT.search(status))
    for name, value in ((name, value.strip()) for name, value in fields if value.strip()):
        if name == "language":
            concept.language = normalize(value)
            if not locale_of(concept.language):
                raise file.error(offset, f"'{value}' is no language; write a code such as de or pt-BR")
        elif name == "keep":
            concept.is_kept |= value.lower() in _YES
        elif name == "forbidden" or (name == TARGET and is_forbidden):
            if value.lower() not in (*_YES, "no", "false", "0"):
                concept.forbidden[TARGET] += _terms(value, file, offset)
        elif name not in ("status", "note"):
            concept.terms[name] += _terms(value, file, offset)
    languages = [name for name in concept.terms if name != SOURCE]
    if is_forbidden and not concept.forbidden and languages:
        concept.forbidden[languages[-1]] = concept.terms.pop(languages[-1])
    if TARGET in concept.terms and len(concept.terms) == 1:
        raise file.error(offset, "this entry has no source term; add it, or mark the target as forbidden")
    return concept


def _terms(value: str, file: TextFile, offset: int) -> list[str]:
    terms = [" ".join(term.split()) for term in value.split("|") if term.strip()]
    if any(len(term) > MAX_TERM_CHARACTERS for term in terms):
        raise file.error(offset, f"this term is longer than the limit of {MAX_TERM_CHARACTERS} characters")
    return terms


def _read_table(file: TextFile) -> Iterator[Concept]:
    def is_header(cells: list[str]) -> bool:
        names = {_field(cell) for cell in cells if len(cell) < 40} - {None, "note", "language", "status"}
        return len(names) > 1

    if not (table := read_table(file, is_header)):
        raise file.error(0, "has no header; name the columns 'source' and 'target', or by language: 'en', 'de'")
    names = [_field(name) for name in table.header]
    # Beside a target, or in capitals as the first column, "ID" numbers the rows and is not Indonesian.
    numbering = [index for index, name in enumerate(names) if name == "id" and (TARGET in names or not index)]
    for row in table.rows:
        cells = [
            (name, cell.text)
            for index, (name, cell) in enumerate(zip(names, row, strict=True))
            if name and index not in numbering
        ]
        yield _concept(cells, file, row[0].start)


def _read_yaml(file: TextFile) -> Iterator[Concept]:
    root = compose(file)
    if isinstance(root, yaml.MappingNode):
        root = next((value for key, value in root.value if key.value in ("terms", "glossary")), root)
    if isinstance(root, yaml.ScalarNode):
        raise file.error(root.start_mark.index, "is no glossary; list entries that each have a source and a target")
    for item in root.value if root else ():
        # Either a list of entries, or entries by their source term.
        key, node = item if isinstance(item, tuple) else (None, item)
        fields = [(SOURCE, _scalars(key, file))] if key else []
        if isinstance(node, yaml.MappingNode):
            fields += [(_yaml_field(name, file), _scalars(value, file)) for name, value in node.value]
        elif key:
            fields.append((TARGET, _scalars(node, file)))
        else:
            raise file.error(node.start_mark.index, "this entry needs a source and a target")
        yield _concept(fields, file, node.start_mark.index)


def _yaml_field(key: yaml.Node, file: TextFile) -> str:
    if name := _field(written := _scalars(key, file)):
        return name
    known = [SOURCE, TARGET, "language", "forbidden", "do-not-translate", "note"]
    raise file.error(
        key.start_mark.index, f"'{written}' is no language and no key of a glossary; {suggest(written, known)}"
    )


def _scalars(node: yaml.Node, file: TextFile) -> str:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    if not all(isinstance(item, yaml.ScalarNode) for item in items):
        raise file.error(node.start_mark.index, "write a term or a list of terms here")
    return "|".join(item.value for item in items)


def _read_tbx(file: TextFile) -> Iterator[Concept]:
    root = parse_xml(file)
    if root.name not in ("martif", "tbx"):
        raise file.error(root.start, f"is not TBX: its root element is <{root.name}>, not <martif> or <tbx>")
    for entry in _descendants(root, "termEntry", "conceptEntry"):
        flags = entry.attributes.get("weblate-flags", "")
        needed = [
            _text(note)
            for note in _descendants(entry, "descrip")
            if note.attributes.get("type") == "Translation needed"
        ]
        concept = Concept(is_kept=bool(_KEPT.search(flags)) or "no" in map(str.lower, needed))
        for index, section in enumerate(_descendants(entry, "langSet", "langSec")):
            if not (language := normalize(section.attributes.get("xml:lang", ""))):
                raise file.error(section.start, f"this <{section.name}> needs a language in xml:lang")
            for group in _descendants(section, "tig", "ntig", "termSec"):
                notes = _descendants(group, "termNote", "administrativeStatus", "usageStatus")
                status = " ".join(
                    _text(note) for note in notes if "status" in note.attributes.get("type", "status").lower()
                )
                terms = concept.forbidden if _FORBIDDEN.search(status + flags * bool(index)) else concept.terms
                terms[language] += _terms("|".join(map(_text, _descendants(group, "term"))), file, group.start)
        yield concept


def _descendants(parent: Element, *names: str) -> Iterator[Element]:
    for element in parent.elements():
        yield from [element] if element.name in names else _descendants(element, *names)


def _text(element: Element) -> str:
    return "".join(child.value if isinstance(child, Text) else _text(child) for child in element.children)


_READERS = {".csv": _read_table, ".tsv": _read_table, ".yaml": _read_yaml, ".yml": _read_yaml, ".tbx": _read_tbx}
