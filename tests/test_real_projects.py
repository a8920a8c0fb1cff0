"""Translation files of real projects, against independent parsers."""

import html
import random
import re

import polib
import pytest
from lxml import etree
from samples import read

from mtqe_plugin.files import read_text
from mtqe_plugin.formats.xliff import XliffFormat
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
