"""Translation files of real projects, against independent parsers."""

import html
import json
import random
import re

import polib
import pytest
import yaml
from lxml import etree
from samples import read

import mtqe_plugin
from mtqe_plugin import Span
from mtqe_plugin.files import read_text
from mtqe_plugin.formats.json_messages import JsonFormat
from mtqe_plugin.formats.xliff import XliffFormat
from mtqe_plugin.formats.yaml_messages import YamlFormat
from mtqe_plugin.text.words import split_words

CODES = ("x", "bx", "ex", "ph", "bpt", "ept", "it", "sc", "ec")


def without_tags(text):
    return re.sub(rf'</?(?:g|pc|{"|".join(CODES)})(?: id="[^"]*")?/?>', "", text)


def files(shared_data, *suffixes):
    found = sorted(path for path in (shared_data / "projects").rglob("*") if path.suffix in suffixes)
    assert found
    return found


def test_po_files_read_as_polib_reads_them(shared_data):
    for path in files(shared_data, ".po"):
        expected = [
            (entry, text)
            for entry in polib.pofile(path)
            if not entry.obsolete
            for text in entry.msgstr_plural.values() or [entry.msgstr]
        ]
        for ours, (theirs, text) in zip(read(path).entries, expected, strict=True):
            flags = ours.segment.flags - {"has-context"}
            assert (ours.segment.target, ours.key, flags) == (text, theirs.msgctxt, set(theirs.flags))
            assert ours.segment.source in (theirs.msgid, theirs.msgid_plural or None)


def test_xliff_files_read_as_lxml_reads_them(shared_data):
    for path in files(shared_data, ".xlf"):
        document = XliffFormat().parse(read_text(path), None)
        tree = etree.parse(path)
        etree.strip_elements(tree, *(f"{{*}}{code}" for code in CODES), with_tail=False)
        expected = [
            tuple(
                "".join(text for side in unit.findall(name) for text in side.itertext())
                for name in ("{*}source", "{*}target")
            )
            for unit in tree.iter("{*}trans-unit", "{*}segment")
        ]
        assert [(without_tags(e.segment.source), without_tags(e.segment.target)) for e in document.entries] == expected


def test_every_translation_is_read_and_only_sources_are_skipped(shared_data):
    report = mtqe_plugin.check(shared_data / "projects", predictor="none")
    assert (report.problems, report.notes) == ([], [])
    listed = (shared_data / "projects" / "SOURCES.tsv").read_text(encoding="utf-8").splitlines()[1:]
    names = {line.partition("\t")[0] for line in listed if not re.search("LICENSE|COPYING|license", line.split()[0])}
    sources = {name for name in names if re.search(r"\ben\b|_en\.|Base|values/|[mM]essages\.prop", name)}
    sources -= {"rws/master-en-de.tmx", "rws/studio-en-de.tmx"}
    read_names = {file.document.file.path.relative_to(shared_data / "projects").as_posix() for file in report.files}
    assert read_names == names - sources
    miscounted = {
        str(found.path)
        for found in report.findings()
        if found.finding.code == "plural-count" and found.path.suffix == ".po"
    }
    assert len(miscounted) == 5
    for file in report.files:
        for entry in file.document.entries:
            assert entry.segment.source_lang
            assert entry.segment.target_lang
            # Letters that need no escape stand in the file as they do in the text.
            for word in re.finditer(
                r"(?<![<\w])[a-z]{4,}", "" if "<" in entry.segment.target else entry.segment.target
            ):
                assert (
                    entry.target.raw_span(Span(*word.span())).of(file.document.file.text).replace('"\n"', "") == word[0]
                )


def leaves(value):
    if isinstance(value, dict):
        return [leaf for key, inner in value.items() if key[0] != "@" for leaf in leaves(inner)]
    return [leaf for inner in value for leaf in leaves(inner)] if isinstance(value, list) else [value]


def test_json_and_yaml_read_as_their_libraries_read_them(shared_data):
    for path in files(shared_data, ".json", ".arb", ".yml"):
        reader, load = (YamlFormat(), yaml.safe_load) if path.suffix == ".yml" else (JsonFormat(), json.loads)
        file = read_text(path)
        expected = [
            leaf
            for leaf in leaves(load(file.text))
            if leaf and isinstance(leaf, str) and not re.fullmatch(r":\w+", leaf)
        ]
        texts = [message.mapped.text for message in reader.catalogue(file).messages.values()]
        assert sorted(filter(None, texts)) == sorted(expected), path


def unescaped(raw, suffix):
    return polib.unescape(re.sub(r'"\s*\n"', "", raw)) if suffix == ".po" else html.unescape(raw)


def test_every_word_maps_to_its_spelling_in_the_file(shared_data):
    for path in files(shared_data, ".po", ".xlf", ".sdlxliff"):
        document = read(path) if path.suffix == ".po" else XliffFormat().parse(read_text(path), None)
        for entry in document.entries:
            for mapped in (entry.source, entry.target):
                text = mapped.text
                for word in split_words(text):
                    raw = mapped.raw_span(word).of(document.file.text)
                    if raw != word.of(text) and without_tags(word.of(text)):
                        assert unescaped(raw, path.suffix) == word.of(text), path


@pytest.mark.usefixtures("model")
@pytest.mark.parametrize("catalogue", ["django/admin/cs/LC_MESSAGES/django.po", "sphinx/fr/LC_MESSAGES/sphinx.po"])
def test_swapped_translations_are_reported_on_their_lines(shared_data, mtqe, write, catalogue):
    rng = random.Random(0)
    original = polib.pofile(shared_data / "projects" / catalogue)
    usable = [entry for entry in original.translated_entries() if entry.msgstr and entry.msgstr != entry.msgid]
    original[:] = entries = usable[:200]
    swapped = rng.sample(range(len(entries)), 20)
    for index, text in zip(swapped, [entries[index].msgstr for index in swapped[1:] + swapped[:1]], strict=True):
        entries[index].msgstr = text
    text = str(original)
    findings = mtqe("check", write("swapped.po", text), "--format", "json").json["findings"]

    lines = text.split("\n")
    starts = [number for number, line in enumerate(lines, 1) if line.startswith("msgstr")][1:]
    reported = {sum(start <= f["line"] for start in starts) - 1 for f in findings if f["code"] == "low-confidence"}
    assert len(reported & set(swapped)) >= 18
    assert len(reported - set(swapped)) <= 9
    for marked in (marked for finding in findings for marked in finding["marked"]):
        rows = lines[marked["line"] - 1 : marked["end_line"]]
        rows[-1] = rows[-1][: marked["end_column"] - 1]
        assert unescaped("\n".join(rows)[marked["column"] - 1 :], ".po") == marked["text"]
