"""Rules: checks that need no model."""

from mtqe_plugin.hooks import Component


def _check(name: str, summary: str, factory: str, codes: str = "", *, opt_in: bool = False) -> Component:
    named = tuple(codes.split())
    return Component(name, summary, f"{__name__}.{factory}", codes=named, opt_in=named if opt_in else ())


CHECKS = [
    _check(
        "placeholder",
        "placeholders that are lost, invented or broken",
        "placeholder:PlaceholderCheck",
        "placeholder-missing placeholder-extra placeholder-changed placeholder-malformed",
    ),
    _check("plural", "plural forms that the language needs", "plural:PluralCheck", "plural-missing plural-number"),
    _check(
        "markup",
        "tags and Markdown that are lost, invented or broken",
        "markup:MarkupCheck",
        "markup-missing markup-extra markup-changed markup-unbalanced markup-link markup-entity",
    ),
    _check("garbled", "letters that a wrong encoding has garbled", "garbled:GarbledCheck", "syntax-garbled"),
    _check("url", "web and e-mail addresses", "url:UrlCheck", "url-missing url-changed url-extra"),
    _check("number", "numbers, by their value", "number:NumberCheck", "number-missing number-changed number-extra"),
    _check("empty", "a blank translation, or a translation of nothing", "empty:EmptyCheck", "empty empty-source"),
    _check(
        "untranslated",
        "a copy of the source, or of a part of it",
        "untranslated:UntranslatedCheck",
        "untranslated untranslated-part",
    ),
    _check("wrong-language", "text in another language than the file's", "language:LanguageCheck"),
    _check("repetition", "doubled words and loops", "repetition:RepetitionCheck", "repetition-word repetition-loop"),
    _check(
        "punctuation",
        "unbalanced brackets, lost questions and access keys",
        "punctuation:PunctuationCheck",
        "punctuation-bracket punctuation-question punctuation-access-key",
    ),
    _check(
        "terminology",
        "the terms of a glossary",
        "terminology:TerminologyCheck",
        "terminology-missing terminology-forbidden terminology-translated",
    ),
    _check("inconsistent", "one source translated in two ways", "consistency:ConsistencyCheck"),
    _check(
        "style",
        "case, spacing, quotation marks and final punctuation (off by default)",
        "style:StyleCheck",
        "punctuation-case punctuation-spacing punctuation-quotes punctuation-end",
        opt_in=True,
    ),
]
