import io
import json
import sys
from types import SimpleNamespace

import pytest
from samples import Spy, po

from mtqe_plugin import (
    Component,
    Document,
    Engine,
    Entry,
    Estimate,
    Finding,
    MappedText,
    MtqeError,
    Options,
    Registry,
    Segment,
    Severity,
    Span,
    hookimpl,
)


def plugin(hook, *components):
    return SimpleNamespace(__name__="third-party", **{hook: hookimpl(lambda: components)})


def crash(*_):
    raise RuntimeError("boom")


def check_with(write, *plugins, predictor="none"):
    path = write("cs.po", po(("Hello %s", "Ahoj"), ("Bye", "Sbohem")))
    report = Engine(Options(predictor=predictor), Registry(plugins)).check([path])
    return [placed.finding.code for placed in report.findings()], [str(problem) for problem in report.problems]


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (
            SimpleNamespace(__name__="third-party", mtqe_checks=hookimpl(lambda: crash())),
            "the plugin third-party failed: RuntimeError: boom",
        ),
        (SimpleNamespace(mtqe_checks=list), "mark its hooks with @hookimpl"),
        (plugin("mtqe_checks", Component("odd", "", lambda: SimpleNamespace(check=sys.exit))), "SystemExit"),
        (plugin("mtqe_chekcs"), "unknown hook 'mtqe_chekcs'"),
        (plugin("mtqe_checks", "text"), "is no Component"),
        (plugin("mtqe_checks", Component("odd", "", "no_such_module:Check")), "the check 'odd' of third-party failed"),
        (plugin("mtqe_checks", Component("odd", "", lambda: SimpleNamespace(check=crash))), "'odd' of third-party"),
    ],
)
def test_a_broken_plugin_is_named_once_and_the_rest_goes_on(write, broken, message):
    codes, (only,) = check_with(write, broken)
    assert codes == ["placeholder-missing"]
    assert message in only


@pytest.mark.parametrize(
    ("predict", "cause"),
    [
        (crash, "boom"),
        (lambda segments: [], "0 estimates for 2 segments"),
        (lambda segments: [Estimate(float("nan"))] * 2, "not from 0 to 100"),
        (lambda segments: [Estimate(5, ((0, 99, 0.5),))] * 2, "outside the translation"),
    ],
)
def test_a_predictor_that_breaks_its_contract_is_named_and_the_rules_still_run(write, predict, cause):
    spy = Spy()
    spy.predict = predict
    codes, (only,) = check_with(write, spy, predictor="spy")
    assert codes == ["placeholder-missing"]
    assert only.startswith("the predictor 'spy' of Spy failed")
    assert cause in only


def test_two_components_of_one_name_are_an_error_that_names_both_plugins():
    with pytest.raises(MtqeError, match="mtqe-plugin and third-party both provide the check 'empty'"):
        Registry([plugin("mtqe_checks", Component("empty", "", object))])


def test_a_format_a_check_and_a_reporter_from_outside_work_together(write):
    def parse(file, source_file):
        entries = []
        for offset, line in file.lines():
            source, target = line.split("=")
            maps = MappedText(offset), MappedText(offset)
            maps[0].append(source, offset)
            maps[1].append(target, offset + len(source) + 1)
            entries.append(Entry(Segment(source, target), *maps))
        return Document(file, entries)

    def check(segment):
        if (index := segment.target.find("!")) >= 0:
            yield Finding("shout", Severity.INFO, "Calm down.", (Span(index, index + 1),))

    def report_places(report, stream):
        json.dump([placed.range() for placed in report.findings()], stream)

    reader = SimpleNamespace(encoding=lambda data: "utf-8", parse=parse)
    registry = Registry(
        [
            plugin("mtqe_formats", Component("pairs", "", lambda: reader, suffixes=(".pairs",))),
            plugin("mtqe_checks", Component("shout", "", lambda: SimpleNamespace(check=check))),
            plugin("mtqe_reporters", Component("places", "", lambda: SimpleNamespace(write=report_places))),
        ]
    )
    folder = write("app/cs.pairs", "yes=ano\nno=ne!\n").parent
    stream = io.StringIO()
    registry.get("reporter", "places").create().write(
        Engine(Options(predictor="none"), registry).check([folder]), stream
    )
    assert json.loads(stream.getvalue()) == [[[2, 6], [2, 7]]]


def test_a_model_folder_names_its_predictor(write):
    write("ours/model.json", '{"format": 1, "predictor": "spy"}')
    assert check_with(write, Spy(), predictor="ours") == (["placeholder-missing", *["low-confidence"] * 2], [])
    write("ours/model.json", '{"format": 2, "predictor": "spy"}')
    assert "has format 2" in check_with(write, Spy(), predictor="ours")[1][0]
