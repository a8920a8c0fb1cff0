"""mtqe's own components, announced through the same hooks and entry point as anyone's."""

from mtqe_plugin.hooks import Component, hookimpl


@hookimpl
def mtqe_formats() -> list[Component]:
    return [
        Component("po", "gettext PO catalogues", "mtqe_plugin.formats.po:PoFormat", suffixes=(".po", ".pot")),
        Component(
            "xliff",
            "XLIFF 1.2 and 2.x",
            "mtqe_plugin.formats.xliff:XliffFormat",
            suffixes=(".xlf", ".xliff", ".sdlxliff"),
        ),
        Component("text", "one segment a line, beside a --source file", "mtqe_plugin.formats.lines:LinesFormat"),
    ]


@hookimpl
def mtqe_checks() -> list[Component]:
    return [
        Component(
            "placeholder",
            "placeholders that are lost, invented or broken",
            "mtqe_plugin.checks.placeholder:PlaceholderCheck",
            codes=("placeholder-missing", "placeholder-extra", "placeholder-changed", "placeholder-malformed"),
        ),
        Component(
            "empty",
            "a blank translation, or a translation of nothing",
            "mtqe_plugin.checks.empty:EmptyCheck",
            codes=("empty", "empty-source"),
        ),
        Component("untranslated", "a copy of the source", "mtqe_plugin.checks.untranslated:UntranslatedCheck"),
    ]


@hookimpl
def mtqe_predictors() -> list[Component]:
    return [
        Component(
            "neural",
            "a score and word risks, from LaBSE with mtqe's adapter",
            "mtqe_plugin.predictors.neural.predictor:NeuralPredictor",
        )
    ]


@hookimpl
def mtqe_reporters() -> list[Component]:
    return [
        Component("text", "for people, as a compiler prints", "mtqe_plugin.reporters.text:TextReporter"),
        Component("json", "for scripts", "mtqe_plugin.reporters.json:JsonReporter"),
    ]
