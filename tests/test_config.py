import pytest
from samples import Spy, po, problem

import mtqe_plugin
from mtqe_plugin import Engine, Options, Registry

COPY, LOST = ("Save the file", "Save the file"), ("Hello %s", "Ahoj")


def severities(*paths):
    report = mtqe_plugin.check(*paths, predictor="none")
    assert not report.problems
    return [(placed.path.as_posix(), str(placed.finding.severity)) for placed in report.findings()]


def test_the_nearest_config_above_each_file_applies(write):
    write(".mtqe.yaml", "severity: {untranslated: error}")
    write("b/.mtqe.yaml", "\ufeffversion: 1\r\nseverity:\r\n  untranslated: Info\r\n")
    for name in ("a/deep/cs.po", "b/cs.po"):
        write(name, po(COPY))
    assert severities(".") == [("a/deep/cs.po", "error"), ("b/cs.po", "info")]


def test_overrides_apply_by_path_and_language_and_later_ones_win(write):
    write(
        ".mtqe.yaml",
        """
        exclude: [vendor, "*.old.po"]
        severity: {placeholder-missing: warning}
        overrides:
          - paths: docs/**/*.po
            severity: {placeholder: info}
          - languages: [pt]
            severity: {placeholder: off}
        """,
    )
    for name in ("app/cs.po", "app/docs/cs.po", "app/vendor/cs.po", "docs/cs.po", "docs/cs.old.po"):
        write(name, po(LOST))
    write("docs/pt.po", po(LOST, language="pt_BR"))
    assert severities(".") == [("app/cs.po", "warning"), ("app/docs/cs.po", "warning"), ("docs/cs.po", "info")]


def test_the_threshold_comes_from_the_host_the_config_or_the_predictor(write):
    def flagged(**options):
        engine = Engine(Options(**options), Registry([Spy()]))
        return [verdict.flagged for verdict in engine.check([path]).verdicts]

    path = write("cs.po", po(("a", "x" * 9), ("b", "x" * 10), ("c", "x" * 20)))
    assert flagged(predictor="spy") == [True, False, False]
    write(".mtqe.yaml", "predictor: spy\nthreshold: 15")
    assert flagged() == [True, True, False]
    assert flagged(threshold=0) == [False, False, False]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("# ours\ntreshold: 5", "2:1: unknown key 'treshold'; did you mean 'threshold'?"),
        ("fail_on: never", "1:1: unknown key 'fail_on'; did you mean 'fail-on'?"),
        ("severity:\n  untranslatd: off", "2:3: unknown code 'untranslatd'; did you mean 'untranslated'?"),
        ("severity: {empty: warn}", "1:19: 'warn' is not allowed here; did you mean 'warning'?"),
        ("overrides:\n- path: a", "2:3: unknown key 'path'; did you mean 'paths'?"),
        ("overrides:\n- threshold: 5", "2:3: an override needs 'paths' or 'languages'"),
        ("threshold: 150", "1:12: expected a number from 0 to 100, not '150'"),
        ("threshold: 5\nthreshold: 6", "2:1: 'threshold' is set twice; keep one"),
        ("predictor: nueral", "1:12: 'nueral' is neither a predictor nor a model folder; did you mean 'neural'?"),
        ("target-lang: chech", "1:14: 'chech' is not a language"),
        ("version: 2\nnew-key: 1", "1:10: this mtqe reads config version 1"),
        ("target-lang: cz", "1:14: 'cz' is not a language; did you mean 'cs'?"),
        ("threshold: 0.6", "1:12: scores run from 0 to 100"),
        ("exclude: ['!cs.po']", "1:11: a pattern cannot be negated"),
        ("- a", "1:1: expected lines of the form"),
        ("a: [", "1:5: is not valid YAML"),
    ],
)
def test_a_wrong_config_gets_its_place_and_a_suggestion(write, config, message):
    write(".mtqe.yaml", config)
    assert f".mtqe.yaml:{message}" in problem(write("cs.po", po(COPY)))


def test_an_excluded_folder_stays_excluded_although_it_has_a_config(write):
    write(".mtqe.yaml", "exclude: vendor")
    write("vendor/.mtqe.yaml", "")
    write("vendor/cs.po", "broken")
    assert severities(".") == []


def test_a_misnamed_config_is_not_ignored(write):
    write(".mtqe.yml", "")
    assert "rename this file to .mtqe.yaml" in problem(write("cs.po", po(COPY)))


def test_an_empty_config_changes_nothing(write):
    write(".mtqe.yaml", "# nothing yet\n")
    assert severities(write("cs.po", po(COPY))) == [("cs.po", "warning")]
