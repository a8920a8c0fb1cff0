from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import problem, read

from mtqe_plugin import Span, TextFile, files
from mtqe_plugin.formats.lines import LinesFormat


@pytest.mark.parametrize("content", ["a\n\nč\n", "a\n\nč", "\ufeffa\r\n\r\nč\r\n", "a\r\rč\r", "a\n\nč\n\n\n"])
def test_line_ends_do_not_matter(write, content):
    entries = read(write("news.cs", content), source=write("news.en", "1\n2\n3\n")).entries
    assert [(entry.segment.source, entry.segment.target) for entry in entries] == [("1", "a"), ("2", ""), ("3", "č")]
    assert (entries[0].segment.source_lang, entries[0].segment.target_lang) == ("en", "cs")


@given(st.lists(st.text("a č😀\u2028\x85\f\t"), min_size=1), st.sampled_from(["\n", "\r\n"]))
def test_only_line_feeds_end_a_line(lines, line_end):
    file = TextFile(Path("x"), "".join(line + line_end for line in lines))
    entries = LinesFormat().parse(file, file).entries
    assert [entry.segment.target for entry in entries] == lines
    for number, (entry, line) in enumerate(zip(entries, lines, strict=True), 1):
        start, end = entry.target.raw_span(Span(0, len(line)))
        assert (file.position(start), file.position(end)) == ((number, 1), (number, len(line) + 1))


def test_unequal_line_counts_are_refused_with_both_counts(write):
    message = problem(write("t.cs", "a\nb\n"), source=write("s.en", "1\n2\n3\n"))
    assert message.startswith("t.cs:3: has 2 lines, but its source s.en has 3")


def test_a_fault_in_the_source_file_names_that_file(write):
    assert problem(write("t.cs", "a\nb\n"), source=write("s.en", b"1\n\xe9\n")).startswith("s.en:2:1: byte 0xE9")


def test_text_needs_a_source(write):
    assert "--source" in problem(write("t.cs", "a\n"))


def test_sizes_past_the_limits_are_refused(write, monkeypatch):
    assert "limit of 100,000 characters" in problem(write("t.cs", "a" * 100_001), source=write("s.en", "a"))
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1000)
    assert "larger than the limit" in problem("t.cs", source="s.en")
