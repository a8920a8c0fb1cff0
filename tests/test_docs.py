"""The manual's examples run."""

import re
import shlex
import shutil
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest
from conftest import ROOT
from samples import po

import mtqe_plugin
from mtqe_plugin import Engine, Options, Registry, Segment
from mtqe_plugin.judge.web import JudgeServer


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert found
    return found


@pytest.mark.usefixtures("model")
def test_the_api_examples(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    for block in blocks("docs/api.md", "python"):
        exec(block, {})
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[1] for line in lines[:2]] == ["False", "True"]
    assert "placeholder-missing" in lines[-1]


@pytest.mark.usefixtures("model")
def test_the_commands_on_the_example_files(write, mtqe):
    shutil.copytree(ROOT / "examples", "examples")
    pages = [
        "README.md",
        *(f"docs/{name}.md" for name in ("commands", "corpora", "research", "files", "metrics", "own-predictor")),
    ]
    lines = "".join(block for page in pages for block in blocks(page, "sh")).splitlines()
    for line in (line for line in lines if line.startswith("mtqe ") and "examples/" in line):
        outcome = mtqe(*shlex.split(line.partition(" > ")[0], comments=True)[1:])
        assert (outcome.status, bool(outcome.out)) == (0, True), line


@pytest.mark.usefixtures("model")
def test_the_tutorial(mtqe, write, monkeypatch):
    sample = Path(shutil.copytree(ROOT / "examples", "examples")) / "hungarian"
    ntrex = ROOT.parent / "shared/data/ntrex"
    corpus = {"en": ntrex / "newstest2019-src.eng.txt", "hu": ntrex / "newstest2019-ref.hun.txt"}
    for language, path in (corpus if ntrex.is_dir() else {"en": "examples/news.en", "hu": "examples/news.hu"}).items():
        shutil.copy(path, f"corpus.{language}")
    sources, ratings = (
        (sample / name).read_text(encoding="utf-8").splitlines() for name in ("source.en", "ratings.txt")
    )

    def rate_with_the_sample_ratings(server):
        for screen in range(len(sources)):
            rating = float(ratings[sources.index(server.screens.show("first", screen)["source"])])
            for rater, place in product(("first", "second"), (0, 1)):
                server.screens.answer(rater, screen, place, int(rating + place / 2), 1.0)

    monkeypatch.setattr(JudgeServer, "serve_forever", rate_with_the_sample_ratings)
    *steps, use = (shlex.split(line)[1:] for line in "".join(blocks("docs/tutorial.md", "sh")).splitlines())
    outcomes = [mtqe(*step, *["--port", "0"] * (step[0] == "judge")) for step in steps]
    assert [outcome.status for outcome in outcomes] == [0] * 7, [outcome.err for outcome in outcomes]
    assert sorted(Path("rated/labels.txt").read_text().split()) == sorted(ratings)
    assert all(Path(name).is_file() for name in ("correlations.png", "selection.png", "edits-hu/model.json"))

    write(".mtqe.yaml", blocks("docs/tutorial.md", "yaml")[0])
    scored = [record for record in mtqe(*use, "--format", "jsonl").records if record["score"]]
    assert {record["signature"].partition("|")[0] for record in scored} == {"quest"}


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("[a-z]*/README.md"), *ROOT.glob("docs/**/*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
        for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / (name or page.name)
            assert target.exists(), (page, name)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
                assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings], (page, anchor)


def test_the_config_example(write):
    write(".mtqe.yaml", blocks("docs/configuration.md", "yaml")[0])
    report = mtqe_plugin.check(write("ja.po", po(("Save the file", "Save the file"), language="ja")))
    assert (report.exit_status, report.summary.hints) == (0, 1)


def test_the_plugin_example():
    module = {}
    exec(blocks("docs/plugins.md", "python")[0], module)
    engine = Engine(Options(predictor="none"), Registry([SimpleNamespace(mtqe_checks=module["mtqe_checks"])]))
    assert engine.judge([Segment("Stop", "STÁT")])[0].findings[0].code == "shouting"
