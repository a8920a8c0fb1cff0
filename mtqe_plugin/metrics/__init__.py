"""Metrics that compare translations with references."""

from mtqe_plugin.hooks import Component

METRICS = [
    Component(name, summary, f"{__name__}.{factory}")
    for name, summary, factory in (
        ("ter", "word edits and block moves for each 100 reference words, as sacrebleu; lower is better", "ter:Ter"),
        ("hter", "TER against a post-edit, from 0 to 100; lower is better", "ter:Hter"),
    )
]
