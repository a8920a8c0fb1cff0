import subprocess
import sys

import pytest
from samples import po

from mtqe_plugin import MtqeError, estimate

RULES = ("--predictor", "none")
COPY, RENAMED = ("Save the file", "Save the file"), ("Hi {name}", "😀 你好 {jméno}")


def test_a_finding_is_printed_as_a_compiler_would(mtqe, write):
    outcome = mtqe("check", write("zh.po", po(RENAMED, ("Later", ""), language="zh")), *RULES)
    assert (outcome.status, outcome.err) == (1, "")
    assert outcome.out.splitlines() == [
        "zh.po:5:14: error: The placeholder {jméno} is {name} in the source; write it as the source does."
        " [placeholder-changed]",
        "  source | Hi {name}",
        "         |    ^^^^^^",
        "  target | 😀 你好 {jméno}",
        "         |         ^^^^^^^",
        "",
        "Checked 1 segment in 1 file (rules only): 1 error. Skipped 1 not yet translated.",
    ]


def test_json_gives_ranges_in_code_points(mtqe, write):
    report = mtqe("check", write("zh.po", po(RENAMED, language="zh")), *RULES, "--format", "json").json
    expected = {"path": "zh.po", "line": 5, "column": 14, "end_line": 5, "end_column": 21, "severity": "error"}
    assert report["findings"][0].items() >= expected.items()
    assert report["summary"].items() >= {"files": 1, "checked": 1, "errors": 1, "problems": []}.items()


@pytest.mark.parametrize(
    ("pair", "config", "flags", "status"),
    [
        (COPY, "", (), 0),
        (COPY, "", ("--fail-on", "warning"), 1),
        (COPY, "fail-on: warning", (), 1),
        (RENAMED, "fail-on: warning", ("--fail-on", "never"), 0),
    ],
)
def test_exit_status(mtqe, write, pair, config, flags, status):
    write(".mtqe.yaml", config)
    assert mtqe("check", write("cs.po", po(pair)), *RULES, *flags).status == status


def test_each_bad_file_gets_one_line_and_the_others_are_checked(mtqe, write):
    paths = write("a.po", 'msgid "x'), "gone.po", write("b.xlf", b"<xliff>\xff"), write("cs.po", po(RENAMED))
    outcome = mtqe("check", *paths, *RULES, "--fail-on", "never")
    assert outcome.status == 2
    assert [line.partition(": error: ")[0] for line in outcome.err.splitlines()] == ["a.po:1:7", "gone.po", "b.xlf:1:8"]
    assert "cs.po:5:14" in outcome.out


def test_a_folder_is_searched_without_the_folders_of_tools(mtqe, write):
    for name in ("app/CS.PO", ".git/cs.po", "node_modules/x/cs.po", "env/lib/cs.po"):
        write(name, po(COPY))
    write("env/pyvenv.cfg", "")
    write("notes.txt", "")
    assert mtqe("check", ".", "app/CS.PO", *RULES, "--format", "json").json["summary"]["files"] == 1
    assert mtqe("check", write("empty/notes.txt", "").parent).status == 2


def test_without_model_or_network_the_rules_run_and_one_line_says_what_to_do(mtqe, write):
    outcome = mtqe("check", write("cs.po", po(RENAMED)), write("hu.po", po(RENAMED, language="hu")))
    assert outcome.status == 2
    assert outcome.out.count("[placeholder-changed]") == 2
    (line,) = outcome.err.splitlines()
    assert "mtqe download" in line


def test_an_unknown_language_is_said(mtqe, write):
    outcome = mtqe("check", write("app.po", po(RENAMED, language="")))
    assert outcome.status == 2
    assert outcome.err == "app.po: error: the target language is unknown, so only the rules ran; give --target-lang\n"
    assert "[placeholder-changed]" in outcome.out


def test_an_uncovered_language_abstains_without_needing_the_model(mtqe, write):
    outcome = mtqe("estimate", write("app.po", po(("Hello", "nuqneH"), language="tlh")), "--format", "jsonl")
    (record,) = outcome.records
    assert (outcome.status, record["score"], record["flagged"]) == (0, None, False)
    assert record["reason"] == "the model does not cover the language 'tlh'"
    assert record["reason"] in outcome.err


def test_text_cannot_drive_the_terminal_or_a_spreadsheet(mtqe, write):
    path = write("app.po", po(("Hi %s", r"=cmd()\033[2J\t\n\"x\""), language="tlh"))
    assert "\x1b" not in mtqe("check", path).out
    _, row = mtqe("estimate", path, "--format", "tsv").out.splitlines()
    assert row.split("\t")[4] == r'''"'=cmd()\x1b[2J\t\n""x"""'''


def test_a_long_segment_shows_its_marked_line(mtqe, write):
    write(".mtqe.yaml", "severity: {repetition: off}")
    outcome = mtqe("check", write("cs.po", po(("{a}", "slovo " * 900 + "{b} " + "slovo " * 900))), *RULES)
    lines = outcome.out.splitlines()
    assert len(lines) < 12
    assert lines[-5].index("{b}") == lines[-4].index("^^^")


def test_a_mistyped_name_gets_a_suggestion(mtqe):
    assert "did you mean 'json'?" in mtqe("check", "--format", "jsno").err
    assert "did you mean 'neural'?" in mtqe("check", "--predictor", "nueral").err


def test_the_api_refuses_unequal_inputs_and_unknown_languages():
    with pytest.raises(MtqeError, match="2 sources but 1 targets"):
        estimate(["a", "b"], ["c"])
    with pytest.raises(MtqeError, match="give target_lang"):
        estimate("a", "b", source_lang="en")


def test_help_and_the_rules_import_nothing_heavy(write):
    def imported(*arguments):
        command = [sys.executable, "-X", "importtime", "-m", "mtqe_plugin", *arguments]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
        return {line.rpartition("|")[2].strip() for line in lines}

    assert not imported("--help") & {"pluggy", "yaml", "babel", "numpy"}
    assert imported("check", write("cs.po", po(COPY)), *RULES) & {"pluggy", "numpy", "requests"} == {"pluggy"}


def test_a_closed_pipe_ends_quietly(write):
    command = [sys.executable, "-m", "mtqe_plugin", "check", write("cs.po", po(*[COPY] * 2000)), *RULES]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
