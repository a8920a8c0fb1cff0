"""The stand-ins for Moses's scripts against those scripts' recorded output, n-best lists, and Marian's script."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from plugged import add_metric, pipe

from mtqe_plugin import MtqeError
from mtqe_plugin.toolkits.nist_sets import read_sets

__all__ = ["add_metric", "pipe"]

SOURCES = ["Die Katze sitzt auf der Matte.", "Er liest heute ein gutes Buch."]
REFERENCES = ["The cat sits on the mat.", "He is reading a good book today."]
HYPOTHESES = ["The cat sat on the mat.", "He reads a good book today."]
PLAIN = "BLEU = 38.68, 83.3/60.0/37.5/16.7 (BP=0.920, ratio=0.923, hyp_len=12, ref_len=13)\n"
DETOKENISED = "BLEU = 53.27, 85.7/66.7/50.0/37.5 (BP=0.931, ratio=0.933, hyp_len=14, ref_len=15)\n"
RATIO = "length ratio: 0.933333333333333 (14/15), penalty (log): -0.0714285714285713"
SCORES = 'NIST score = 3.1655  BLEU score = 0.5327 for system "hyp"'
MTEVAL = ("moses", "mteval", "-s", "src.sgm", "-r", "ref.sgm", "-t", "tst.sgm")


def text(lines):
    return "".join(f"{line}\n" for line in lines)


def sgml(kind, lines, owner="ref"):
    segments = "".join(f'<seg id="{number}">{line}</seg>\n' for number, line in enumerate(lines, 1))
    head = f'<{kind} setid="t" srclang="de" trglang="en">\n<doc docid="d" sysid="{owner}">'
    return f"{head}\n<p>\n{segments}</p>\n</doc>\n</{kind}>\n"


def xml(kind, lines, owner="ref"):
    return f'<?xml version="1.0"?>\n<mteval>{sgml(kind, lines, owner)}</mteval>'.replace("setid", 'refid="r" setid')


@pytest.fixture(autouse=True)
def files(write):
    for name, kind, lines in (("src", "srcset", SOURCES), ("ref", "refset", REFERENCES), ("tst", "tstset", HYPOTHESES)):
        write(name, text(lines))
        write(f"{name}.sgm", sgml(kind, lines, "hyp"))
        write(f"{name}.xml", xml(kind, lines, "hyp"))


def script(*command, **variables):
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", **variables}
    return subprocess.run(
        command, input=text(HYPOTHESES), capture_output=True, text=True, env=environment, check=True
    ).stdout


def test_the_scripts_print_the_recorded_lines():
    folder = ROOT / "integrations" / "moses"
    assert script(folder / "multi-bleu.perl", "ref") == PLAIN
    assert script(folder / "multi-bleu-detok.perl", "ref") == DETOKENISED
    for suffix in ("sgm", "xml"):
        report = script(folder / "mteval-v13a.pl", "-s", f"src.{suffix}", "-r", f"ref.{suffix}", "-t", f"tst.{suffix}")
        assert f"\n{RATIO}\n{SCORES}\n" in report


@pytest.mark.parametrize("names", [("both0", "both1"), ("both.ref0", "both.ref1"), ("both0", "both")])
def test_multi_bleu_finds_numbered_references(mtqe, write, pipe, names):
    for name, lines in zip(names, (REFERENCES, HYPOTHESES), strict=True):
        write(name, text(lines))
    pipe(text(HYPOTHESES))
    assert mtqe("moses", "multi-bleu", "both").out.startswith("BLEU = 100.00,")


def test_multi_bleu_knows_only_ascii_capitals_and_spaces(mtqe, write, pipe):
    write("ref", "žena a b\xa0c\n")
    pipe("Žena A b\xa0c\n")
    assert mtqe("moses", "multi-bleu", "-lc", "ref").out.startswith("BLEU = 0.00, 66.7/50.0/0.0/0.0 (BP=1.000,")
    pipe("Žena A b c\n")
    assert mtqe("moses", "multi-bleu-detok", "-lc", "ref").out.startswith("BLEU = 100.00,")


def test_mteval_reports_each_order_document_and_segment(mtqe):
    lines = mtqe(*MTEVAL, "-b", "-d", "2", "--metricsMATR").out.splitlines()
    # (6/7 * 4/6 * 2/5 * 1/4) ** (1/4)
    assert '  BLEU score using 4-grams = 0.4889 for system "hyp" on segment 1 of document "d" (7 words)' in lines
    assert 'BLEU score using   4-grams = 0.5327 for system "hyp" on document "d" (2 segments, 14 words)' in lines
    assert 'BLEU score = 0.5327 for system "hyp"' in lines
    # 12/14, 8/12, 5/10, 3/8 and 1/6; then half a match of 4, a quarter of 2, and no n-grams.
    assert ' BLEU:  0.8571   0.6667   0.5000   0.3750   0.1667   0.1250   0.1250   1.0000   1.0000  "hyp"' in lines
    assert Path("BLEU-seg.scr").read_text().startswith("t\thyp\td\t1\t0.4889")
    assert 'NIST score = 3.1655  for system "hyp"' in mtqe(*MTEVAL, "-n").out


@pytest.mark.parametrize(
    ("hypothesis", "flags", "expected"),
    [
        ("A B c d", "", 1),
        ("A b c d", "-c --no-smoothing", 0),
        ("A b c d", "-c", (3 / 4 * 2 / 3 * 1 / 2 * 1 / 2) ** 0.25),
        ("a b c d e f", "", 0.8465),  # exp(1 - 7/6)
        ("a b c d e f", "--brevity-penalty shortest", 1),
        ("a b c d e f…", "--international-tokenization", 1),
    ],
)
def test_mtevals_options(mtqe, write, hypothesis, flags, expected):
    write("src.sgm", sgml("srcset", ["x"]))
    write("ref.sgm", sgml("refset", ["a b c d"]) + sgml("refset", ["a b c d e f …"], "second"))
    write("tst.sgm", sgml("tstset", [hypothesis]))
    assert f"BLEU score = {expected:.4f}" in mtqe(*MTEVAL, *flags.split()).out


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (sgml("tstset", ["one"]), "'ref' has 1 segments, and src.sgm has 2; only one of them has segment 2"),
        (sgml("tstset", HYPOTHESES).replace('"t"', '"u"'), "has the setid 'u', but src.sgm has 't'"),
        (sgml("tstset", HYPOTHESES).replace("</seg>", "", 1), "tst.sgm:4:13: error: this <seg> is not closed"),
        (sgml("tstset", HYPOTHESES).replace('id="2"', 'id="1"'), "twice"),
        (sgml("tstset", HYPOTHESES).replace("sysid", "system"), "the attribute 'sysid'"),
        (text(HYPOTHESES), "for plain text use"),
    ],
)
def test_mteval_refuses(mtqe, write, content, message):
    write("tst.sgm", content)
    outcome = mtqe(*MTEVAL)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


@given(
    st.lists(st.text("ab <>&\n/\"'", max_size=8), min_size=1, max_size=3),
    st.sampled_from(['"', "'", ""]),
    st.booleans(),
)
def test_sgml_gives_back_its_segments_or_an_error(tmp_path_factory, lines, quote, shouts):
    path = tmp_path_factory.getbasetemp() / "set.sgm"
    content = sgml("tstset", ["{}"] * len(lines)).replace('"', quote)
    content = (content.upper() if shouts else content).format(*lines)
    path.write_text(content, encoding="utf-8")
    (texts,) = read_sets(path, "tstset").texts.values()
    assert list(texts.values()) == [" ".join(line.split()) for line in lines]
    path.write_text(content[: content.lower().rindex("</seg")], encoding="utf-8")
    with pytest.raises(MtqeError, match="not closed"):
        read_sets(path, "tstset")


@pytest.mark.usefixtures("model")
def test_the_ems_settings_print_what_its_report_reads(mtqe, pipe):
    folder = ROOT / "integrations" / "moses"
    config = (folder / "ems.config").read_text().replace("$input-extension", "de").replace("$output-extension", "en")
    settings = dict(re.findall(r'(?m)^(\S+) = "(.*)"', config))

    def run(key, appended):
        pipe(text(HYPOTHESES))
        return mtqe(*shlex.split(f"{settings[key]} {appended}")[1:]).out

    assert {run(key, "ref") for key in settings if key.startswith("multi-bleu")} == {PLAIN, DETOKENISED}
    for suffix in ("", "-c"):
        fields = run(f"sacre-bleu{suffix}", "ref").split()
        assert (fields[2], fields[9]) == ("53.3", "0.933")
        assert RATIO in run(f"nist-bleu{suffix}", "-s src.sgm -r ref.sgm -t tst.sgm")
    # 13 matches in 4 chunks, of 14 and 15 words.
    expected = 13 / (0.9 * 15 + 0.1 * 14) * (1 - 0.5 * (4 / 13) ** 3)
    assert f"Final score: {expected:.6f}" in run("meteor", f"tst ref {settings['meteor-params']}")
    template = re.search(r"template: \$mtqe (.*) > OUT", (folder / "experiment.meta").read_text())[1]
    assert float(run("mtqe", template.replace("IN1", "src").replace("IN", "tst")).split()[-1]) > 0.6


NBEST = """0 ||| The dog |0-1| barks . |2-3| ||| LM0= -1 TM0= -2 -3 ||| -1.5 ||| 0-0 1-1
0 ||| The cat sits on the mat . ||| LM0= -4 TM0= -2 -3 ||| -2.5 ||| 0-0
1 ||| He is read@@ ing a good book today . ||| LM0= -4 TM0= -2 -3 ||| -1
1 |||  ||| LM0= -4 TM0= -2 -3 ||| -7
"""


class Length:
    signature = "1"

    def score(self, segments):
        return sum(len(segment.target) for segment in segments)


def test_features_are_added_and_the_rest_is_kept(mtqe, write, add_metric):
    add_metric("my_length", Length)
    arguments = ("-r", "ref", "-m", "recall", "my_length")
    added = mtqe("moses", "add-feature", write("nbest", NBEST), *arguments).out
    assert added.startswith(
        NBEST.split("||| -1.5")[0] + "MtqeRecall0= 28.5714 MtqeMyLength0= 15.0000 ||| -1.5 ||| 0-0 1-1\n"
    )
    assert re.sub(r" Mtqe\S+ \S+", "", added) == NBEST
    assert mtqe("moses", "add-feature", write("again", added), *arguments).out == added


@pytest.mark.usefixtures("model")
@pytest.mark.parametrize(
    ("flags", "first"),
    [
        ("-r ref -m chrf", "The cat sits on the mat ."),
        ("-r ref -m ter", "The cat sits on the mat ."),
        ("-r ref -m chrf --weights 0.001", "The dog barks ."),
        ("--source src --source-lang de --target-lang en", "The cat sits on the mat ."),
    ],
)
def test_reranking(mtqe, write, flags, first):
    outcome = mtqe("moses", "rerank", write("nbest", NBEST), *flags.split())
    assert outcome.out.splitlines() == [first, "He is read@@ ing a good book today ."]


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (NBEST.replace("\n1", "\n2"), "-r ref -m chrf", "nbest:3: error: expected sentence 1, not 2"),
        (NBEST.split("\n1")[0], "-r ref -m chrf", "has 2 lines, but the n-best list has 1 sentences"),
        ("0 ||| text\n", "-r ref -m chrf", "nbest:1: error: expected 'number |||"),
        (NBEST, "-m chrf", "needs references"),
        (NBEST, "--source src", "needs --source-lang"),
        (NBEST, "--source src -m decoder", "abstains"),
        (NBEST, "-r ref -m chrf --weights 1 2", "2 weights for 1 scores"),
    ],
)
def test_reranking_refuses(mtqe, write, content, flags, message):
    outcome = mtqe("moses", "rerank", write("nbest", content), *flags.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.parametrize(("options", "expected"), [("-r ref", 53.27), ("-m ter -r ref", -300 / 13)])
def test_marians_script_prints_one_number_to_maximise(write, options, expected):
    write("output", text(HYPOTHESES).replace("reads", "re@@ ads"))
    printed = script(ROOT / "integrations" / "marian" / "validate.sh", "output", MTQE_MARIAN=options)
    assert float(printed) == pytest.approx(expected, abs=0.005)


def test_subwords_are_joined(mtqe, write):
    output = mtqe("moses", "ems", write("hyp", "un@@ glaub@@ lich"), write("ref", "unglaublich"), "-m", "recall").out
    assert output.endswith("Final score: 1.000000\n")


def test_text_without_spaces_is_split_or_warned_of(mtqe, write):
    files = write("hyp", "我今天踢足球的时候扭伤"), "-r", write("ref", "我昨天踢足球的时候扭伤")
    assert mtqe("marian", *files, "-m", "ter", "--target-lang", "zh").out == f"{-100 / 11:.4f}\n"
    assert "hardly any spaces" in mtqe("marian", *files).err


def test_two_scores_of_one_name_are_refused(mtqe):
    assert "would share one name" in mtqe("moses", "ems", "tst", "ref", "-m", "bleu", "BLEU").err
