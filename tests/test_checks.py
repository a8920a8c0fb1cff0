import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import po

import mtqe_plugin
from mtqe_plugin import Engine, Options, Segment, Severity

ENGINE = Engine(Options(predictor="none"))


def findings(source, target, flags="", language="cs"):
    return ENGINE.judge([Segment(source, target, "en", language, frozenset(flags.split()))])[0].findings


@pytest.mark.parametrize(
    ("source", "target", "flags"),
    [
        ("Copy %s to %s", "Do %2$s kopírovat %1$s", "c-format"),
        ("%d%% done", "Hotovo %i %%", "c-format"),
        ("%(a)s and %(b)d", "%(b)d, %(a)s a %(a)s", "python-format"),
        ("%(a)s and %(b)d", "%(b)s a %(a)s", ""),
        ("%b %d, %Y", "%-d. %m. %Y", "python-format"),
        ("50% off", "50%-os kedvezmény", ""),
        ("Save 50% on all", "%50 indirim", ""),
        ("Save 5%", "%5'e varan indirim", ""),
        ("100% sure", "Na 100% s jistotou", ""),
        ("See /a%20file", "Viz /soubor", ""),
        ("Use %s here", "Použijte to", "no-c-format"),
        ("{} of {}", "{1}: {0}", "python-brace-format"),
        ("Use {{braces}} in {name}", "V {name} použijte {{závorky}}", "python-brace-format"),
        ("At most {{ limit }}", "Nejvýše {{limit}}", ""),
        ("{n, plural, one {file} other {files}}", "{n, plural, one {soubor} few {soubory} other {{n} souborů}}", ""),
        ("A set in braces", "Množina {a}", ""),
        ("Status", "Status", ""),
        ("Google Cloud Platform", "Google Cloud Platform", ""),
        ("%(size)s MB", "%(size)s MB", "python-format"),
        ("N j, Y, P", "N j, Y, P", ""),
        ("https://example.org/read the/manual", "https://example.org/read the/manual", ""),
        (">>> for word in words:\n...     print(word)", ">>> for word in words:\n...     print(word)", ""),
        ("", "", ""),
        ("%n days", "%n日", ""),
        ("%1 %2", "%1%2", ""),
        ("%d of %*d", "%Id z %*d", "c-format"),
        ("%<PRIu64> to %s {FILE}", "Do %2$s %1$<PRIu64> {SOUBOR}", "c-format"),
        ("%*d of %s", "%3$s %2$*1$d", "c-format"),
        ("{g, select, male {He} other {They}} left", "Elment", ""),
        ("{n, plural, one {a day} other {# days}}", "{n}日", ""),
        ("Hi {{name}}", "Ahoj {{name, uppercase}}", ""),
        ("Hi $name", "Ahoj ${name}", "sh-format"),
        ("%s: 100% sure", "%s: 100 %ig sicher", ""),
        ("%s: see /en", "%s: viz /%c4%8d", ""),
        ("Open https://x.org/%s/%02d", "Otevřít https://x.org/%s/%02d", ""),
    ],
)
def test_right_translations_are_left_alone(source, target, flags):
    assert findings(source, target, flags) == ()


@pytest.mark.parametrize(
    ("source", "target", "flags", "code", "marked"),
    [
        ("Hello %s", "Ahoj", "", "placeholder-missing", []),
        ("Hello %s", "Ahoj % s", "c-format", "placeholder-missing", []),
        ("Hello %s", "Ahoj %s %s", "c-format", "placeholder-extra", ["%s"]),
        ("Hello", "Ahoj %(name)s", "", "placeholder-extra", ["%(name)s"]),
        ("Hello {name}", "Ahoj {jméno}", "", "placeholder-changed", ["{jméno}"]),
        ("Hello %name%", "Ahoj %jmeno%", "", "placeholder-changed", ["%jmeno%"]),
        ("Hello %{name}", "Ahoj {name}", "", "placeholder-missing", []),
        ("%s has %d", "%d má %s", "c-format", "placeholder-changed", ["%d"]),
        ("%d%% done", "Hotovo %d %", "python-format", "placeholder-malformed", ["%"]),
        ("In {a}", "V {a}}", "python-brace-format", "placeholder-malformed", ["}"]),
        ("Page %1 of %2", "Strana %1", "", "placeholder-missing", []),
        ('<x id="A"/> left', "Odešel", "", "placeholder-missing", []),
        (
            "{n, plural, other {# days}}",
            "{n, plural, jiné {dnů}}",
            "",
            "placeholder-malformed",
            ["{n, plural, jiné {dnů}}"],
        ),
        ("%s items", "položek", "perl-format", "placeholder-missing", []),
        ("%s items", "položek", "new-format", "placeholder-missing", []),
        ("Open %s: %m", "Otevřít %d: %m", "c-format", "placeholder-changed", ["%d"]),
        ("%ld left", "Zbývá %d", "c-format", "placeholder-changed", ["%d"]),
        ("%.*s here", "%s zde", "c-format", "placeholder-missing", []),
        ("{} and {}", "{} a {1}", "python-brace-format", "placeholder-malformed", ["{}"]),
        ("{n, plural, other {# days}}", "{n, plural, other {dnů}}", "", "placeholder-missing", []),
        ("{n, plural, other {# days}}", "{n, plural, other {# dnů}", "", "placeholder-malformed", []),
        (
            "{g,select,a{x}other{y}}",
            "{g,select,b{x}other{y}}",
            "",
            "placeholder-malformed",
            ["{g,select,b{x}other{y}}"],
        ),
        ("Save Changes", "Save Changes", "", "untranslated", []),
        ("Save the file", " \u200b", "", "empty", []),
        ("Save %s", "", "", "empty", []),
        ("", "Uložit", "", "empty-source", []),
        ("Save changes", "Save changes", "", "untranslated", []),
        ("Save the <b>file</b>.", "save the <b>file</b>", "", "untranslated", []),
        ("无法保存您的更改", "无法保存您的更改", "", "untranslated", []),
    ],
)
def test_faults_are_found(source, target, flags, code, marked):
    (finding,) = findings(source, target, flags)
    assert (finding.code, [span.of(target) for span in finding.spans]) == (code, marked)
    assert finding.severity is (Severity.ERROR if code.startswith("placeholder") else Severity.WARNING)


def test_a_copy_is_right_within_one_language():
    assert findings("Save the file", "Save the file", language="en-GB") == ()


def test_a_renamed_placeholder_comes_with_its_fix():
    assert findings("Hi {name}", "Ahoj {jméno}")[0].replacement == "{name}"
    assert findings('Hi <ph id="1"/>', 'Ahoj <ph id="2"/>')[0].replacement is None


def test_the_lost_one_of_several_unnumbered_placeholders_is_named():
    (finding,) = findings("%d files in %s", "Soubory v %s", "c-format")
    assert finding.source_spans == ((0, 2),)


@pytest.mark.parametrize(("rule", "codes"), [("n != 1", []), ("n % 10 != 1", ["placeholder-missing"])])
def test_a_plural_form_may_drop_the_number_only_if_it_stands_for_few(write, rule, codes):
    text = f'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural={rule};"\n#, c-format\n'
    text += 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] "jeden soubor"\nmsgstr[1] "%d souborů"\n'
    report = mtqe_plugin.check(write("cs.po", text), predictor="none")
    assert [placed.finding.code for placed in report.findings()] == codes


def test_a_fuzzy_entry_warns_but_fails_nothing(write):
    report = mtqe_plugin.check(write("cs.po", po() + '#, fuzzy\nmsgid "Hi %s"\nmsgstr "Ahoj"'), predictor="none")
    assert [placed.finding.severity for placed in report.findings()] == [Severity.WARNING]
    assert report.exit_status == 0


FRAGMENTS = st.lists(st.sampled_from([*"%{}()<>$,|#1 sdn", "%s", "{n, plural, ", "other {", "%(a)d", "{{", "<b>"]))


@given(FRAGMENTS, FRAGMENTS, st.sampled_from(["", "c-format", "python-format", "python-brace-format", "qt-format"]))
def test_no_string_is_at_fault_against_itself_or_crashes_a_rule(source, target, flags):
    source, target = "".join(source), "".join(target)
    assert not [finding for finding in findings(source, source, flags) if finding.severity is Severity.ERROR]
    assert all(finding.message for finding in findings(source, target, flags))
