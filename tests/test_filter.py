import gzip
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mtqe_plugin import Registry
from mtqe_plugin.config import Settings
from mtqe_plugin.corpus import filtering, memory
from mtqe_plugin.corpus.opening import open_corpus

pytestmark = pytest.mark.usefixtures("probe")

# The probe scores 90, 30 with one "zle" and 20 with two, and flags below 50.
PAIRS = [
    ("Open the door", "Otevři dveře"),
    ("Close the window", "Zavři zle okno"),
    ("It costs 15 euros", "Stojí to 51 eur"),
    ("Please save your changes", "Please save your changes"),
    ("Wait here", ""),
    ('Say "yes', 'Řekni "ano'),
    ("Go home now", "Jdi zle domů zle"),
]
KEPT = [0, 5]
LINES = ("--source", "c.en", "--target", "c.cs")


def text(pairs, side):
    return "".join(f"{pair[side]}\n" for pair in pairs)


def lines_of(path):
    return Path(path).read_text(encoding="utf-8").splitlines()


@pytest.fixture
def sift(mtqe, write):
    write("c.en", text(PAIRS, 0))
    write("c.cs", text(PAIRS, 1))
    return lambda *arguments: mtqe("filter", "--predictor", "probe", "--output", "out", *(arguments or LINES))


def test_each_line_is_kept_or_rejected_with_its_reason(sift, probe):
    outcome = sift()
    assert outcome.status == 0
    assert outcome.out.startswith("Kept 2 of 7 (28.6%)")
    for side, name in enumerate(("c.en", "c.cs")):
        assert lines_of(f"out/kept/{name}") == [PAIRS[index][side] for index in KEPT]
        assert lines_of(f"out/rejected/{name}") == [PAIRS[index][side] for index in (1, 2, 3, 4, 6)]
    assert [line.split("\t")[:3] for line in lines_of("out/reasons.tsv")[1:]] == [
        ["2", "30.0", "low-confidence"],
        ["3", "", "number-changed"],
        ["4", "", "untranslated"],
        ["5", "", "empty"],
        ["7", "20.0", "low-confidence"],
    ]
    assert "Stojí" not in (probe / "seen").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        (("--threshold", "25"), [0, 1, 5]),
        (("--keep", "43%"), [0, 1, 5]),
        (("--keep", "0.14"), [0]),
        (("--keep", "1"), [0, 1, 5, 6]),
    ],
)
def test_another_cut_needs_no_new_scores(sift, probe, options, kept):
    sift()
    seen = lines_of(probe / "seen")
    assert sift(*LINES, *options).status == 0
    assert lines_of("out/kept/c.en") == [PAIRS[index][0] for index in kept]
    assert lines_of(probe / "seen") == seen


def test_changed_text_or_rules_are_judged_again(sift, write):
    sift()
    write(".mtqe.yaml", "severity: {number: off}")
    sift()
    assert lines_of("out/kept/c.en") == [PAIRS[index][0] for index in (0, 2, 5)]
    write("c.cs", text(PAIRS, 1).replace("zle okno", "okno"))
    sift()
    assert lines_of("out/kept/c.en") == [PAIRS[index][0] for index in (0, 1, 2, 5)]


def test_a_damaged_journal_is_not_believed(sift):
    sift()
    journal = Path("out/.mtqe-journal")
    journal.write_bytes(journal.read_bytes().replace(b"30.0", b"80.0"))
    sift()
    assert lines_of("out/kept/c.en") == [PAIRS[index][0] for index in KEPT]


def test_packed_files_as_windows_saves_them(sift, write):
    for side, name in enumerate(("c.en.gz", "c.cs.gz")):
        write(name, gzip.compress(("\ufeff" + text(PAIRS, side) + "\n" * side).replace("\n", "\r\n").encode()))
    assert sift("--source", "c.en.gz", "--target", "c.cs.gz").status == 0
    assert gzip.decompress(Path("out/kept/c.cs.gz").read_bytes()).decode() == 'Otevři dveře\nŘekni "ano\n'


@pytest.mark.parametrize(
    ("name", "head", "row", "encoding"),
    [
        ("c.en-cs.tsv", "", "{0}\t{1}\n", "utf-8"),
        ("c.tsv", "My corpus\n\nEnglish\tCzech\tid\n", "{0}\t{1}\t7\n", "utf-16"),
        ("c.csv", "note;EN;CS\n", '"two\nlines";"{2}";"{3}"\n', "utf-8"),
    ],
)
def test_a_table_keeps_its_header_and_rows(sift, write, name, head, row, encoding):
    rows = [row.format(*pair, *(side.replace('"', '""') for side in pair)) for pair in PAIRS]
    write(name, (head + "".join(rows)).encode(encoding))
    assert sift(name).status == 0
    assert Path("out/kept", name).read_text(encoding) == head + rows[0] + rows[5]
    assert Path("out/rejected", name).read_text(encoding) == head + "".join(rows[1:5]) + rows[6]


def tmx(pairs, between="\n"):
    unit = '<tu tuid="{}"><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="cs"><seg>{}</seg></tuv></tu>'
    units = "".join(between + unit.format(number, *pair) for number, pair in enumerate(pairs))
    return f'<?xml version="1.0"?>\n<tmx version="1.4"><header srclang="en"/>\n<body>{units}\n</body></tmx>\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_translation_memory_gives_two_that_are_valid(sift, write, encoding):
    write("m.tmx", tmx(PAIRS).encode(encoding))
    assert sift("m.tmx").status == 0
    found = [
        [int(u.get("tuid")) for u in ElementTree.parse(f"out/{fate}/m.tmx").iter("tu")] for fate in ("kept", "rejected")
    ]
    assert found == [KEPT, [1, 2, 3, 4, 6]]
    assert lines_of("out/reasons.tsv")[1].startswith("5\t30.0")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    texts=st.lists(st.sampled_from(["a", "<![CDATA[</tu>]]>", "č\nd", "&lt;/tu&gt;"]), max_size=6),
    between=st.sampled_from(["", "\r\n  ", "<!-- </tu> -->"]),
    block=st.integers(1, 300),
)
def test_a_memory_is_cut_at_its_units_wherever_the_blocks_end(write, monkeypatch, texts, between, block):
    monkeypatch.setattr(memory, "_BLOCK", block)
    content = tmx([(text, text) for text in texts], between)
    corpus = open_corpus(write("m.tmx", content), None, Settings(), Registry())
    units = list(corpus.units())
    assert corpus.head + "".join(unit.texts[0] for unit in units) + corpus.tail == content
    expected = [unit.findtext("tuv/seg") for unit in ElementTree.fromstring(content).iter("tu")]
    assert [segment.target for unit in units for (segment,) in corpus.segments([unit])] == expected


@pytest.mark.parametrize(
    ("name", "content", "arguments", "message"),
    [
        ("c.cs", text(PAIRS[:3], 1), LINES, "c.cs:4: error: has 3 lines, but its source c.en has 7"),
        ("c.cs", b"a\nb\xff\n", LINES, "c.cs:2:2: error: byte 0xFF"),
        ("c.cs.gz", gzip.compress(b"a\n" * 7)[:-9], (*LINES[:3], "c.cs.gz"), "c.cs.gz: error: cannot be read"),
        ("m.tmx", tmx(PAIRS).replace("Wait", "A & B"), ("m.tmx",), "m.tmx:8:"),
        ("m.tmx", tmx(PAIRS)[:-30], ("m.tmx",), "m.tmx:10:"),
        ("t.csv", 'en,cs\n"Hello,Ahoj\nBye,Pa\n', ("t.csv",), "t.csv:2: error: a quote in this row is never closed"),
        ("a.po", "", ("a.po",), "a.po: error: is not TMX, TSV, CSV or plain text"),
        ("t.tsv", "a\tb", ("t.tsv", *LINES[:2]), "t.tsv: error: holds its own source text"),
        ("c.cs", "a", (*LINES[:3], "-"), "-: error: is a folder or a pipe"),
        ("c.txt", text(PAIRS, 1), (*LINES[:3], "c.txt"), "c.txt: error: the target language is unknown"),
        ("out/kept/c.en", "mine", LINES, "out/kept/c.en: error: is not from a filter"),
    ],
)
def test_bad_input_gets_one_line_and_no_output(sift, write, monkeypatch, name, content, arguments, message):
    monkeypatch.setattr(filtering, "PART", 2)
    write(name, content)
    outcome = sift(*arguments)
    assert (outcome.status, len(outcome.err.replace("chatter that is no part of the protocol\n", "").splitlines())) == (
        2,
        1,
    )
    assert message in outcome.err
    assert not Path("out/reasons.tsv").exists()


def test_its_own_output_is_never_replaced_while_it_is_the_input(sift):
    sift()
    outcome = sift("--source", "out/kept/c.en", "--target", "out/kept/c.cs", "--threshold", "95")
    assert (outcome.status, len(lines_of("out/kept/c.en"))) == (2, 2)
    assert "is the input" in outcome.err


def test_it_touches_only_files_that_it_wrote(sift, write):
    mine = [write(name, "mine") for name in ("out/kept/.thesis.partial", "out/kept/t.tsv")]
    left_by_a_kill = write("out/kept/.c.cs.77.partial", "")
    assert sift().status == 0
    write("t.tsv", "en\tcs\nYes\tAno\n")
    assert sift("t.tsv").status == 2
    assert [path.read_text() for path in mine] == ["mine", "mine"]
    assert not left_by_a_kill.exists()


def test_a_doubt_that_the_config_switches_off_rejects_nothing(sift, write):
    write(".mtqe.yaml", "severity: {low-confidence: info}")
    sift()
    assert lines_of("out/kept/c.en") == [PAIRS[index][0] for index in (0, 1, 5, 6)]


def test_a_number_that_is_only_missing_is_left_to_the_model(sift, write):
    write("c.en", "He is 6 feet tall\n")
    write("c.cs", "Je to dlouhán\n")
    assert sift().out.startswith("Kept 1")
    assert sift(*LINES, "--predictor", "none").out.startswith("Kept 0")
    write(".mtqe.yaml", "severity: {number: error}")
    assert sift().out.startswith("Kept 0")


def test_odd_rows_of_a_tsv_without_a_header(sift, write):
    kept = ['Say it\t"Řekni to', "English\tFrench", '"Line one.\nLine two."\t"Řádek jedna.\nŘádek dva."', 'So"\tTak"']
    rejected = ["Take 3\tVezmi 7", "I have\ta car.\tMám auto."]
    write("c.en-cs.tsv", "\n".join([rejected[0], *kept, rejected[1], *["Yes\tAno"] * 4]))
    assert sift("c.en-cs.tsv").status == 0
    assert lines_of("out/kept/c.en-cs.tsv") == "\n".join(kept).splitlines() + ["Yes\tAno"] * 4
    assert [line.split("\t")[::2] for line in lines_of("out/reasons.tsv")[1:]] == [
        ["1", "number-changed"],
        ["8", "syntax-row"],
    ]


def test_a_given_language_rejects_the_units_that_lack_it(sift, write):
    write("m.tmx", tmx([PAIRS[0], PAIRS[0]]).replace('"cs"', '"de"', 1))
    assert sift("m.tmx", "--target-lang", "cs").status == 0
    assert [unit.get("tuid") for unit in ElementTree.parse("out/kept/m.tmx").iter("tu")] == ["1"]


def test_a_second_run_in_the_same_folder_is_refused(sift):
    Path("out").mkdir()
    with FileLock("out/.mtqe-lock"):
        assert "another mtqe filter is writing here" in sift().err


def test_a_full_disk_leaves_the_earlier_result(sift, monkeypatch):
    sift()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: (_ for _ in ()).throw(OSError(28, "No space left on device")))
        outcome = sift(*LINES, "--threshold", "1")
    assert (outcome.status, len(lines_of("out/kept/c.en")), len(lines_of("out/kept/c.cs"))) == (2, 2, 2)
    assert "No space left" in outcome.err
    assert not list(Path("out").rglob("*.partial"))


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_it_resumes_after_a_kill_with_nothing_lost_or_doubled(mtqe, write, probe, how):
    pairs = [(f"Line {n}", f"Řádek {n}" + " zle" * (n % 3 == 0)) for n in range(8 * filtering.PART)]
    write("c.en", text(pairs, 0))
    write("c.cs", text(pairs, 1))
    arguments = ("filter", "--predictor", "probe", "--output", "out", *LINES)
    journal = Path("out/.mtqe-journal")
    with subprocess.Popen([sys.executable, "-m", "mtqe_plugin", *arguments], stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (journal.exists() and b"\n" in journal.read_bytes()):
            time.sleep(0.002)
        (probe / "hold").touch()
        process.send_signal(how)
        assert b"Traceback" not in process.stderr.read()
    assert not Path("out/kept").exists()
    (probe / "hold").unlink()
    assert "going on after" in mtqe(*arguments).err
    assert lines_of("out/kept/c.cs") == [target for _, target in pairs if "zle" not in target]
    assert lines_of("out/rejected/c.en") == [source for source, _ in pairs[::3]]
    assert len(lines_of(probe / "seen")) <= len(pairs) + filtering.PART


def test_estimate_gives_the_same_for_a_stream_as_for_a_file(mtqe, sift, write, monkeypatch):
    monkeypatch.setattr("mtqe_plugin.corpus.estimating.WINDOW", 3)
    write("c.cs.gz", gzip.compress(text(PAIRS, 1).encode()))
    for layout in ("jsonl", "tsv"):
        whole, streamed = (
            mtqe("estimate", *LINES[:3], name, "--predictor", "probe", "--format", layout)
            for name in ("c.cs", "c.cs.gz")
        )
        assert len(whole.out.splitlines()) == len(PAIRS) + (layout == "tsv")
        assert (streamed.status, streamed.out) == (0, whole.out)


def test_in_real_opusfilter(sift, write):
    write(
        "steps.yaml",
        """
        steps:
          - type: filter
            parameters:
              inputs: [c.en, c.cs]
              outputs: [kept.en, kept.cs]
              filters: &filters
                - MtqeFilter: {languages: [en, cs], predictor: probe}
                  module: mtqe_opusfilter
          - type: filter
            parameters: {inputs: [c.en, c.cs], outputs: [bad.en, bad.cs], filters: *filters, filterfalse: true}
          - type: score
            parameters: {inputs: [c.en, c.cs], output: scores.jsonl, filters: *filters}
        """,
    )
    subprocess.run([Path(sys.executable).with_name("opusfilter"), "steps.yaml"], check=True)
    assert lines_of("kept.cs") == [PAIRS[index][1] for index in KEPT]
    assert len(lines_of("bad.en")) == 5
    assert lines_of("scores.jsonl")[:3] == [f'{{"MtqeFilter": [{score}]}}' for score in (90.0, 30.0, -1.0)]
