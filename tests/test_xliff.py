from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import problem, read

from mtqe_plugin import Span, State, TextFile
from mtqe_plugin.formats.xliff import XliffFormat

VERSION_1 = """<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en" target-language="cs"><body>
  <trans-unit id="tags">
    <source>A <g id="1">red</g> <ph id="2">&lt;img&gt;</ph></source>
    <target state="final"><g id="1" ctype="bold">Červený</g> <ph id="2">&lt;img&gt;</ph></target>
    <alt-trans><target>Jiný</target></alt-trans>
  </trans-unit>
  <group translate="no"><trans-unit id="brand"><source>Acme</source><target>Acme</target></trans-unit></group>
  <trans-unit id="new"><source>Not yet</source><target state="new">Not yet</target></trans-unit>
  <trans-unit id="machine"><source>Tea</source><target state="needs-translation">Čaj</target></trans-unit>
  <trans-unit id="none"><source>Later</source></trans-unit>
  <trans-unit id="blank"><source>Gone</source><target state="translated"/></trans-unit>
  <trans-unit id="two"><source>One. Two.</source>
    <seg-source><mrk mtype="seg" mid="1">One.</mrk> <mrk mtype="seg" mid="2">Two.</mrk></seg-source>
    <target><mrk mtype="seg" mid="1">Jedna.</mrk> <mrk mtype="seg" mid="2"/></target>
  </trans-unit>
</body></file>
<file source-language="de" target-language="hu"><body>
  <trans-unit id="other"><source>Tee</source><target>Tea</target></trans-unit>
</body></file></xliff>"""


@pytest.mark.parametrize(
    "content",
    [
        VERSION_1.encode(),
        VERSION_1.encode("utf-8-sig"),
        f"\n{VERSION_1}".replace("\n", "\r\n").encode(),
        VERSION_1.replace("UTF-8", "UTF-16").encode("utf-16"),
        VERSION_1.replace("UTF-8", "utf-16").encode(),
        VERSION_1.replace("UTF-8", "windows-1250").encode("cp1250"),
    ],
    ids=["plain", "bom", "crlf", "utf-16", "mislabelled-utf-16", "cp1250"],
)
def test_reads_version_1(write, content):
    segments = [entry.segment for entry in read(write("app.xlf", content)).entries]
    assert [(s.source, s.target, s.state) for s in segments] == [
        ('A <g id="1">red</g> <ph id="2"/>', '<g id="1">Červený</g> <ph id="2"/>', State.TRANSLATED),
        ("Acme", "Acme", State.EXCLUDED),
        ("Not yet", "Not yet", State.UNTRANSLATED),
        ("Tea", "Čaj", State.TRANSLATED),
        ("Later", "", State.UNTRANSLATED),
        ("Gone", "", State.TRANSLATED),
        ("One.", "Jedna.", State.TRANSLATED),
        ("Two.", "", State.UNTRANSLATED),
        ("Tee", "Tea", State.TRANSLATED),
    ]
    assert [(s.source_lang, s.target_lang) for s in segments[-2:]] == [("en", "cs"), ("de", "hu")]


def test_reads_version_2(write):
    text = """<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" version="2.1" srcLang="en" trgLang="hu">
      <x:file id="f"><x:group><x:unit id="u">
        <x:segment><x:source><x:pc id="1">Hi</x:pc><x:cp hex="7"/></x:source>
          <x:target><x:mrk id="m">Szia</x:mrk><x:sm id="n"/></x:target></x:segment>
        <x:ignorable><x:source> </x:source></x:ignorable>
        <x:segment state="initial"><x:source>Bye now</x:source><x:target>Bye now</x:target></x:segment>
      </x:unit></x:group></x:file></x:xliff>"""
    assert [
        (e.key, e.segment.source, e.segment.target, e.segment.state) for e in read(write("a.xliff", text)).entries
    ] == [
        ("u", '<pc id="1">Hi</pc>\a', "Szia", State.TRANSLATED),
        ("u", "Bye now", "Bye now", State.UNTRANSLATED),
    ]


def test_sources_that_are_keys_are_not_compared(write):
    units = "".join(f"<trans-unit><source>menu.item_{n}</source><target>%d</target></trans-unit>" for n in range(3))
    document = read(write("cs.xlf", f"<xliff><file><body>{units}</body></file></xliff>"))
    assert {entry.segment.state for entry in document.entries} == {State.EXCLUDED}
    assert "is a key" in document.notes[0]


@pytest.mark.parametrize(
    ("content", "place", "cause"),
    [
        ("<xliff>\n<file>č & b</file></xliff>", "2:10", "bare &"),
        ("<xliff>\n<file></xliff>", "2:9", "mismatched tag inside <file>"),
        ("<xliff>\n<file>", "2:7", "ends too early"),
        ("", "1:1", "ends too early"),
        ("<xliff>\n<file>&nbsp;</file></xliff>", "2:7", "undefined entity"),
        ("<html/>", "1:1", "is not XLIFF"),
        ("<xliff><file>\n<trans-unit/></file></xliff>", "2:1", "has no <source>"),
        ('<!DOCTYPE xliff [\n<!ENTITY a "aaaa">]><xliff>&a;</xliff>', "2:", "custom entity 'a'"),
        ('<!DOCTYPE xliff [\n<!ENTITY a SYSTEM "other.txt">]><xliff>&a;</xliff>', "2:", "custom entity 'a'"),
        ("<xliff>" + "<group>" * 200, "1:", "limit of 100"),
        ("<xliff>\nčaj</xliff>".encode("cp1250"), "2:1", "not valid UTF-8"),
    ],
)
def test_a_malformed_file_gets_its_place_and_cause(write, content, place, cause):
    message = problem(write("cs.xlf", content))
    assert message.startswith(f"cs.xlf:{place}")
    assert cause in message


# The value, its spelling, and what stands around the spelling.
SPELLINGS = [
    *((character, character, "{}") for character in "az č😀\u2028;\n"),
    *[
        ("&", "&amp;", "{}"),
        ("<", "&lt;", "{}"),
        ("😀", "&#x1F600;", "{}"),
        ("\n", "\r\n", "{}"),
        ("\r", "&#13;", "{}"),
    ],
    *[("&", "&", "<![CDATA[{}]]>"), ("b", "b", "<!-- č -->{}"), ("c", "c", "<mrk mtype='x'>{}</mrk>")],
    *[('<x id="1"/>', "<x equiv-text='>' id='1'\r\n/>", "{}"), ('<ph id="2"/>', '<ph id="2">&lt;br/></ph>', "{}")],
]


@given(st.lists(st.sampled_from(SPELLINGS), min_size=1), st.data())
def test_every_span_maps_to_the_text_that_spells_it(pieces, data):
    text, value, places = "<xliff><file><trans-unit><source>č</source><target>", "", []
    for piece, spelling, frame in pieces:
        start = len(text) + frame.index("{}")
        places.append((len(value), len(value + piece), start, start + len(spelling)))
        text, value = text + frame.format(spelling), value + piece
    file = TextFile(Path("x.xlf"), text + "</target></trans-unit></file></xliff>")
    (entry,) = XliffFormat().parse(file, None).entries
    assert entry.segment.target == value
    first, last = sorted(data.draw(st.tuples(st.sampled_from(places), st.sampled_from(places))))
    assert entry.target.raw_span(Span(first[0], last[1])) == (first[2], last[3])


def test_trados_locks_and_unconfirmed_copies(write):
    marks = "".join(f'<mrk mtype="seg" mid="{n}">Tea</mrk>' for n in range(3))
    states = 'locked="true"', 'origin="source"', 'origin="source" conf="Translated"'
    definitions = "".join(f'<sdl:seg id="{n}" {state}/>' for n, state in enumerate(states))
    unit = (
        f"<source/><seg-source>{marks}</seg-source><target>{marks}</target><sdl:seg-defs>{definitions}</sdl:seg-defs>"
    )
    entries = read(write("cs.sdlxliff", f"<xliff><file><trans-unit>{unit}</trans-unit></file></xliff>")).entries
    assert [entry.segment.state for entry in entries] == [State.EXCLUDED, State.UNTRANSLATED, State.TRANSLATED]


def test_a_code_may_move_within_its_unit(write):
    pairs = [('A<ph id="1"/><ph id="2"/>', "A"), ("B", 'B<ph id="1"/>')]
    unit = "".join(f"<segment><source>{source}</source><target>{target}</target></segment>" for source, target in pairs)
    entries = read(write("cs.xlf", f"<xliff><file><unit>{unit}</unit></file></xliff>")).entries
    assert [entry.segment.flags for entry in entries] == [{"unit-code:1"}] * 2
