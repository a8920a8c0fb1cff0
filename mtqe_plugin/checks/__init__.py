"""Rules: checks that need no model."""

from mtqe_plugin.hooks import Component

CHECKS = [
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
