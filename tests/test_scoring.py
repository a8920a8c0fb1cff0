import pytest
from samples import Spy

from mtqe_plugin import Engine, Estimate, Options, Registry, Segment, WordRisk
from mtqe_plugin.engine.policy import doubt


def judge(spy, *targets, source="Save the file", use_cache=True):
    engine = Engine(Options("en", "cs", "spy", use_cache=use_cache), Registry([spy]))
    return engine.judge([Segment(source, target, references=("secret",)) for target in targets])


def shown(*targets, signature="1", **options):
    spy = Spy()
    spy.signature = signature
    assert [verdict.score for verdict in judge(spy, *targets, **options)] == [len(target) for target in targets]
    return [segment.target for segment in spy.seen]


def test_a_second_run_scores_only_what_changed():
    assert shown("a", "bb", "a") == ["a", "bb"]
    assert shown("a", "bb", "ccc") == ["ccc"]
    assert shown("a", source="Another source") == ["a"]
    assert shown("a", signature="2") == ["a"]
    assert shown("a", use_cache=False) == ["a"]


def test_a_cached_verdict_equals_the_fresh_one_and_holds_no_text(cache):
    assert judge(Spy(), "Tajný soubor") == judge(Spy(), "Tajný soubor")
    assert not any(b"soubor" in path.read_bytes() for path in cache.iterdir())


def test_a_damaged_cache_starts_afresh(cache, caplog):
    shown("a")
    (database,) = cache.iterdir()
    database.write_bytes(b"rubbish" * 1000)
    assert shown("a") == ["a"]
    assert shown("a") == []
    assert "damaged" in caplog.text


def test_an_unusable_cache_costs_one_warning(cache, caplog):
    cache.rmdir()
    cache.touch()
    assert shown("a") == ["a"]
    assert len(caplog.records) == 1


def test_a_predictor_never_sees_references():
    spy = Spy()
    judge(spy, "a")
    assert spy.seen[0].references == ()


@pytest.mark.parametrize(("target", "code"), [("", "empty"), (" ", "empty"), ("Save the file!", "untranslated")])
def test_an_empty_or_copied_translation_scores_nothing_and_is_reported_once(target, code):
    (verdict,) = judge(Spy(), target)
    assert (verdict.score, [finding.code for finding in verdict.findings]) == (0, [code])


def test_a_copy_that_may_be_right_gets_no_score_and_no_finding():
    (verdict,) = judge(Spy(), "Status", source="Status")
    assert (verdict.score, verdict.flagged) == (None, False)
    assert "same as the source" in verdict.estimate.reasons[0]


@pytest.mark.parametrize(
    ("risks", "marked"),
    [
        ([0.1, 0.75, 0.8, 0.1, 0.1, 0.6, 0.1, 0.9], ["b c", "h"]),
        ([0.9, 0.1, 0.75, 0.1, 0.85, 0.1, 0.8, 0.1], ["a", "e", "g"]),
        ([0.9] * 8, []),
        ([0.1] * 8, []),
    ],
)
def test_a_few_phrases_are_marked_or_else_the_whole_translation(risks, marked):
    target = "a b c d e f g h"
    words = tuple(WordRisk(2 * index, 2 * index + 1, risk) for index, risk in enumerate(risks))
    (finding,) = doubt(Segment("", target), Estimate(20, words), 50, 0.5)
    assert [span.of(target) for span in finding.spans] == marked
    assert all(f'"{phrase}"' in finding.message for phrase in marked)


def test_the_cache_forgets_its_oldest_results(monkeypatch):
    monkeypatch.setattr("mtqe_plugin.engine.cache._MOST_ROWS", 2)
    shown("a", "bb", "ccc")
    assert shown("a", "bb", "ccc") == ["a"]


@pytest.mark.parametrize(
    ("config", "options", "threshold"),
    [
        ("", {}, 50),
        ("sensitivity: LOW", {}, 40),
        ("sensitivity: low", {"sensitivity": "high"}, 75),
        ("threshold: 20", {"sensitivity": "high"}, 75),
        ("threshold: 20\nsensitivity: high", {}, 20),
        ("threshold: 20\noverrides: [{languages: cs, sensitivity: low}]", {}, 40),
    ],
)
def test_sensitivity_moves_the_predictors_threshold(write, config, options, threshold):
    write(".mtqe.yaml", config)
    spy = Spy()
    spy.threshold = 50
    engine = Engine(Options("en", "cs", "spy", **options), Registry([spy]))
    verdicts = engine.judge([Segment("Save", "u" * length) for length in (threshold - 1, threshold)])
    assert ["low-confidence" in [finding.code for finding in v.findings] for v in verdicts] == [True, False]


def test_a_borrowed_term_has_no_score_because_it_has_no_finding():
    (verdict,) = judge(Spy(), "Landing page", source="Landing page")
    assert (verdict.score, verdict.flagged) == (None, False)
