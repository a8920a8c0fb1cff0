"""`mtqe score`, beside the sacrebleu command."""

import gzip
import os
import random
import re
import subprocess
import sys

import pytest
import sacrebleu
from plugged import add_metric, pipe

from mtqe_plugin import streams
from mtqe_plugin.metrics import significance

__all__ = ["add_metric", "pipe"]

WORDS = ["the", "The", "cat", "dog", "sat,", "on", "a", "mat.", "kotník", "5.", "žena", "(big)", "runs"]


@pytest.fixture
def corpus(write):
    generator = random.Random(1)
    sentences = [generator.choices(WORDS, k=generator.randrange(4, 12)) for _ in range(37)]
    for name, noise in {"ref": 0, "ref2": 0.2, "a": 0.3, "b": 0.35, "c": 0.5}.items():
        changed = ([generator.choice(WORDS) if generator.random() < noise else w for w in words] for words in sentences)
        write(name, "".join(" ".join(words) + "\n" for words in changed))
    for name, columns in {"refs.tsv": ("ref", "ref2"), "systems.tsv": ("a", "b")}.items():
        rows = zip(*(read(column).splitlines() for column in columns), strict=True)
        write(name, "".join("\t".join(row) + "\n" for row in rows))


def read(name):
    with open(name, encoding="utf-8") as file:
        return file.read()


def run_module(module, *arguments, text=None):
    command = [sys.executable, "-m", module, *arguments]
    environment = {**os.environ, "PYTHONUTF8": "1"}
    return subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", check=True, env=environment
    ).stdout


@pytest.mark.usefixtures("corpus")
@pytest.mark.parametrize(
    "line",
    [
        "ref -i a",
        "ref ref2 -i a -m ter chrf bleu",
        "ref -i a -m ter bleu -b -w 4",
        "ref -i a -m ter chrf bleu -f text --short -lc -tok intl -s floor -sv 0.2 -cw 2 --ter-normalized",
        "refs.tsv -nr 2 -i a -b -l en-zh",
        "ref -i a b c -m chrf bleu -w 3",
        "ref -i a b -m chrf bleu -f text",
        "ref -i a b -f latex",
        "ref -i a -sl -w 2",
        "ref -i a -sl -m chrf -b",
        "ref ref2 -i a -m bleu chrf ter -ci -cin 200 -w 3 -f text",
        "ref -i a -ci",
        "ref -i a a b c -m ter bleu chrf --paired-bs -pbsn 300 -f text -w 3",
        "ref ref2 -i a b c -m bleu chrf ter --paired-ar -parn 300 -f text",
        "ref < a",
        "ref -m chrf < systems.tsv",
        "ref -par -parn 100 < systems.tsv",
    ],
)
def test_it_prints_what_sacrebleu_prints(mtqe, pipe, monkeypatch, line):
    monkeypatch.setattr(streams, "_BATCH", 500)
    monkeypatch.setattr(significance, "_CELLS", 1500)
    arguments, _, piped = line.partition(" < ")
    pipe(text := read(piped) if piped else "")
    outcome = mtqe("score", *arguments.split())
    assert (outcome.out, outcome.err) == (run_module("sacrebleu", *arguments.split(), text=text), "")


@pytest.mark.usefixtures("corpus")
@pytest.mark.parametrize("arguments", ["ref ref2 -i a b -m bleu chrf ter -f text", "ref -i a -ci -cin 50"])
def test_a_fresh_process_that_puts_off_its_imports_prints_the_same(arguments):
    assert run_module("mtqe_plugin", "score", *arguments.split()) == run_module("sacrebleu", *arguments.split())


@pytest.mark.usefixtures("corpus")
def test_a_test_set_is_read_from_sacrebleus_folder(mtqe, write, monkeypatch, tmp_path):
    monkeypatch.setattr(sacrebleu.DATASETS["wmt14"], "_outdir", str(tmp_path))
    for field in sacrebleu.DATASETS["wmt14"].fieldnames("en-cs"):
        write(f"wmt14.en-cs.{field}", read("ref" if field == "ref" else "c"))
    assert mtqe("score", "-t", "wmt14", "-l", "en-cs", "-i", "a").out == mtqe("score", "ref", "-i", "a").out
    assert mtqe("score", "-t", "wmt14", "-l", "en-cs", "--echo", "src").out == read("c")
    assert (
        "got 1 translations, but wmt14 has 37" in mtqe("score", "-t", "wmt14", "-l", "en-cs", "-i", write("x", "a")).err
    )
    assert "did you mean 'en-cs'" in mtqe("score", "-t", "wmt14", "-l", "en-cz", "-i", "a").err
    assert "wmt22 " in mtqe("score", "--list").out


@pytest.mark.parametrize(
    "content", ["\ufeffone two\r\nthree\u2028four\r\n", "one two\nthree\rfour", gzip.compress(b"one two\nthree four\n")]
)
def test_a_file_scores_the_same_however_it_is_saved(mtqe, write, content):
    name = write("hyp.gz" if isinstance(content, bytes) else "hyp", content)
    assert mtqe("score", write("ref", "one two\nthree four\n"), "-i", name, "-m", "chrf", "-b").out == "100.0\n"


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ("a\n", "ref -i hyp", "hyp: error: has 1 lines, but ref has 2; each line"),
        ("a\nb\nc\nd\n", "ref -i hyp", "has 4 lines, but ref has 2"),
        ("a\nb\n\n", "ref -i hyp", "has 3 lines, but ref has 2; the extra lines at the end are blank"),
        ("a\rb\r", "hyp -i hyp", "carriage returns"),
        (b"a\nb\xe9\n", "ref -i hyp", "hyp:2:2: error: byte 0xE9 is not valid UTF-8"),
        ("a\nb\n".encode("utf-16-le"), "ref -i hyp", "UTF-16"),
        ("", "hyp -i hyp", "is empty"),
        ("", "ref -i gone", "gone: error: cannot be read"),
        ("", "-i hyp ref", "before -i"),
        ("", "ref -i ref -m blue", "did you mean 'bleu'"),
        ("", "ref -i ref -tok 13", "did you mean '13a'"),
        ("", "ref -i ref -nr 2", "ref:1: error: expected 2 references"),
        ("", "ref -i ref --paired-bs", "two or more systems"),
        ("", "ref -i ref --line 3", "no line 3"),
        ("", "ref -i ref -m meteor --meteor-synonyms hyp", "holds no synonyms"),
    ],
)
def test_bad_input_gets_one_line_and_no_score(mtqe, write, content, arguments, message):
    write("ref", "a\nb\n")
    write("hyp", content)
    outcome = mtqe("score", *arguments.split())
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err


@pytest.mark.usefixtures("corpus")
@pytest.mark.parametrize("test", ["--paired-bs", "--paired-ar"])
def test_a_system_does_not_differ_from_its_copy(mtqe, write, test):
    outcome = mtqe("score", "ref", "-i", "a", write("copy", read("a")), test, "-parn", "50")
    assert outcome.json[1]["BLEU"]["p_value"] == 1


def test_text_without_spaces_is_warned_of(mtqe, write):
    name = write("ref", "我今天踢足球的时候扭伤了脚踝。\n")
    assert "-tok zh" in mtqe("score", name, "-i", name).err
    assert not mtqe("score", name, "-i", name, "-l", "en-zh", "-m", "bleu", "chrf", "hter", "nist").err


def test_explain(mtqe, write):
    write("ref", "same\nIsraeli officials are responsible for airport security\n")
    write("hyp", "same\nairport security Israeli officials are responsible\n")
    assert mtqe("score", "ref", "-i", "hyp", "--explain", "--line", "2").out.splitlines()[3:] == [
        "  1-grams      6/6  airport | security | Israeli | officials | are | responsible",
        "  2-grams      4/5  airport security | Israeli officials | officials are | are responsible",
        "  3-grams      2/4  Israeli officials are | officials are responsible",
        "  4-grams      1/3  Israeli officials are responsible",
        "  TER edits    2, for 7 words",
        "    move       airport security",
        "    insert     for",
        "",
    ]


class PlainChrf:
    """A plugin's metric with no more than the protocol asks for."""

    signature = "mine"

    def score(self, segments):
        return sacrebleu.corpus_chrf([s.target for s in segments], [[s.references[0] for s in segments]]).score


@pytest.mark.usefixtures("corpus")
@pytest.mark.parametrize("flags", ["a", "a -sl", "a -ci -cin 20", "a b -pbs -pbsn 20", "a b -par -parn 20"])
def test_a_plugins_metric_does_all_that_ours_do(mtqe, add_metric, flags):
    add_metric("plain", PlainChrf)
    ours, theirs = (
        mtqe("score", "ref", "-m", name, "-b", "-f", "latex", "-i", *flags.split()) for name in ("chrf", "plain")
    )
    assert figures(theirs.out) == figures(ours.out) != []
    assert mtqe("score", "ref", "-m", "plain", "-i", "a").json["signature"] == "mine"


def figures(text):
    return re.findall(r"\d+\.\d+", text.partition("Metric signatures")[0])
