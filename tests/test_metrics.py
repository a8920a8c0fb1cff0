"""The metrics against sacrebleu, NLTK, mteval's recorded values and examples worked by hand."""

import math
from collections import Counter
from pathlib import Path

import pytest
import sacrebleu
from conftest import skip_outside_ci
from hypothesis import given
from hypothesis import strategies as st

import mtqe_plugin as mtqe
from mtqe_plugin import Engine, MtqeError, Segment
from mtqe_plugin.metrics import base, vocabulary
from mtqe_plugin.metrics.bleu import Bleu
from mtqe_plugin.metrics.chrf import Chrf
from mtqe_plugin.metrics.ter import Ter

ENGINE = Engine()
REFERENCE = "Israeli officials are responsible for airport security"
EXAMPLES = [
    ("Israeli officials responsibility of airport safety", REFERENCE),
    ("airport security Israeli officials are responsible", REFERENCE),
    ("při fotbalu jsem si dnes zlomil kotník", "dnes jsem si při fotbalu zlomil kotník"),
]
PIECES = [*"aab .,5-\t\n\0猫狗。Σİ€😀\xa0\u3000\x1c", "  ", " a", " b", "&amp;", "<skipped>", "5.", " .5", "'s"]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
corpora = st.lists(st.tuples(texts, texts, st.lists(texts, min_size=1, max_size=3)), min_size=1, max_size=6)


def lines(path):
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def assert_same_statistics(ours, theirs, systems, references):
    ours.worth_loading_numpy = 0
    sets = [[row[n] if n < len(row) else None for row in references] for n in range(max(map(len, references)))]
    theirs._ref_cache = theirs._cache_references(sets)
    for hypotheses, columns in zip(systems, ours.statistics(systems, references), strict=True):
        expected = theirs._extract_corpus_statistics(hypotheses, None)
        assert list(map(list, zip(*columns, strict=True))) == expected
        assert ours.from_totals(list(map(sum, columns))) == pytest.approx(theirs._aggregate_and_compute(expected).score)
    assert ours.signature == theirs.get_signature().format()


@given(corpora, st.sampled_from(["13a", "intl", "zh", "char", "none"]), st.booleans(), st.sampled_from([1, 4, 20]))
def test_bleu_statistics_are_sacrebleus(corpus, tokenize, lowercase, order):
    *systems, references = zip(*corpus, strict=True)
    options = {"tokenize": tokenize, "lowercase": lowercase, "max_ngram_order": order}
    assert_same_statistics(Bleu(**options), sacrebleu.BLEU(**options), systems, references)


@given(corpora, st.sampled_from([(6, 0), (6, 2), (0, 3), (25, 1)]), st.booleans(), st.booleans(), st.booleans())
def test_chrf_statistics_are_sacrebleus(corpus, orders, lowercase, whitespace, smoothing):
    *systems, references = zip(*corpus, strict=True)
    options = {"lowercase": lowercase, "whitespace": whitespace, "eps_smoothing": smoothing}
    options["char_order"], options["word_order"] = orders
    assert_same_statistics(Chrf(**options), sacrebleu.CHRF(**options), systems, references)


@given(corpora, st.sets(st.sampled_from(["normalized", "no_punct", "asian_support", "case_sensitive"])))
def test_ter_statistics_are_sacrebleus(corpus, switches):
    *systems, references = zip(*corpus, strict=True)
    options = dict.fromkeys(switches, True)
    assert_same_statistics(Ter(**options), sacrebleu.TER(**options), systems, references)


def test_statistics_survive_blocks_and_a_forgotten_vocabulary(monkeypatch):
    monkeypatch.setattr(base, "_BLOCK", 100)
    monkeypatch.setattr(vocabulary, "_MOST_NUMBERS", 30)
    hypotheses = [f"word{n % 7}, and {n} more of {n % 11}." for n in range(200)]
    references = [(f"word{n % 5} and {n} more of {n % 3}.",) for n in range(200)]
    assert_same_statistics(Bleu(), sacrebleu.BLEU(), [hypotheses], references)
    assert_same_statistics(Chrf(word_order=2), sacrebleu.CHRF(word_order=2), [hypotheses], references)


@pytest.mark.parametrize(("pair", "tokenize"), [("en-cs", "13a"), ("en-zh", "zh"), ("en-ja", "char")])
def test_statistics_are_sacrebleus_on_every_wmt22_system(shared_data, pair, tokenize):
    folder = shared_data / "wmt22-general" / pair
    systems = [lines(path) for path in sorted(folder.glob("hyp.*"))]
    references = list(zip(*map(lines, sorted(folder.glob("ref.*"))), strict=True))
    assert_same_statistics(Bleu(tokenize=tokenize), sacrebleu.BLEU(tokenize=tokenize), systems, references)
    assert_same_statistics(Chrf(), sacrebleu.CHRF(), systems, references)
    assert_same_statistics(Ter(), sacrebleu.TER(), systems, references)


@pytest.mark.parametrize(
    ("metric", "options", "expected"),
    [
        ("precision", {}, [50, 100, 100]),
        ("recall", {}, [300 / 7, 600 / 7, 100]),
        ("f1", {}, [600 / 13, 1200 / 13, 100]),
        ("bleu", {"smooth_method": "none"}, [0, 51.15, 0]),
        ("bleu", {}, [15.21, 51.15, 23.64]),
        ("nist", {}, [1.2699, 2.5397, 2.8074]),
        ("ter", {}, [400 / 7, 200 / 7, 200 / 7]),
        ("waft", {}, [300 / 7, 200 / 7, 300 / 7]),
        ("meteor", {}, [45.74, 85.35, 90.67]),
        ("chrf", {}, [60.70, 88.93, 74.10]),
        ("neva", {}, [14.81, 55.73, 37.50]),
        ("orthobleu", {}, [66, 90, 88.89]),
    ],
)
def test_the_worked_examples(metric, options, expected):
    scores = [mtqe.score(metric, [hypothesis], [reference], **options).score for hypothesis, reference in EXAMPLES]
    assert scores == pytest.approx(expected, abs=5e-5 if metric == "nist" else 5e-3)


@pytest.mark.parametrize(("names", "expected"), [("B", 9.0648), ("BC", 10.8444)])
def test_nist_is_mtevals_on_wmt22(shared_data, names, expected):
    folder = shared_data / "wmt22-general" / "en-cs"
    references = [lines(folder / f"ref.{name}.cs") for name in names]
    found = mtqe.score("nist", lines(folder / "hyp.Lan-Bridge.cs"), *references, case_sensitive=True)
    assert found.score == pytest.approx(expected, abs=5e-5)


def ngrams(text):
    words = text.split()
    return Counter(tuple(words[at : at + n]) for n in range(1, 6) for at in range(len(words) - n + 1))


sentences = st.lists(st.sampled_from("ab0c"), min_size=1, max_size=9).map(" ".join)


@given(st.lists(st.tuples(sentences, st.lists(sentences, min_size=1, max_size=3)), min_size=1, max_size=4))
def test_nist_of_each_segment_follows_the_definition(corpus):
    everywhere = sum((ngrams(text) for _, references in corpus for text in references), Counter())
    everywhere[()] = sum(count for ngram, count in everywhere.items() if len(ngram) == 1)
    expected = []
    for hypothesis, references in corpus:
        richest, length, total = Counter(), len(hypothesis.split()), 0
        for text in references:
            richest |= ngrams(text)
        for ngram, count in (ngrams(hypothesis) & richest).items():
            context = () if ngram[:-1] == ("0",) else ngram[:-1]
            total += count * math.log2(everywhere[context] / everywhere[ngram]) / (length - len(ngram) + 1)
        share = min(1, length * len(references) / sum(len(text.split()) for text in references))
        expected.append(total * 0.5 ** (math.log(share) / math.log(1.5)) ** 2)
    segments = [Segment("", hypothesis, references=tuple(references)) for hypothesis, references in corpus]
    assert ENGINE.measure_each("nist", segments) == pytest.approx(expected)


class NoWordNet:
    def synsets(self, word):
        return []


distinct_stems = st.lists(
    st.sampled_from(
        ["cat cats", "Run running runs", "the", "a", "connect connected connection", "blue", "of", "house"]
    ),
    unique=True,
    min_size=1,
).flatmap(lambda families: st.tuples(*(st.sampled_from(family.split()) for family in families)))


@given(distinct_stems, st.lists(distinct_stems, min_size=1, max_size=2))
def test_meteor_is_nltks_where_a_word_has_one_possible_partner(hypothesis, references):
    from nltk.translate.meteor_score import meteor_score

    found = mtqe.score("meteor", [" ".join(hypothesis)], *([" ".join(words)] for words in references))
    assert found.score == pytest.approx(100 * meteor_score(references, hypothesis, wordnet=NoWordNet()))


def test_meteor_links_repeated_words_into_the_fewest_chunks():
    found = mtqe.score("meteor", ["the dog saw the cat"], ["the cat saw the dog"]).score
    assert found == pytest.approx(100 * (1 - 0.5 * (3 / 5) ** 3))


@pytest.mark.parametrize(("language", "word", "other"), [("cs", "kotníku", "kotník"), ("hu-HU", "házakban", "ház")])
def test_meteor_stems_by_language(language, word, other):
    assert mtqe.score("meteor", [word], [other], language=language).score == 50
    assert mtqe.score("meteor", [word], [other]).score == 0


@pytest.mark.parametrize("content", ["auto, vůz\n", '\ufeff# cars\r\n\r\n"Auto";"vůz";\r\n', "auto\tvůz", "auto vůz"])
def test_meteor_takes_a_users_synonyms(write, content):
    found = mtqe.score("meteor", ["auta"], ["vůz"], language="cs", synonyms=write("synonyms.txt", content))
    assert found.score == 50


def test_meteor_takes_wordnets_synonyms():
    if not Path("/usr/share/wordnet").is_dir():
        skip_outside_ci("WordNet is not installed")
    pairs = [("cars", "automobile"), ("bought", "purchased"), ("safety", "security")]
    segments = [Segment("", word, references=(other,)) for word, other in pairs]
    assert ENGINE.measure_each("meteor", segments, synonyms="wordnet") == [50, 50, 0]


@pytest.mark.parametrize("metric", ["precision", "recall", "f1", "waft", "orthobleu", "neva", "chrf++", "bleu"])
def test_the_best_reference_counts_even_in_a_short_segment(metric):
    assert ENGINE.measure_each(metric, [Segment("", "OK", references=("not at all", "OK"))]) == [pytest.approx(100)]


@pytest.mark.parametrize("metric", [found.component.name for found in ENGINE.registry.all("metric")])
def test_empty_texts_have_finite_scores(metric):
    segments = [Segment("", target, references=(reference,)) for target in ("", "a") for reference in ("", "a")]
    for some in (segments, segments[:1]):
        assert all(map(math.isfinite, [ENGINE.measure(metric, some).score, *ENGINE.measure_each(metric, some)]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a", "b", "c"], ["a", "b"]), "3 hypotheses but 2 references"),
        ((["a", "b", "c"], [["a"], ["b"], ["c"]]), "3 lists of 1"),
        ((["a", "b", "c"], ["a"], ["b"], ["c"]), "3 sets of 1"),
        (([], []), "no segments"),
    ],
)
def test_unequal_or_transposed_input_is_refused(arguments, message):
    with pytest.raises(MtqeError, match=message):
        mtqe.score("bleu", *arguments)


def test_an_unknown_option_is_named():
    with pytest.raises(MtqeError, match="did you mean 'tokenize'"):
        mtqe.score("bleu", ["a"], ["a"], tokenise="zh")
