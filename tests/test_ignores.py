"""`mtqe: ignore`, in each format that has comments or notes."""

import pytest
from samples import read

import mtqe_plugin
from mtqe_plugin.formats.ignores import ignore_flags

UNIT = "<source>Tea</source><target>Čaj</target>"
TUVS = '<tuv xml:lang="en"><seg>Tea</seg></tuv><tuv xml:lang="cs"><seg>Čaj</seg></tuv>'
MESSAGE = "<source>Tea</source><translation>Čaj</translation>"
STRING = '<string name="{}">Čaj</string>'
SENTENCE = '<mrk mtype="seg" mid="1">{}</mrk>'


def resources(body):
    return f"<resources>{body}</resources>"


# The comment, written "@@", is on the second of three entries.
FILES = [
    ("cs.po", 'msgid "a"\nmsgstr "x"\n\n# @@\nmsgid "b"\nmsgstr "x"\n\nmsgid "c"\nmsgstr "x"\n'),
    *(
        (name, head + "".join(f"<{tag}>{inner}{own}</{tag}>\n" for own in ("", note, "")) + tail)
        for name, head, tag, inner, note, tail in [
            ("cs.xlf", "<xliff><file>", "trans-unit", UNIT, "<note>@@</note>", "</file></xliff>"),
            ("cs.xlf", "<xliff><file>", "trans-unit", UNIT, "<!-- @@ -->", "</file></xliff>"),
            ("cs.xlf", "<xliff>", "unit", f"<segment>{UNIT}</segment>", "<notes><note>@@</note></notes>", "</xliff>"),
            ("a.tmx", "<tmx><body>", "tu", TUVS, "<note>@@</note>", "</body></tmx>"),
            (
                "cs.ts",
                "<TS><context>",
                "message",
                MESSAGE,
                "<translatorcomment>@@</translatorcomment>",
                "</context></TS>",
            ),
        ]
    ),
    (
        "cs.sdlxliff",
        '<xliff><doc-info><cmt-defs><cmt-def id="c"><Comments><Comment>@@</Comment></Comments></cmt-def></cmt-defs>'
        f"</doc-info><file><trans-unit>{UNIT}</trans-unit><trans-unit><source>Tea</source>"
        f'<target><mrk mtype="x-sdl-comment" sdl:cid="c">Čaj</mrk></target></trans-unit>'
        f"<trans-unit>{UNIT}</trans-unit></file></xliff>",
    ),
    ("a.csv", "en,cs,comment\nTea,Čaj,\nTea,Čaj,@@\nTea,Čaj,\n"),
    ("a.jsonl", '{"en": "a", "cs": "x"}\n{"en": "a", "cs": "x", "note": "@@"}\n{"en": "a", "cs": "x"}\n'),
    ("cs.arb", '{"a": "x", "b": "x", "@b": {"description": "@@"}, "c": "x"}'),
    ("cs.json", '{"a": {"message": "x"}, "b": {"message": "x", "description": "@@"}, "c": {"message": "x"}}'),
    ("cs.yml", "a: x\n# @@\n# More.\nb: x\nc: x\n"),
    ("cs.yml", "a: x\nb: # @@\n  inner: x\nc: x\n"),
    ("cs.properties", "a=x\n! @@\nb=x\nc=x\n"),
    ("cs.ftl", "a = x\n# @@\nb = x\nc = x\n"),
    ("cs.lproj/a.strings", '"a" = "x";\n/* @@ */\n"b" = "x";\n"c" = "x";\n'),
    ("cs.lproj/a.strings", '"a" = "x";\n"b" = "x"; // @@\n"c" = "x";\n'),
    ("values-cs/a.xml", resources(f"{STRING.format('a')}\n<!-- @@ -->\n{STRING.format('b')}{STRING.format('c')}")),
    ("values-cs/a.xml", resources(f"{STRING.format('a')}{STRING.format('b')} <!-- @@ -->\n{STRING.format('c')}")),
]


@pytest.mark.parametrize(("name", "text"), FILES, ids=[name for name, _ in FILES])
def test_a_comment_flags_its_own_entry(write, name, text):
    if name.endswith((".arb", ".json", ".yml", ".properties", ".ftl", ".strings", ".xml")):
        write(name.replace("values-cs", "values").replace("cs", "en"), text.replace("@@", ""))
    entries = read(write(name, text.replace("@@", "mtqe: ignore number"))).entries
    assert ["ignore-number" in entry.segment.flags for entry in entries] == [False, True, False]


@pytest.mark.parametrize(
    ("comment", "codes"),
    [
        ("mtqe: ignore", {"all"}),
        ("A brand. MTQE:ignore -- it stays", {"all"}),
        ("mtqe: ignore number, placeholder-missing (it is spelt out)", {"number", "placeholder-missing"}),
        ("mtqe: ignore[url]\nsee below", {"url"}),
        ("mtqe: ignored this", set()),
    ],
)
def test_the_codes_of_a_comment(comment, codes):
    assert ignore_flags(comment) == {f"ignore-{code}" for code in codes}


def test_a_comment_in_the_source_holds_for_its_translations(write):
    write("app.properties", "# mtqe: ignore placeholder\na=Tea for {0}\nb=Milk for {0}\n")
    report = mtqe_plugin.check(write("app_cs.properties", "a=Čaj\nb=Mléko\n"), predictor="none")
    assert [found.entry.key for found in report.findings()] == ["b"]
