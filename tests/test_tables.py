"""CSV, TSV and JSON Lines."""

import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import problem, read

from mtqe_plugin import Span, State, TextFile
from mtqe_plugin.formats.table import TableFormat

PAIRS = [("Tea, please", "Čaj, prosím"), ('Say "hi"', "Pozdrav")]
BODY = '"Tea, please","Čaj, prosím"\n"Say ""hi""",Pozdrav\n'
TABBED = 'Tea, please\tČaj, prosím\nSay "hi"\tPozdrav\n'


def segments(path, **options):
    return [entry.segment for entry in read(path, **options).entries]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"en,cs\n{BODY}"),
        ("a.csv", f"\ufeffEnglish,Czech (cs)\n{BODY}".replace("\n", "\r\n")),
        ("a.csv", f"Our texts,\n,\nSource (en), TARGET_CS\n{BODY}\n,\n"),
        ("a.csv", 'sep=;\nid;text_en;text_cs\n1;Tea, please;Čaj, prosím\n2;"Say ""hi""";Pozdrav\n'),
        ("a.csv", f"en\tcs\n{TABBED}".encode("utf-16")),
        ("a.en-cs.csv", f"Source Text,Translation\n{BODY}"),
        ("a.en-cs.csv", BODY),
        ("en_cs.tsv", TABBED),
        ("en-cs/a.tsv", 'a.1\tTea, please\tČaj, prosím\t0.5\na.2\tSay "hi"\tPozdrav\t1\n'),
        ("a.tsv", 'mt\tlp\tsrc\nČaj, prosím\ten-cs\tTea, please\nPozdrav\ten-cs\tSay "hi"'),
        ("a.jsonl", "\r\n\r\n".join(json.dumps({"translation": {"en": s, "cs": t}}) for s, t in PAIRS)),
        (
            "a.jsonl",
            "\n".join(json.dumps({"source": s, "target": t, "src_lang": "en", "tgt_lang": "cs"}) for s, t in PAIRS),
        ),
    ],
    ids=range(12),
)
def test_columns_and_languages_are_found(write, name, content):
    found = [(s.source, s.target, s.source_lang, s.target_lang) for s in segments(write(name, content))]
    assert found == [(*pair, "en", "cs") for pair in PAIRS]


def test_several_target_languages(write):
    path = write("a.csv", "key,de,en,id,mt\ntea,Tee,Tea,Teh,\n")
    assert [(s.source, s.target, s.target_lang, s.state) for s in segments(path)] == [
        ("Tea", "Tee", "de", State.TRANSLATED),
        ("Tea", "Teh", "id", State.TRANSLATED),
        ("Tea", "", "mt", State.UNTRANSLATED),
    ]
    assert [(s.source, s.target) for s in segments(path, source_lang="de", target_lang="id")] == [("Tee", "Teh")]


def test_a_guessed_direction_is_said(write):
    path = write("a.csv", "de,en\nTee,Tea\n")
    assert "de, is taken for the source" in read(path).notes[0]
    assert (read(path, target_lang="de").notes, segments(path, target_lang="de")[0].source) == ((), "Tea")


def test_a_table_without_a_header_needs_a_language(write):
    assert "name them 'source' and 'target'" in problem(write("a.tsv", TABBED))
    assert [(s.source, s.target) for s in segments("a.tsv", target_lang="cs")] == PAIRS


def test_an_opening_quote_in_plain_tsv_swallows_no_rows(write):
    rows = [('"Tea, please', '"Čaj, prosím'), ('Thanks," he said.', 'Díky," řekl.')]
    path = write("a.tsv", "en\tcs\n" + "".join(f"{source}\t{target}\n" for source, target in rows))
    assert [(s.source, s.target) for s in segments(path)] == rows


def test_a_configured_glossary_is_no_translation(write):
    write(".mtqe.yaml", "glossary: terms.csv")
    assert "is a glossary" in problem(write("terms.csv", f"en,cs\n{BODY}"))


CELL = st.text('ač😀 ,;"\n\t', max_size=6).map("a{}z".format)


@given(st.lists(st.tuples(CELL, CELL), min_size=1), st.sampled_from(",;\t"), st.sampled_from(["\n", "\r\n"]))
def test_what_a_spreadsheet_writes_is_read_back_with_its_places(rows, separator, line_end):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator=line_end).writerows([("en", "cs"), *rows])
    file = TextFile(Path("a.csv"), stream.getvalue())
    entries = TableFormat().parse(file, None).entries
    assert [(entry.segment.source, entry.segment.target) for entry in entries] == rows
    for entry in entries:
        for index, character in enumerate(entry.segment.target):
            assert entry.target.raw_span(Span(index, index + 1)).of(file.text) == character.replace('"', '""')


def test_a_record_s_decoding_references_and_blanks(write):
    records = [
        {
            "id": 7,
            "source": "Tea now",
            "target": "Čaj",
            "tokens": ["Č", "aj"],
            "log_probs": [-0.5, 0, -1],
            "refs": ["a"],
        },
        {"source": "Milk", "target": ""},
        {"source": "Sugar", "target": None},
    ]
    entries = read(write("a.jsonl", "\n".join(map(json.dumps, records)))).entries
    first = entries[0].segment
    assert (entries[0].key, first.decoding, first.references) == ("7", ("Čaj", ("Č", "aj"), (-0.5, 0, -1)), ("a",))
    assert [entry.segment.state for entry in entries[1:]] == [State.TRANSLATED, State.UNTRANSLATED]


RECORD = '{"en": "Tea", "cs": "Čaj"}\n'


@pytest.mark.parametrize(
    ("name", "content", "place", "cause"),
    [
        ("a.csv", "en,cs\nTea, please,Čaj\n", "2:13", "in double quotes"),
        ("a.csv", 'en,cs\n"Tea,Čaj\n', "2:1", "no closing one"),
        ("a.csv", "en,cs\nTea,Čaj\n".encode("cp1250"), "2:5", "save the file as UTF-8"),
        ("a.csv", "en,cs\nTea,Caj\n".encode("utf-16-le"), "1:2", "UTF-16"),
        ("a.jsonl", RECORD + '{"en": "Tea", "cs": "Čaj"\n', "2:26", "not valid JSON"),
        ("a.jsonl", '{"en": "Tea"}\n' + RECORD, "1:1", "lacks its source or its target"),
        ("a.jsonl", RECORD + '{"en": "Tea", "cs": 1}\n', "2:15", "'cs' must be a string"),
        ("a.jsonl", RECORD.replace("}", ', "tokens": ["a"], "log_probs": [0.9]}'), "1:45", "natural logarithms"),
        ("a.jsonl", RECORD.replace("}", ', "tokens": ["a", "b"], "log_probs": [-1]}'), "1:50", "1 'log_probs' for 2"),
    ],
    ids=range(9),
)
def test_a_malformed_table_fails_a_folder_check_with_its_place_and_cause(write, name, content, place, cause):
    write(name, content)
    assert problem(".").startswith(f"{name}:{place}: ")
    assert cause in problem(".")


@pytest.mark.parametrize(
    ("header", "languages", "left_out"),
    [
        ("English,German,French translation", ["de", "fr"], ""),
        ("en,de,translated", ["de"], ""),
        ("English (United States),Simplified Chinese,Spanish - Latin America", ["zh-Hans", "es-419"], ""),
        ("English,German,Français", ["de"], "'Français'"),
    ],
)
def test_no_column_of_translations_is_passed_over_in_silence(write, header, languages, left_out):
    document = read(write("texts.csv", f"key,{header}\na,Good day,One text,Another text\n"))
    assert [entry.segment.target_lang for entry in document.entries] == languages
    assert [left_out in note for note in document.notes] == [True] * bool(left_out)
