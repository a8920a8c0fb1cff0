"""fairseq's output, the decoder predictor, and real fairseq in the environment that MTQE_FAIRSEQ_ENV names."""

import json
import math
import os
import random
import re
import subprocess
from pathlib import Path

import pytest
import sacrebleu
from conftest import skip_outside_ci
from hypothesis import given
from hypothesis import strategies as st

from mtqe_plugin import Decoding, Engine, Options, Segment

OUTPUT = """2024-01-01 | INFO | fairseq.tasks.translation | [de] dictionary: 16 types
S-1\tEr liest .
T-1\tHe is read@@ ing .
H-1\t-1.0\tHe re@@ ads .
D-1\t-1.0\tHe re@@ ads .
P-1\t0.0000 -1.0000 -3.0000 0.0000 -1.0000
H-1\t-9.0\tworse
D-1\t-9.0\tworse
P-1\t-9.0000 -9.0000
S-0\tDie Katze
T-0\tThe cat
H-0\t-2.0\tThe cat
D-0\t-2.0\tThe cat
P-0\t-2.0000 -2.0000 -2.0000 -2.0000
Generate test with beam=2: BLEU4 = 0.00
"""
DECODER = Engine(Options(predictor="decoder", use_cache=False))


def test_the_best_hypotheses_are_scored_in_corpus_order(mtqe, write):
    first, second = mtqe("fairseq", write("out", OUTPUT), "-m", "decoder", "recall", "-f", "jsonl").records
    assert (first["target"], first["scores"]) == ("The cat", {"decoder": 25, "recall": 100})
    assert (second["target"], second["scores"]) == ("He reads .", {"decoder": 50, "recall": 50})
    assert [word["risk"] for word in first["words"]["decoder"]] == [0.75, 0.75]
    assert [tuple(word.values()) for word in second["words"]["decoder"]] == [(0, 2, 0), (3, 8, 0.875), (9, 10, 0)]


def test_with_and_without_references(mtqe, write):
    chrf = sacrebleu.corpus_chrf(["The cat", "He reads ."], [["The cat", "He is reading ."]]).score
    assert mtqe("fairseq", write("out", OUTPUT), "-f", "json").json["chrf"]["score"] == round(chrf, 2)
    write("out", re.sub("T-.*\n", "", OUTPUT))
    assert re.fullmatch(r"decoder\|\S+ = 37.50\n", mtqe("fairseq", "out").out)
    assert mtqe("fairseq", "out", "-r", write("ref", "The cat\nHe reads ."), "-m", "ter").out.endswith(" = 0.00\n")


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("The cat\n", "", "has no H- lines"),
        (OUTPUT * 2, "", "out:17: error: has S-1 twice"),
        (OUTPUT.split("P-0")[0], "", "has no line P-0"),
        (OUTPUT.replace("-3.0000", "x"), "", "out:6: error: expected fairseq's scores"),
        (OUTPUT, "-r out", "has 15 lines, but out has 2 sentences"),
        (re.sub("T-.*\n", "", OUTPUT), "-m bleu", "needs references"),
    ],
)
def test_bad_output_is_refused(mtqe, write, content, flags, message):
    outcome = mtqe("fairseq", write("out", content), *flags.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def judged(target, decoding):
    return DECODER.judge([Segment("Das ist es", target, "de", "en", decoding=decoding)])[0]


@pytest.mark.parametrize(
    "tokens",
    ["it &apos;s well @-@ kn@@ own .", "▁it 's ▁well - kn own .", "It 's well - kn ##own .", "It 's Ġwell - kn own ."],
)
def test_a_word_gets_the_risk_of_its_least_likely_token(tokens):
    target = "It's well-known."
    probabilities = [0.9, 0.8, 1, 1, 0.1, 0.5, 1, 0.5]
    verdict = judged(target, Decoding(target, tuple(tokens.split()), tuple(map(math.log, probabilities))))
    assert verdict.score == pytest.approx(100 * math.prod(probabilities) ** (1 / 8), abs=0.005)
    assert [word.risk for word in verdict.estimate.words] == [0.2, 0.9, 0]


@given(
    st.lists(
        st.lists(st.tuples(st.text("abčß", min_size=1, max_size=3), st.sampled_from([0.25, 0.5, 1])), min_size=1),
        min_size=1,
    )
)
def test_subwords_find_their_words(words):
    target = " ".join("".join(piece for piece, _ in word) for word in words)
    tokens = tuple(piece + "@@" * (n < len(word)) for word in words for n, (piece, _) in enumerate(word, 1))
    log_probs = tuple(math.log(probability) for word in words for _, probability in word)
    risks = [word.risk for word in judged(target, Decoding(target, tokens, log_probs)).estimate.words]
    assert risks == [1 - min(probability for _, probability in word) for word in words]


def test_confidence_is_dropped_once_the_text_is_edited():
    decoding = Decoding("That is", ("That", "is"), (-3.0, -3.0))
    assert judged("That is", decoding).flagged
    edited = judged("That is it", decoding)
    assert (edited.score, edited.flagged) == (None, False)


def test_real_fairseq_picks_its_best_checkpoint_by_our_score_and_generates_with_our_scorer(write):
    programs = Path(os.environ.get("MTQE_FAIRSEQ_ENV") or skip_outside_ci("MTQE_FAIRSEQ_ENV is not set")) / "bin"

    def run(line):
        program, *arguments = line.split()
        environment = {**os.environ, "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1", "OMP_NUM_THREADS": "1"}
        done = subprocess.run([programs / program, *arguments], capture_output=True, text=True, env=environment)
        assert done.returncode == 0, done.stderr
        return done.stdout

    generator = random.Random(0)
    lexicon = {"eins": "one", "zwei": "two", "drei": "thr@@ ee", "vier": "four", "fünf": "five", "sechs": "six"}
    for split, size in (("train", 300), ("valid", 40)):
        sentences = [generator.sample(list(lexicon), generator.randrange(2, 6)) for _ in range(size)]
        write(f"{split}.de", "".join(" ".join(words) + "\n" for words in sentences))
        write(f"{split}.en", "".join(" ".join(map(lexicon.get, words)) + "\n" for words in sentences))
    run("fairseq-preprocess -s de -t en --trainpref train --validpref valid --destdir bin")
    common = f"bin --cpu --num-workers 0 --batch-size 16 --user-dir {run('mtqe fairseq --user-dir')}"
    sizes = {"layers": 1, "embed-dim": 32, "ffn-embed-dim": 64, "attention-heads": 2}
    log = run(
        f"fairseq-train {common} --task mtqe_translation --arch transformer --optimizer adam --lr 0.005 "
        + " ".join(f"--{side}coder-{name}={size}" for side in ("en", "de") for name, size in sizes.items())
        + ' --max-epoch 5 --log-format json --eval-bleu-args {"beam":2,"max_len_b":10} '
        "--mtqe-metrics chrf++,ter,nist,decoder --best-checkpoint-metric decoder --maximize-best-checkpoint-metric"
    )
    epochs = [json.loads(line) for line in re.findall(r"\| valid \| (.*)", log)]
    best = max(epochs, key=lambda epoch: float(epoch["valid_decoder"]))
    assert len({epoch["valid_decoder"] for epoch in epochs}) == 5
    assert epochs[-1]["valid_best_decoder"] == best["valid_decoder"]

    generate = (
        f"fairseq-generate {common} --path checkpoints/checkpoint_best.pt --gen-subset valid --beam 2 --max-len-b 10"
    )
    output = run(f"{generate} --task mtqe_translation --scoring mtqe --mtqe-metrics chrf++,ter,nist,decoder")
    generated = list(map(float, re.findall(r" = ([\d.]+)", output.splitlines()[-1])))
    validated = [float(best[f"valid_{name}"]) for name in ("chrf++", "ter", "nist", "decoder")]
    read_back = json.loads(run(f"mtqe fairseq {write('out', output)} -m chrf++ ter nist decoder -f json"))
    assert generated == pytest.approx(validated, abs=0.02)
    assert [found["score"] for found in read_back.values()] == pytest.approx(validated, abs=0.02)

    output = run(f"{generate} --post-process --scoring mtqe_chrf++")
    hypotheses, references = (re.findall(rf"(?m)^{kind}-.*\t(.*)", output) for kind in "DT")
    expected = sacrebleu.corpus_chrf(hypotheses, [references], word_order=2).score
    assert output.endswith(f" = {expected:.2f}\n")
    assert validated[0] == pytest.approx(expected, abs=0.001)
