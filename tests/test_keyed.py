"""Formats that hold one language, each beside its source."""

import json
from pathlib import Path

import pytest
import yaml
from fluent.syntax import FluentParser, ast
from hypothesis import given
from hypothesis import strategies as st
from samples import problem, read

import mtqe_plugin
from mtqe_plugin import MtqeError, Span, State, TextFile
from mtqe_plugin.formats.android import AndroidFormat
from mtqe_plugin.formats.apple import StringsFormat
from mtqe_plugin.formats.fluent import FluentFormat
from mtqe_plugin.formats.json_messages import JsonFormat
from mtqe_plugin.formats.properties import PropertiesFormat
from mtqe_plugin.formats.yaml_messages import YamlFormat


def android(body):
    return f'<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">\n{body}\n</resources>'


# The source's path and text, then the translation's. "b" is not yet translated, and "c" has no source.
PROJECTS = {
    "json": ("en.json", '{"x": {"a": "Tea", "b": "Milk"}, "n": 1}', "cs.json", '{"x.a": "Čaj",\n"x": {"c": "Cukr"}}'),
    "extension": (
        *("en/messages.json", '{"a": {"message": "Tea", "description": "Hot"}, "b": {"message": "Milk"}}'),
        *("cs/messages.json", '{"a": {"message": "Čaj", "description": "Hot"},\n"c": {"message": "Cukr"}}'),
    ),
    "arb": (
        *("app_en.arb", '{"@@locale": "en", "a": "Tea", "@a": {"description": "Hot"}, "b": "Milk"}'),
        *("app_cs.arb", '{"a": "Čaj",\n"b": null, "c": "Cukr"}'),
    ),
    "rails": ("en.yml", "en:\n  a: Tea\n  b: Milk\n  n: 2\n", "cs.yml", "---\ncs:\n  a: Čaj\n  b:\n  c: Cukr\n"),
    "symfony": ("app.en.yaml", "a: Tea\nb: Milk\n", "app.cs.yaml", "a: 'Čaj'\nc: Cukr\n"),
    "android": (
        *("values/strings.xml", android('<string name="a">Tea</string><string name="b">Milk</string>')),
        *("values-cs/strings.xml", android('<string name="a">\n Čaj </string><string name="c">Cukr</string>')),
    ),
    "properties": ("app.properties", "a=Tea\nb=Milk\n", "app_cs.properties", "# b=x\n  a : Č\\\n   aj\nc Cukr\n"),
    "strings": (
        *("en.lproj/App.strings", '"a" = "Tea";\nb = "Milk";\n'),
        *("cs.lproj/App.strings", '/* "b" = "x"; */\n"a"="Čaj"; // a\n"c" = "Cukr";\n'),
    ),
    "fluent": ("en-US/app.ftl", "a = Tea\nb = Milk\n", "cs/app.ftl", "# b = x\na =\n    Čaj\n\nc = Cukr\n"),
}
SAVED = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", PROJECTS)
def test_a_translation_meets_its_source_however_it_was_saved(write, name, saved):
    source, source_text, target, target_text = PROJECTS[name]
    write(source, SAVED[saved](source_text))
    document = read(write(target, SAVED[saved](target_text)))
    assert document.source_file.path == Path(source)
    assert {(e.segment.source, e.segment.target, e.segment.state) for e in document.entries} == {
        ("Tea", "Čaj", State.TRANSLATED),
        ("Milk", "", State.UNTRANSLATED),
        ("", "Cukr", State.EXCLUDED),
    }
    first = document.entries[0]
    assert (first.segment.source_lang[:2], first.segment.target_lang) == ("en", "cs")
    assert first.target.raw_span(Span(1, 3)).of(document.file.text) == "aj"
    assert first.source.raw_span(Span(0, 3)).of(document.source_file.text) == "Tea"


LITERAL = [(character, character) for character in "azč😀"]
ESCAPES = [("\n", r"\n"), ("\\", "\\\\"), ("é", r"\u00e9")]
PAIR = ("😀", r"\ud83d\ude00")
# The reader, the text around a value, and each piece of a value with its spelling.
SPELLINGS = {
    "json": (JsonFormat, '{"č": [1], "k": "@@"}', [*ESCAPES, PAIR, ('"', r"\""), ("/", r"\/"), ("{:", "{:")]),
    "plain-yaml": (YamlFormat, "č: 1\nk: &anchor @@ # note\n", [(" ", "\n  "), ("\n", "\r\n\r\n   "), (" ", " ")]),
    "single-yaml": (YamlFormat, "k: '@@'", [("'", "''"), (" ", " \n "), ("\\", "\\")]),
    "double-yaml": (YamlFormat, 'k: "@@"', [*ESCAPES, ("😀", r"\U0001F600"), (" ", "\n "), ("", "\\\n  ")]),
    "literal-yaml": (YamlFormat, "k: |- # note\n  @@\n", [("\n", "\n  "), ("#", "#"), ('"', '"')]),
    "folded-yaml": (YamlFormat, "k: >-\n  @@\nl: 1", [(" ", "\n  "), ("\n", "\n\n  ")]),
    "properties": (PropertiesFormat, "!č\nk = @@\n", [*ESCAPES, PAIR, ("=#", "=#"), ("", "\\\r\n  "), (":", r"\:")]),
    "strings": (StringsFormat, '/* č */ "k" = "@@";', [*ESCAPES, ("😀", r"\UD83D\UDE00"), ("\n", "\r\n"), (";", ";")]),
    "fluent": (FluentFormat, "č = 1\nk =\n  @@\n", [("\n", "\n  "), ("\n", "\r\n  "), ("{ $n }", "{ $n }")]),
    "android": (
        AndroidFormat,
        android('<string name="k"> @@ </string>'),
        [*ESCAPES, ("'", r"\'"), ("'", r"\&apos;"), ("&", "&amp;"), (" ", " \r\n "), ("<br/>", "<br/>"), (" ", " ")],
    ),
}


@pytest.mark.parametrize("name", SPELLINGS)
@given(st.data())
def test_every_span_maps_to_the_text_that_spells_it(name, data):
    reader, frame, special = SPELLINGS[name]
    pairs = data.draw(st.lists(st.tuples(st.sampled_from(special + LITERAL), st.sampled_from(LITERAL)), max_size=8))
    (text, tail), value, places = frame.split("@@"), "", []
    for piece, spelling in [LITERAL[0], *(piece for pair in pairs for piece in pair)]:
        places += [(len(value), len(value + piece), len(text), len(text + spelling))] if piece else []
        text, value = text + spelling, value + piece
    mapped = reader().catalogue(TextFile(Path("x"), text + tail)).messages["k"].mapped
    assert mapped.text == value
    first, last = sorted(data.draw(st.tuples(st.sampled_from(places), st.sampled_from(places))))
    assert mapped.raw_span(Span(first[0], last[1])) == (first[2], last[3])


@given(st.text(min_size=1), st.sampled_from([None, "'", '"', "|", ">"]), st.integers(5, 40))
def test_whatever_the_libraries_write_is_read_back(text, style, width):
    written = yaml.safe_dump({"k": f"a {text}"}, default_style=style, width=width, allow_unicode=width % 2)
    for reader, content in ((YamlFormat, written), (JsonFormat, json.dumps({"k": f"a {text}"}))):
        assert reader().catalogue(TextFile(Path("x"), content)).messages["k"].mapped.text == f"a {text}"


@pytest.mark.parametrize("name", SPELLINGS)
@given(st.integers(0, 60), st.integers(0, 5), st.text("\"'\\\n#{}[]<>&*=:;-u0 k", max_size=5))
def test_a_damaged_file_reads_or_is_refused_with_a_place(name, start, length, inserted):
    reader, frame, special = SPELLINGS[name]
    text = frame.replace("@@", "a".join(["", *(spelling for _, spelling in special), ""]))
    file = TextFile(Path("x"), text[:start] + inserted + text[start + length :])
    try:
        messages = reader().catalogue(file).messages.values()
        lines = [file.position(message.mapped.raw_span(Span(0, 0)).start).line for message in messages]
    except MtqeError as error:
        lines = [error.line or 1]
    assert all(1 <= line <= len(file.line_starts) for line in lines)


@pytest.mark.parametrize(
    ("name", "content", "place", "cause"),
    [
        ("json", '{"a": "b",\n}', "2:1", "no comma before"),
        ("json", '{"a": "say "hi""}', "1:13", "quote inside a string"),
        ("json", '{\n<<<<<<< HEAD\n"a": "b"}', "2:1", "merge conflict"),
        ("json", '{"a": "č"}'.encode("cp1250"), "1:8", "not valid UTF-8"),
        ("json", '{"a":' * 200 + "1" + "}" * 200, "1:501", "limit of 100"),
        ("json", "[" * 100_000, "1:101", "limit of 100"),
        ("json", f'{{"{"k" * 2000}": {{"a": "b"}}}}', "1:2", "limit of 1,000"),
        ("rails", "cs:\n  a: %{n} čajů\n", "2:6", "in quotes"),
        ("android", android('<string name="a">a & b</string>'), "2:21", "bare &"),
        ("properties", "a=C:\\users\n", "1:5", "four hexadecimal digits"),
        ("strings", '"a" = "b"\n"c" = "d";', "1:10", "semicolon"),
        ("strings", '"a" = "b;\n', "1:7", "no closing quote"),
        ("strings", '/* a\n"a" = "b";', "1:1", "no closing */"),
        ("fluent", "a = " + "{" * 5000, "1:1", "limit"),
    ],
    ids=range(14),
)
def test_a_malformed_translation_gets_its_place_and_cause(write, name, content, place, cause):
    source, source_text, target, _ = PROJECTS[name]
    write(source, source_text)
    write(target, content)
    assert problem(".").startswith(f"{target}:{place}: ")
    assert cause in problem(".")


def forms(document):
    return [
        (s.source, s.target, s.plural and (s.plural.category, s.plural.categories, s.plural.only_for))
        for s in (entry.segment for entry in document.entries)
    ]


def test_i18next_forms_meet_the_source_form_that_they_translate(write):
    write("en.json", '{"n_one": "a day", "n_other": "days", "step_one": "First", "kind_other": "Other"}')
    target = '{"n_zero": "nic", "n_one": "den", "n_few": "dny", "step_one": "První", "kind_other": "Jiný"}'
    names = ("zero", "one", "few")
    assert forms(read(write("cs.json", target))) == [
        ("days", "nic", ("zero", names, (0,))),
        ("a day", "den", ("one", names, None)),
        ("days", "dny", ("few", names, None)),
        ("First", "První", None),
        ("Other", "Jiný", None),
    ]


def test_rails_may_have_forms_on_one_side_only(write):
    write("en.yml", "en:\n a: {one: a day, other: days}\n b: hours\n c: {one: a week, other: weeks}\n")
    assert forms(read(write("ru.yml", "ru:\n a: дни\n b: {one: час, other: часы}\n"))) == [
        ("days", "дни", None),
        ("hours", "час", ("one", ("one", "other"), None)),
        ("hours", "часы", ("other", ("one", "other"), None)),
        ("weeks", "", None),
    ]


def checked(document):
    return [(e.segment.source, e.segment.target) for e in document.entries if e.segment.is_checked]


def test_rails_settings_links_and_uneven_lists_are_not_compared(write):
    text = "{}:\n base: &b {{x: {}}}\n more: {{<<: *b}}\n date: {{formats: {{short: '%d'}}}}\n link: '@:base.x'\n l: {}"
    write("en.yml", text.format("en", "Tea", "[red, big]"))
    assert checked(read(write("cs.yml", text.format("cs", "Čaj", "[velký]")))) == [("Tea", "Čaj")] * 2


def test_a_single_key_at_the_top_is_a_language_only_where_it_differs(write):
    write("en.yml", "en: {a: Tea}")
    assert checked(read(write("fil.yml", "fil: {a: Tsaa}"))) == [("Tea", "Tsaa")]
    write("en.json", '{"id": {"a": "Tea"}}')
    segment = read(write("cs.json", '{"id": {"a": "Čaj"}}')).entries[0].segment
    assert (segment.source, segment.source_lang, segment.target_lang) == ("Tea", "en", "cs")


def test_listed_messages_are_paired_by_id(write):
    write("en.yaml", "- {id: a, translation: Tea}\n- {id: b, translation: Milk}")
    document = read(write("cs.yaml", "- {id: b, translation: Mléko}\n- {id: a, translation: Čaj}"))
    assert checked(document) == [("Milk", "Mléko"), ("Tea", "Čaj")]


def test_one_long_source_cannot_multiply_the_work(write):
    variants = "".join(
        f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in [("en", "a" * 90_000), *[("cs", "b")] * 200]
    )
    assert "repeat their sources past the limit" in problem(
        write("a.tmx", f"<tmx><body><tu>{variants}</tu></body></tmx>")
    )


def test_android_quoting_markup_and_what_is_not_for_translating(write):
    body = """<string name="a">"  it's " <b>b</b> <xliff:g id="n">%d</xliff:g><![CDATA[ <i>]]></string>
        <string name="b" translatable="false">Acme</string><string name="c">@string/a</string>
        <string-array name="d"><item>x</item></string-array><dimen name="e">1dp</dimen>
        <plurals name="a"><item quantity="other">y</item></plurals>"""
    write("values/strings.xml", android(body))
    document = read(write("values-b+sr+Latn/strings.xml", android(body)))
    assert [target for _, target in checked(document)] == ["  it's  <b>b</b> %d <i>", "x", "y"]
    assert (document.entries[-1].segment.plural.category, document.entries[0].segment.target_lang) == (
        "other",
        "sr-Latn",
    )


def test_fluent_attributes_and_selects(write):
    text = "a = A\n  .title = T\n  .accesskey = K\n"
    text += "b =\n  { $n ->\n    [one] x\n   *[other] y\n  }\n-t = B\n  .gender = m\n"
    write("en.ftl", text)
    targets = [target for _, target in checked(read(write("de.ftl", text)))]
    assert targets == ["A", "T", "{ $n ->\n[one] x\n*[other] y\n}", "B"]


@given(st.lists(st.sampled_from([*"a {}$-1.#*[", "\n", "\n ", "\nb = ", "{ $n }", "\n# c\n"]), max_size=8))
def test_fluent_has_a_fault_exactly_where_its_own_parser_finds_junk(pieces):
    text = "a = " + "".join(pieces) + "\n"
    messages = FluentFormat().catalogue(TextFile(Path("x"), text)).messages.values()
    has_fault = any(fault.code == "syntax-fluent" for message in messages for fault in message.faults)
    assert has_fault == any(isinstance(entry, ast.Junk) for entry in FluentParser().parse(text).body)


def test_latin_1_properties_are_read_as_java_reads_them(write):
    write("app.properties", "a=Size")
    assert checked(read(write("app_de.properties", "a=Größe".encode("latin-1")))) == [("Size", "Größe")]


def test_keys_and_comments_that_are_the_source_text(write):
    assert checked(read(write("lang/de.json", '{"Save the file": "Datei speichern"}'))) == [
        ("Save the file", "Datei speichern")
    ]
    text = '/* Class = "NSMenuItem"; title = "Quit"; ObjectID = "a-1"; */\n"a-1.title" = "Beenden";'
    assert checked(read(write("de.lproj/Main.strings", text))) == [("Quit", "Beenden")]


def faults(path):
    report = mtqe_plugin.check(path, predictor="none")
    assert not report.problems
    return [
        (found.finding.code, str(found.finding.severity), *found.range()[0])
        for found in report.findings()
        if found.finding.code.startswith("syntax")
    ]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("json", '{"x": {"a": "Čaj",\n"a": "Káva"}}', ("syntax-duplicate", "warning", 2, 7)),
        ("json", '{"x": {"a": "Čaj"},\n"x": {"b": "Mléko"}}', ("syntax-duplicate", "warning", 2, 13)),
        ("properties", "a=Čaj\na=Čaj\n", ("syntax-duplicate", "info", 2, 3)),
        ("rails", "en:\n  a: Čaj\n", ("syntax-locale", "error", 2, 6)),
        ("android", android('<string name="a">Čaj</string>\n' * 2), ("syntax-duplicate", "error", 3, 18)),
        ("android", android("<string name='a'>L'eau</string>"), ("syntax-apostrophe", "error", 2, 19)),
        ("android", android("<string name='a'>L&apos;eau</string>"), ("syntax-apostrophe", "error", 2, 19)),
        ("android", android(r"<string name='a'>\u12 a</string>"), ("syntax-escape", "error", 2, 18)),
        ("fluent", "a = Čaj { $n x }\nb = Mléko\n", ("syntax-fluent", "error", 1, 14)),
        ("fluent", "a = Čaj\nna dalším řádku\nb = Mléko\n", ("syntax-fluent", "error", 2, 4)),
    ],
    ids=range(10),
)
def test_faults_that_only_the_format_sees(write, name, content, expected):
    source, source_text, target, _ = PROJECTS[name]
    write(source, source_text)
    assert faults(write(target, content)) == [expected]
