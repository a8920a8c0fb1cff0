"""The baseline, `--changed` and `--staged`, and the hooks that use them."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from conftest import ROOT
from samples import po

from mtqe_plugin import Registry

GOOD = "Open the door", "Otevřete dveře"
OLD = "Hello %(name)s", "Ahoj %(jmeno)s"
NEW = "Bye %(name)s", "Sbohem"
COPIED = "Save all the files", "Save all the files"
BASELINE = Path(".mtqe-baseline.jsonl")


@pytest.fixture
def flagged(mtqe):
    def targets(*arguments):
        outcome = mtqe("check", "--predictor", "none", "--format", "json", *arguments)
        assert outcome.json["summary"]["problems"] == []
        return [finding["target"] for finding in outcome.json["findings"]]

    return targets


def commit(git):
    git("add", ".")
    git("commit", "-m", "Translate")


def test_a_baseline_hides_old_findings_wherever_they_move_until_their_text_changes(
    write, git, mtqe, flagged, monkeypatch
):
    write("locale/cs.po", po(OLD, COPIED))
    monkeypatch.chdir("locale")
    assert mtqe("baseline", "--predictor", "none").out == "Accepted 2 findings in ../.mtqe-baseline.jsonl; commit it.\n"
    monkeypatch.chdir("..")
    assert "Ahoj" not in BASELINE.read_text()
    write("locale/cs.po", po(NEW, COPIED, OLD).replace("\n", "\r\n"))
    write("locale/sk.po", po(OLD))
    assert flagged() == [NEW[1], OLD[1]]
    write("locale/cs.po", po(COPIED, (OLD[0], "Nazdar %(jmeno)s")))
    assert flagged("locale/cs.po") == ["Nazdar %(jmeno)s"]


@pytest.mark.usefixtures("probe")
def test_a_new_baseline_drops_only_what_is_gone_from_the_files_that_it_read(write, mtqe):
    doubtful = "Close the window", "Zavřete to zle okno"
    write("cs.po", po(OLD, doubtful))
    write("sk.po", po(OLD))
    mtqe("baseline", "--predictor", "probe")
    write("cs.po", po(doubtful))
    mtqe("baseline", "cs.po", "--predictor", "none")
    assert len(BASELINE.read_text().splitlines()) == 1 + 2
    assert "no findings. The baseline hides 2 findings." in mtqe("check", "--predictor", "probe").out


def test_a_baseline_of_version_1_opens_as_people_save_it(write, flagged):
    write("cs.po", po(OLD, NEW))
    record = '{"path": "cs.po", "segment": "a123a8375121a9152cc4", "codes": ["placeholder-changed"]}'
    write(BASELINE, f'\ufeff{{"mtqe-baseline": 1}}\r\n\r\n{record}\r\n{record}')
    assert flagged() == [NEW[1]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [('{"mtqe-baseline": 2}', "upgrade mtqe"), ("<<<<<<< HEAD", "merge conflict"), ("[1", "no record")],
)
def test_a_baseline_that_cannot_be_read_is_named_and_left_alone(write, mtqe, line, cause):
    write("cs.po", po(OLD))
    write(BASELINE, f"\n{line}\n")
    outcome = mtqe("baseline", "--predictor", "none")
    assert (outcome.status, BASELINE.read_text()) == (2, f"\n{line}\n")
    assert re.fullmatch(rf".*baseline\.jsonl:2: error: .*{cause}.*\n", outcome.err)


def test_changed_takes_only_the_segments_that_differ(write, git, mtqe, flagged, monkeypatch):
    write("cs.po", po(OLD, GOOD))
    assert flagged("--changed") == [OLD[1]]
    commit(git)
    write("cs.po", po(NEW, GOOD, OLD))
    write("sk.po", po(COPIED))
    assert flagged("--changed") == [NEW[1], COPIED[1]]
    assert flagged("--changed", "cs.po") == [NEW[1]]
    commit(git)
    assert flagged("--changed") == []
    assert flagged("--changed", "HEAD^", "cs.po") == [NEW[1]]
    assert "git knows no revision 'mian'" in mtqe("check", "--changed", "mian").err
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "HEAD^")
    assert flagged("--changed", "cs.po") == [NEW[1]]


def test_a_changed_source_file_changes_its_translations(write, git, flagged):
    write("locales/en.json", '{"hello": "Hello {{name}}", "bye": "Bye {{name}}"}')
    write("locales/cs.json", '{"hello": "Ahoj {{name}}", "bye": "Sbohem"}')
    commit(git)
    write("locales/en.json", '{"hello": "Hello {{user}}", "bye": "Bye {{name}}"}')
    assert flagged("--changed") == ["Ahoj {{name}}"]


def test_the_plain_hook_judges_what_is_staged(write, git, monkeypatch):
    write("cs.po", po(OLD))
    commit(git)
    shutil.copy(ROOT / "hooks/pre-commit", ".git/hooks")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")

    def try_commit(staged, unstaged):
        git("add", write("cs.po", po(OLD, staged)), write("notes.json", "{"))
        write("cs.po", po(OLD, unstaged))
        return git("commit", "-m", "Translate", check=False)

    refused = try_commit(NEW, GOOD)
    assert (refused.returncode, re.findall(r"cs\.po:\d+", refused.stderr)) == (1, ["cs.po:8"])
    assert try_commit(GOOD, NEW).returncode == 0
    assert git("commit", "--all", "-m", "Translate", check=False).returncode == 1


def test_the_hooks_are_given_every_format():
    suffixes = [suffix for found in Registry().all("format") for suffix in found.component.suffixes]
    for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text()):
        assert [suffix for suffix in suffixes if not re.search(hook["files"], f"cs{suffix}")] == []


@pytest.mark.usefixtures("model")
def test_real_pre_commit_passes_a_good_commit_and_stops_a_broken_one(write, git):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    doubtful = "Enter your password to unlock the album.", "Zadejte své koleno pro odemknutí lednice."
    git("add", write("cs.po", po(GOOD, doubtful)), write("package.json", '{"name": "app"}'))

    def try_repo():
        command = [sys.executable, "-m", "pre_commit", "try-repo", ROOT]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    good = try_repo()
    assert (good.returncode, good.stdout.count("Passed"), good.stdout.count("[low-confidence]")) == (0, 2, 1), (
        good.stdout
    )
    git("add", write("cs.po", po(GOOD, OLD)))
    broken = try_repo()
    assert (broken.returncode, broken.stdout.count("cs.po:8:14: error")) == (1, 2), broken.stdout


def test_a_baseline_of_one_language_keeps_the_others(write, mtqe, flagged):
    write("texts.csv", "key,en,de,fr\na,Hello {name},Hallo {x},Salut {y}\n")
    mtqe("baseline", "--predictor", "none")
    mtqe("baseline", "--predictor", "none", "--target-lang", "de")
    assert flagged() == []


def test_an_accepted_segment_hides_no_later_fault_of_the_file(write, mtqe, flagged):
    write("cs.po", po(OLD))
    mtqe("baseline", "--predictor", "none")
    BASELINE.write_text(BASELINE.read_text().replace("placeholder-changed", "all"))
    assert flagged() == []
    write("cs.po", po(OLD, OLD))
    assert flagged() == [OLD[1]]


@pytest.mark.parametrize(
    ("name", "text"), [("locales/en.json", '{"a": '), ("res/values/strings.xml", "<resources><string>&</resources>")]
)
def test_a_staged_source_must_parse(write, git, mtqe, name, text):
    git("add", write(name, text))
    assert mtqe("check", "--staged", "--predictor", "none").status == 2


def test_a_staged_folder_holds_what_the_index_does(write, git, flagged):
    git("add", staged := write("locale/cs.po", po(OLD)))
    staged.unlink()
    write("locale/sk.po", po(NEW))
    assert flagged("--staged", "locale") == [OLD[1]]
