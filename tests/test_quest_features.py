"""QuEst's features and resources, against values worked out by hand and against NLTK."""

import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate import AlignedSent, IBMModel1

from mtqe_plugin import MtqeError
from mtqe_plugin.learning.resource_files import read_arpa, read_conllu, read_giza
from mtqe_plugin.predictors.quest.features import FEATURES, SETS
from mtqe_plugin.predictors.quest.language_model import LanguageModel
from mtqe_plugin.predictors.quest.lexicon import model_one
from mtqe_plugin.predictors.quest.sentences import Sentences, Vocabulary

ARPA = """\\data\\
ngram 1=5
ngram 2=2

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-3\t<unk>
-1.5\tthe\t-0.25
-2\tcat\t-0.75

\\2-grams:
-0.1\t<s> the
-0.2\tthe cat

\\end\\
"""
GIZA = "the a 0.55\nthe az 0.3\nthe egy 0.15\ncat macska 0.9\ncat cica 0.06\ncat kutya 0.04\n"
CONLLU = "# text\n1\tA\ta\tDET\n2\tmacska\t_\tNOUN\n3-4\tazt\t_\t_\n3\tlátja\t_\tVERB\n4\tőt\t_\tPRON\n"


@pytest.fixture
def features(mtqe, write):
    def table(sources, targets, ids, *options):
        files = "--source", write("text.en", sources), "--target", write("text.hu", targets)
        outcome = mtqe("features", *files, "--features", ",".join(map(str, ids)), *options)
        header, *rows = (line.split("\t") for line in outcome.out.splitlines())
        return [dict(zip(map(int, header), map(float, row), strict=True)) for row in rows]

    return table


def test_the_named_sets():
    assert (len(SETS["baseline"]), len(SETS["hungarian"])) == (17, 20)
    black_box = [number for number in range(1001, 1095) if not (1017 <= number <= 1045 and number % 2)]
    assert [int(name) for name in FEATURES if name.isdigit()] == black_box


def test_surface_features(features):
    # Tokens: Stop , wait : 12 cats ? (7, with 17 characters) and Állj ( állj " 3 4 . . (8)
    expected = {
        1001: 7, 1002: 8, 1003: 7 / 8, 1004: 8 / 7, 1005: 1 / 7, 1006: 17 / 7, 1007: 1, 1008: 1, 1015: 8 / 6,
        1062: 2, 1063: 2 / 8, 1064: 1, 1066: 1, 1067: 1 / 8, 1068: 0, 1070: 1, 1072: 0, 1074: 3, 1075: 2, 1076: 1 / 8,
        1077: 1 / 7, 1078: 2 / 8, 1079: 1 / 8, 1080: 4 / 7, 1081: 6 / 8, 1082: (4 / 7) / (6 / 8),
    }  # fmt: skip
    assert features("Stop, wait: 12 cats?", 'Állj (állj" 3 4..', expected) == [pytest.approx(expected)]


def test_features_of_a_brought_language_model_and_lexicon(features, write):
    # the cat the dog </s>: two bigrams; back off from "cat"; back off from "the" to <unk>; the end marker.
    log_prob = -0.1 - 0.2 + (-0.75 - 1.5) + (-0.25 - 3) - 1
    expected = {1009: log_prob, 1010: 10 ** (-log_prob / 5), 1011: 10 ** (-log_prob / 4)}
    expected |= {1016: 9 / 4, 1018: 8 / 4, 1020: 7 / 4, 1022: 5 / 4, 1024: 3 / 4}
    # In the corpus "the" stands twice and "cat" four times.
    expected |= {1026: (2 * 3 * 2 + 3 * 4) / 4, 1036: (2 * 3 / 2 + 3 / 4) / 4, 1061: (2 * 2 + 4) / 4}
    corpus = write("corpus.en", "the cat cat\ncat cat the"), write("corpus.hu", "egy\nkettő")
    options = "--source-lm", write("lm", ARPA), "--lexicon", write("lexicon", GIZA), "--corpus", *corpus
    assert features("The cat the dog", "A macska", expected, *options) == [pytest.approx(expected, rel=1e-5)]


def test_frequency_quartiles(features, write):
    # The counts that are kept are 3, 4, 5, 6 and 7, so the cut-offs are 4, 5, 6 and 7.
    lines = ["a b"] * 3 + ["b"] + ["c"] * 5 + ["d"] * 6 + ["e"] * 7 + ["f"] * 2
    corpus = write("corpus.en", "\n".join(lines)), write("corpus.hu", "x\n" * len(lines))
    expected = {1046: 3 / 6, 1047: 0, 1048: 1 / 6, 1049: 1 / 6, 1050: 1 / 5, 1054: 0, 1058: 4 / 5, 1059: 1 / 5, 1060: 0}
    assert features("a b d e f a", "y", expected, "--corpus", *corpus) == [pytest.approx(expected)]


def test_parts_of_speech(features, write):
    expected = {1083: 2 / 5, 1084: 2 / 4, 1088: 1 / 5, 1089: 1 / 5, 1090: 1 / 4, 1091: 1 / 4, 1093: 4 / 5, 1094: 4 / 5}
    tagger = "--target-tagger", write("hu.conllu", CONLLU)
    assert features("The cat sees him.", "A macska látja őt", expected, *tagger) == [pytest.approx(expected)]


def test_features_without_a_tagger_are_named(mtqe, write):
    files = "--source", write("a.en", "A cat"), "--target", write("a.hu", "Egy macska")
    outcome = mtqe("features", *files, "--features", "hungarian")
    assert "features 1091, 1093 are left out: they need a tagger for hu" in outcome.err
    assert len(outcome.out.splitlines()[0].split("\t")) == 18


@pytest.mark.parametrize("has_corpus", [False, True])
def test_a_sentences_own_counts_stay_out_of_its_features(features, write, has_corpus):
    sources, targets = ("".join(f"{side}{n} " * 4 + "\n" for n in [*range(20), 0]) for side in "st")
    corpus = write("corpus.en", sources + "x y\n" * 200), write("corpus.hu", targets + "z\n" * 200)
    rows = features(sources, targets, (1016, 1058, 1061), *(("--corpus", *corpus) if has_corpus else ()))
    assert rows == [{1016: 0, 1058: 0, 1061: 0}] * 21


def test_kneser_ney_worked_out():
    model = LanguageModel.build(Sentences([["a"], ["a"], ["b"]]))
    # Words before: a 1, b 1, </s> 2. The discount is .75, and <unk> is a fourth word.
    a, end = ((before - 0.75) / 4 + (0.75 * 3 / 4) / 4 for before in (1, 2))
    first = (2 - 0.75) / 3 + (0.75 * 2 / 3) * a
    second = (2 - 0.75) / 2 + (0.75 / 2) * ((1 - 0.75) + 0.75 * end)
    assert model.score(Sentences([["a"]]))[0] == pytest.approx(math.log10(first * second), abs=1e-6)


def test_model_one_is_nltks():
    rng = random.Random(0)
    # NLTK counts a repeated target word only once.
    pairs = [(rng.choices("abcdef", k=rng.randint(1, 5)), rng.sample("uvwxyz", rng.randint(1, 4))) for _ in range(40)]
    theirs = IBMModel1([AlignedSent(target, source) for source, target in pairs], 5).translation_table
    sides = [Sentences(side) for side in zip(*pairs, strict=True)]
    vocabularies = list(map(Vocabulary.of, sides))
    sources, targets, probs = model_one(*sides, *vocabularies)
    source_words, target_words = ([None, *list(vocabulary.ids)[1:]] for vocabulary in vocabularies)
    assert len(probs) == 7 * 6
    assert probs == pytest.approx(
        [theirs[target_words[t]][source_words[s]] for s, t in zip(sources, targets, strict=True)]
    )


@pytest.mark.parametrize(
    "saved", [lambda text: "\ufeff" + text.replace("\n", "\r\n"), lambda text: text.replace("\t", " ")]
)
def test_an_arpa_file_reads_the_same_however_it_is_saved(write, saved):
    assert read_arpa(write("lm", saved(ARPA))).score(Sentences([["the", "cat"]])) == pytest.approx([-2.05])


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_arpa, ARPA[:-8], "cut short"),
        (read_arpa, ARPA.replace("-0.2\t", "x\t"), "file:14"),
        (read_giza, "1 2 0.5", "actual.ti.final"),
        (read_giza, "a x 0.5\na y 1\nb x 0.5", "second column"),
        (read_conllu, CONLLU.replace("NOUN", "NN"), "file:3"),
    ],
)
def test_a_bad_resource_is_refused(write, read, text, message):
    with pytest.raises(MtqeError) as raised:
        read(write("file", text))
    assert message in str(raised.value)


@given(st.sampled_from([(read_arpa, ARPA), (read_giza, GIZA), (read_conllu, CONLLU)]), st.data())
def test_a_damaged_resource_is_read_or_refused(tmp_path_factory, case, data):
    read, text = case
    start, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 9))
    path = tmp_path_factory.getbasetemp() / "resource"
    typed = data.draw(st.sampled_from(["", " ", "\t", "\n", "x", "-", "nan", "1e999"]))
    path.write_bytes((text[:start] + typed + text[start + length :]).encode())
    try:
        arrays = read(path).arrays()
    except MtqeError as error:
        assert error.path == path  # noqa: PT017
    else:
        assert all(np.isfinite(array).all() for array in arrays.values())
