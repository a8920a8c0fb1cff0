"""The manual's examples run."""

import re
import shlex
from types import SimpleNamespace

import pytest
from conftest import ROOT
from samples import po

import mtqe_plugin
from mtqe_plugin import Engine, Options, Registry, Segment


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
def test_the_commands_on_the_example_files(monkeypatch, mtqe):
    monkeypatch.chdir(ROOT)
    lines = "".join(blocks("README.md", "sh") + blocks("docs/commands.md", "sh")).splitlines()
    for line in (line for line in lines if line.startswith("mtqe ") and "examples/" in line):
        outcome = mtqe(*shlex.split(line.partition(" > ")[0], comments=True)[1:])
        assert (outcome.status, bool(outcome.out)) == (0, True), line


def test_the_config_example(write):
    write(".mtqe.yaml", blocks("docs/configuration.md", "yaml")[0])
    report = mtqe_plugin.check(write("ja.po", po(("Save the file", "Save the file"), language="ja")))
    assert (report.exit_status, report.summary.hints) == (0, 1)


def test_the_plugin_example():
    module = {}
    exec(blocks("docs/plugins.md", "python")[0], module)
    engine = Engine(Options(predictor="none"), Registry([SimpleNamespace(mtqe_checks=module["mtqe_checks"])]))
    assert engine.judge([Segment("Stop", "STÁT")])[0].findings[0].code == "shouting"
