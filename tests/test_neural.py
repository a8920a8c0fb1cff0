"""The shipped model, as users meet it."""

import socket
import unicodedata

import pytest
from conftest import ROOT
from samples import po

import mtqe_plugin
from mtqe_plugin.predictors.neural.adapter import SHIPPED_MODEL, WEIGHTS_NAME

pytestmark = pytest.mark.usefixtures("model")

GOOD = [
    ("The library will be closed on Monday because of repairs.", "Knihovna bude v pondělí kvůli opravám zavřená."),
    ("Heavy rain flooded several streets in the town centre.", "Silný déšť zaplavil několik ulic v centru města."),
    ("The children planted twenty apple trees behind the school.", "Děti za školou zasadily dvacet jabloní."),
    ("Tickets can be bought online or at the station.", "Jízdenky lze koupit přes internet nebo na nádraží."),
    ("Your changes have been saved.", "Vaše změny byly uloženy."),
    ("My sister works as a doctor in a small hospital.", "Moje sestra pracuje jako lékařka v malé nemocnici."),
]


def estimate(*pairs):
    sources, targets = zip(*pairs, strict=True)
    return mtqe_plugin.estimate(sources, targets, source_lang="en", target_lang="cs", use_cache=False)


def scores(*pairs):
    return [verdict.score for verdict in estimate(*pairs)]


def test_the_adapter_is_small():
    assert (SHIPPED_MODEL / WEIGHTS_NAME).stat().st_size <= 15_000_000


def test_good_translations_pass_and_swapped_ones_are_flagged():
    swapped = [(source, GOOD[index - 1][1]) for index, (source, _) in enumerate(GOOD)]
    assert [verdict.flagged for verdict in estimate(*GOOD, *swapped)] == [False] * 6 + [True] * 6


@pytest.mark.parametrize(
    ("index", "target", "suspicion"),
    [
        (4, "Vaše změny nebyly uloženy.", "opposite"),
        (3, "Jízdenky nelze koupit přes internet nebo na nádraží.", "opposite"),
        (4, "Vaše změny byly uloženy a zítra je zkontroluje správce systému.", "add something"),
    ],
)
def test_a_finding_says_what_is_wrong(index, target, suspicion):
    (verdict,) = estimate((GOOD[index][0], target))
    assert suspicion in verdict.findings[0].message


def test_a_negation_in_other_words_is_no_fault():
    pairs = [
        ("The password is not valid.", "Heslo je neplatné."),
        ("No files were found.", "Nebyly nalezeny žádné soubory."),
    ]
    assert not any(verdict.flagged for verdict in estimate(*pairs))


def test_the_wrong_word_has_the_highest_risk():
    target = "Moje sestra pracuje jako lékařka v malé lednici."
    words = estimate((GOOD[5][0], target))[0].estimate.words
    assert [target[start:end] for start, end, _ in words] == [*target[:-1].split(), "."]
    start, end, _ = max(words, key=lambda word: word.risk)
    assert target[start:end] == "lednici"


def test_a_score_does_not_depend_on_its_batch():
    # Digits keep the lengths equal, so that these share batches.
    pairs = [(f"{source} {n}", f"{target} {n}") for n in range(8) for source, target in GOOD]
    assert estimate(*pairs) == [estimate(pair)[0] for pair in pairs]


def test_every_front_end_gives_the_same_scores_and_flags(mtqe, write):
    pairs = [*GOOD, (GOOD[0][0], GOOD[1][1]), ("Hello, %s", "Ahoj")]
    expected = [(verdict.score, verdict.flagged) for verdict in estimate(*pairs)]
    source, target = (write(name, "\n".join(pair[i] for pair in pairs)) for i, name in enumerate(("s.en", "t.cs")))
    for given in (("--source", source, "--target", target), (write("cs.po", po(*pairs)),)):
        records = mtqe("estimate", *given, "--format", "jsonl").records
        assert [(record["score"], record["flagged"]) for record in records] == expected
    findings = mtqe("check", "cs.po", "--format", "json").json["findings"]
    assert {(finding["line"], finding["score"]) for finding in findings} == {(23, expected[6][0]), (26, expected[7][0])}

    labels = write("labels", "\n".join(str(score - 2) for score, _ in expected))
    figures = mtqe("evaluate", "cs.po", "--labels", labels, "--format", "json").json
    assert [figures[name] for name in ("mae", "rmse", "pearson", "spearman")] == pytest.approx([2, 2, 1, 1])


def test_tags_placeholders_and_decomposed_accents_do_not_move_a_score():
    source, target = "{} deleted the {}old{} file.", "{} smazal {}starý{} soubor."
    dressings = [("%s", "", ""), ("%(user_name)s", "<b>", "</b>"), ("{{ who }}", '<a href="/x?y=1">', "</a>")]
    pairs = [(source.format(*dressing), target.format(*dressing)) for dressing in dressings]
    first, *others = scores(*pairs, (pairs[0][0], unicodedata.normalize("NFD", pairs[0][1])))
    assert first > 70
    assert others == [first] * 3


def test_a_long_segment_is_scored_to_its_end():
    sources, targets = (list(side) * 12 for side in zip(*GOOD, strict=True))
    spoilt = [*targets[:-6], *["Kočka spí celý den na teplé peci a nic ji nezajímá."] * 6]
    whole, broken = estimate((" ".join(sources), " ".join(targets)), (" ".join(sources), " ".join(spoilt)))
    assert not whole.flagged
    assert broken.score < whole.score - 15
    assert sum(word.risk > 0.5 for word in broken.estimate.words[-40:]) > 20


def test_each_plural_branch_is_scored():
    source = "{n, plural, one {One photo was deleted.} other {# photos were deleted.}}"
    target = "{n, plural, one {Byla smazána jedna fotka.} few {%s} other {Bylo smazáno # fotek.}}"
    verdicts = estimate((source, target % "Byly smazány # fotky."), (source, target % "Zítra bude pršet."))
    assert [verdict.flagged for verdict in verdicts] == [False, True]


def test_a_ready_model_never_touches_the_network(monkeypatch):
    monkeypatch.delenv("HF_HUB_OFFLINE")
    monkeypatch.setattr(socket, "socket", None)
    assert scores(GOOD[0])[0] > 70


def test_the_examples_show_their_planted_faults():
    report = mtqe_plugin.check(ROOT / "examples/cs.po", ROOT / "examples/hu.xlf")
    found = [(placed.path.name, placed.range()[0].line, placed.finding.code) for placed in report.findings()]
    assert found == [
        ("cs.po", 27, "placeholder-changed"),
        *(("cs.po", line, "low-confidence") for line in (30, 33)),
        ("cs.po", 43, "omission"),
        ("cs.po", 46, "untranslated"),
        ("hu.xlf", 20, "placeholder-missing"),
        ("hu.xlf", 26, "low-confidence"),
    ]


@pytest.mark.parametrize("kept", [0, 1])
def test_an_omission_points_at_the_lost_sentence_from_the_cache_too(kept):
    source, lost = f"{GOOD[0][0]} {GOOD[2][0]}", (GOOD[2], GOOD[0])[kept][0]
    for _ in range(2):
        (verdict,) = mtqe_plugin.estimate(source, (GOOD[0], GOOD[2])[kept][1], source_lang="en", target_lang="cs")
        (finding,) = verdict.findings
        marked = finding.source_spans[0].of(source)
        assert finding.code == "omission"
        assert marked in lost
        assert len(marked) > len(lost) / 2
