"""The rules on right and wrong translations, and against msgfmt."""

import json
import random
import re
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, require_program
from hypothesis import given
from hypothesis import strategies as st
from samples import po

import mtqe_plugin
from mtqe_plugin import Engine, Options, Segment, Severity
from mtqe_plugin.checks import CHECKS
from mtqe_plugin.data import Plural

ENGINE = Engine(Options(predictor="none"))
LINES = Path(__file__).with_name("rule_cases.txt").read_text(encoding="utf-8").split("\n")


def findings(*fields, **more):
    return ENGINE.judge([Segment(*fields, **more)])[0].findings


def codes(report):
    assert not report.problems
    return [placed.finding.code for placed in report.findings()]


@pytest.mark.parametrize("number", [number for number, line in enumerate(LINES, 1) if line and line[0] != "#"])
def test_a_case(number):
    verdict, setting, source, target = LINES[number - 1].replace("⏎", "\n").split(" ¦ ")
    languages, *flags = setting.split()
    found = findings(source, target, *f"en>{languages}".split(">")[-2:], frozenset(flags))
    assert [finding.code for finding in found] == [verdict] * (verdict != "ok"), LINES[number - 1]


def test_the_shared_cases(shared_data, write):
    for case in map(json.loads, (shared_data / "check_cases.jsonl").read_text(encoding="utf-8").splitlines()):
        write("terms.yaml", json.dumps(case.get("glossary", [])))
        write(".mtqe.yaml", "glossary: [terms.yaml]")
        found = findings(
            case["source"], case["target"], case["src_lang"], case["tgt_lang"], frozenset(case["flags"].split())
        )
        assert [finding.code.startswith(case["kind"]) for finding in found] == [True] * (case["expect"] == "flag"), (
            case["id"]
        )


def test_shipped_translations_are_rarely_flagged(shared_data):
    report = mtqe_plugin.check(shared_data / "projects", predictor="none")
    verdicts = [verdict for file in report.files for verdict in file.verdicts if verdict.segment.is_checked]
    flagged = [verdict for verdict in verdicts if any(f.severity >= Severity.WARNING for f in verdict.findings)]
    assert len(flagged) < 0.02 * len(verdicts)
    assert any(f.code == "markup-missing" and "<strong>" in f.message for verdict in flagged for f in verdict.findings)


@pytest.mark.parametrize(
    ("language", "forms", "expected"),
    [
        ("pl", {"one": "Jeden plik", "few": "%d pliki", "many": "%d plików", "other": "%d pliku"}, []),
        ("pl", {"one": "%d plik", "other": "%d plików"}, ["plural-missing"]),
        ("ru", {"one": "Один файл", "few": "%d файла", "many": "%d файлов"}, ["placeholder-missing"]),
        ("de", {"one": "Eine Datei"}, ["plural-missing"]),
        ("ja", {"other": "ファイル"}, ["placeholder-missing"]),
    ],
)
def test_forms_that_are_named_by_category(language, forms, expected):
    found = [
        finding.code
        for category, target in forms.items()
        for finding in findings(
            "%d files", target, "en", language, plural=Plural("One file", "%d files", None, category, tuple(forms))
        )
    ]
    assert found == expected


@pytest.mark.parametrize(
    ("source", "target", "flags", "mended"),
    [
        ("Read [this](/a).", "Lisez [ceci] (/a).", "", "Lisez [ceci](/a)."),
        ("A&nbsp;B", "A&nbsp ;B", "", "A&nbsp;B"),
        ('<a href="/terms">Go</a>', '<a href="/termes">Aller</a>', "", '<a href="/terms">Aller</a>'),
        ("Open {0}", "L'ouvrir : {0}", "java-format", "L''ouvrir : {0}"),
    ],
)
def test_a_replacement_mends_the_fault(source, target, flags, mended):
    (finding,) = findings(source, target, "en", "fr", frozenset(flags.split()))
    assert target[: finding.spans[0].start] + finding.replacement + target[finding.spans[0].end :] == mended


def test_the_rarer_of_two_wordings_gets_a_hint():
    targets = ["Sichern", "&Speichern", "Speichern…", "speichern"]
    verdicts = ENGINE.judge([Segment("Save", target, "en", "de") for target in targets])
    assert [[(f.code, f.severity) for f in v.findings] for v in verdicts] == [
        [("inconsistent", Severity.INFO)],
        [],
        [],
        [],
    ]


@pytest.mark.parametrize(
    ("language", "source", "target", "expected"),
    [
        ("de", "Open it", "öffnen", ["punctuation-case"]),
        ("de", "Open it.", "Jetzt  öffnen .", ["punctuation-spacing"] * 2),
        ("de", "Open it.", "Öffnen", ["punctuation-end"]),
        ("de", "Open “A”", 'Öffne \\"A\\"', ["punctuation-quotes"]),
        ("fr", "Open it?", "Ouvrir?", ["punctuation-spacing"]),
        ("fr-CA", "Open it?", "Ouvrir?", []),
        ("fr", "See ![it](http://a.b/c?) <a b='c: d'>e</a>", "Voir ![ça](http://a.b/c?) <a b='c: d'>e</a>", []),
        ("hi", "Open it.", "इसे खोलें।", []),
    ],
)
def test_style_is_off_until_it_is_asked_for(write, language, source, target, expected):
    path = write("app.po", po((source, target), language=language))
    assert codes(mtqe_plugin.check(path, predictor="none")) == []
    write(".mtqe.yaml", f"severity: {json.dumps(dict.fromkeys(CHECKS[-1].opt_in, 'warning'))}")
    assert codes(mtqe_plugin.check(path, predictor="none")) == expected


PIECES = [
    *"%{}()[]<>&`'\"#|$@?.,:-/ \n٣万²İßа你ก", "1", "000", "12:30", " pm", " million", "%s", "<b>", "</b>",
    "<a href='", "](", "word ", "the ",
    "https://a.org", "{n, plural, ", "one {", "other {", "{ $n ->", "\n*[other]", "&amp;",
]  # fmt: skip
TEXT = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
FLAGS = st.sampled_from(["", "icu", "fluent-format", "android-format", "properties-format", "java-format", "c-format"])


@given(TEXT, TEXT, FLAGS, st.sampled_from(["de", "ja", "ar", "ru", "zh-TW", "tlh", None]))
def test_any_text_is_judged_and_none_is_broken_against_itself(source, target, flag, language):
    assert all(finding.message.endswith(".") for finding in findings(source, target, "en", language, frozenset([flag])))
    assert not [f for f in findings(source, source, "en", "ja", frozenset([flag])) if f.severity is Severity.ERROR]


FORMAT_STRINGS = {
    "c": ["%s of %d", "%2$s, %1$lu", "%5.2f%% in %c", "%.*s at %p", "%zu or %x"],
    "python": ["%s of %d", "%(a)s of %(b)d", "%.1f%% in %r"],
    "python-brace": ["{a} of {b}", "{0} of {1:>4}", "{a.b} or {c[0]}"],
    "php": ["%s of %d", "%2$s, %1$05.1f%%"],
    "java": ["{0} of {1}", "{0,number} on {1,date,short}"],
    "java-printf": ["%s of %d", "%2$s, %1$,.2f%%"],
    "javascript": ["%s of %d", "%2$s, %1$f%%"],
    "csharp": ["{0} of {1:N2}"],
    "qt": ["%1 of %2"],
    "kde": ["%1 of %2"],
    "sh": ["$a of ${b}"],
    "perl-brace": ["{a} of {b}"],
    "ruby": ["%{a} of %{b}", "%s of %d"],
}


def damaged(text, rng):
    index = rng.randrange(len(text) + 1)
    return text[:index] + rng.choice(["", "", *"%{}()$ sdufxl0123.,:'*"]) + text[index + rng.randrange(2) :]


@pytest.mark.parametrize("dialect", FORMAT_STRINGS)
def test_what_msgfmt_rejects_is_an_error(write, dialect):
    rng, flag = random.Random(0), f"{dialect}-format"
    pairs = sorted({(source, damaged(source, rng)) for source in FORMAT_STRINGS[dialect] for _ in range(300)})
    text = "".join(f'#, {flag}\nmsgctxt "{n}"\nmsgid "{old}"\nmsgstr "{new}"\n' for n, (old, new) in enumerate(pairs))
    command = [require_program("msgfmt"), "--check-format", "-o", "out.mo", write("in.po", text)]
    said = subprocess.run(command, capture_output=True, text=True).stderr
    rejected = {pairs[(int(line) - 1) // 4] for line in re.findall(r"^in\.po:(\d+):", said, re.M)}
    verdicts = ENGINE.judge([Segment(*pair, "en", "en", frozenset([flag])) for pair in rejected])
    assert rejected
    assert not " ¦ ".join(v.segment.target for v in verdicts if all(f.severity < Severity.ERROR for f in v.findings))


def test_each_code_is_on_the_page_of_its_rule():
    for check in CHECKS:
        page = (ROOT / "docs" / "rules" / f"{check.name}.md").read_text(encoding="utf-8")
        assert all(f"`{code}`" in page for code in check.codes or [check.name])


def test_i18next_needs_every_form(write):
    write("locales/en.json", '{"f_one": "{{count}} file", "f_other": "{{count}} files"}')
    path = write(
        "locales/pl.json", '{"f_one": "{{count}} plik", "f_few": "{{count}} pliki", "f_other": "{{count}} pliku"}'
    )
    assert codes(mtqe_plugin.check(path, predictor="none")) == ["plural-missing"]
