"""mtqe's own components, announced through the same hooks and entry point as anyone's."""

from mtqe_plugin.checks import CHECKS
from mtqe_plugin.formats import FORMATS
from mtqe_plugin.hooks import Component, hookimpl
from mtqe_plugin.metrics import METRICS


@hookimpl
def mtqe_formats() -> list[Component]:
    return FORMATS


@hookimpl
def mtqe_checks() -> list[Component]:
    return CHECKS


@hookimpl
def mtqe_metrics() -> list[Component]:
    return METRICS


@hookimpl
def mtqe_predictors() -> list[Component]:
    return [
        Component(
            "neural",
            "a score and word risks, from LaBSE with mtqe's adapter",
            "mtqe_plugin.predictors.neural.predictor:NeuralPredictor",
        ),
        Component(
            "quest",
            "QuEst's features and an SVR, trained on your own ratings",
            "mtqe_plugin.predictors.quest.predictor:QuestPredictor",
        ),
        Component(
            "decoder",
            "the translation system's own confidence",
            "mtqe_plugin.predictors.decoder:DecoderPredictor",
        ),
    ]


@hookimpl
def mtqe_reporters() -> list[Component]:
    return [
        Component("text", "for people, as a compiler prints", "mtqe_plugin.reporters.text:TextReporter"),
        Component("json", "for scripts", "mtqe_plugin.reporters.json:JsonReporter"),
        Component("sarif", "SARIF 2.1, for code scanning", "mtqe_plugin.reporters.sarif:SarifReporter"),
        Component("github", "annotations in GitHub Actions", "mtqe_plugin.reporters.github:GithubReporter"),
        Component("html", "one page for a reviewer", "mtqe_plugin.reporters.html:HtmlReporter"),
    ]
