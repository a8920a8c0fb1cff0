"""Metrics that compare translations with references."""

from mtqe_plugin.hooks import Component

METRICS = [
    Component(name, summary, f"{__name__}.{factory}")
    for name, summary, factory in (
        ("bleu", "word n-gram precision, as sacrebleu", "bleu:Bleu"),
        ("chrf", "character n-gram F-score, as sacrebleu", "chrf:Chrf"),
        ("chrf++", "chrF with words and word pairs, as sacrebleu", "chrf:ChrfPlusPlus"),
        ("ter", "word edits and block moves for each 100 reference words, as sacrebleu; lower is better", "ter:Ter"),
        ("hter", "TER against a post-edit, from 0 to 100; lower is better", "ter:Hter"),
        ("nist", "n-gram precision weighted by information, as mteval-v13a", "nist:Nist"),
        ("meteor", "words matched by form, stem or synonym, and their order", "meteor:Meteor"),
        ("neva", "the arithmetic mean of BLEU's precisions", "bleu:Neva"),
        ("waft", "word accuracy, from edit distance", "waft:Waft"),
        ("orthobleu", "shared character trigrams", "overlap:OrthoBleu"),
        ("precision", "the share of the translation's words that the reference has", "overlap:WordPrecision"),
        ("recall", "the share of the reference's words that the translation has", "overlap:WordRecall"),
        ("f1", "the harmonic mean of word precision and recall", "overlap:WordF"),
    )
]
