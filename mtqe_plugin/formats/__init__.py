"""Readers of translation files."""

from mtqe_plugin.hooks import Component

_DUPLICATE, _LOCALE = "syntax-duplicate", "syntax-locale"


def _format(name: str, summary: str, factory: str, suffixes: str, *codes: str) -> Component:
    return Component(name, summary, f"mtqe_plugin.formats.{factory}", tuple(suffixes.split()), codes)


FORMATS = [
    _format(
        "po",
        "gettext PO catalogues",
        "po:PoFormat",
        ".po .pot",
        *(_DUPLICATE, "syntax-newline", "plural-count", "plural-header"),
    ),
    _format("xliff", "XLIFF 1.2 and 2.x, SDLXLIFF", "xliff:XliffFormat", ".xlf .xliff .sdlxliff .mqxliff .mxliff"),
    _format("tmx", "TMX translation memories", "tmx:TmxFormat", ".tmx"),
    _format("qt", "Qt Linguist", "qt:QtFormat", ".ts", "plural-count"),
    _format("table", "CSV and TSV", "table:TableFormat", ".csv .tsv"),
    _format("jsonl", "JSON Lines", "json_lines:JsonLinesFormat", ".jsonl .ndjson"),
    _format("json", "nested or flat JSON, i18next", "json_messages:JsonFormat", ".json", _DUPLICATE, _LOCALE),
    _format("arb", "Flutter ARB", "json_messages:ArbFormat", ".arb", _DUPLICATE, _LOCALE),
    _format("yaml", "Rails and Symfony YAML", "yaml_messages:YamlFormat", ".yml .yaml", _DUPLICATE, _LOCALE),
    _format(
        "android",
        "Android string resources",
        "android:AndroidFormat",
        ".xml",
        *(_DUPLICATE, "syntax-apostrophe", "syntax-escape"),
    ),
    _format("properties", "Java resource bundles", "properties:PropertiesFormat", ".properties", _DUPLICATE),
    _format("strings", "Apple .strings", "apple:StringsFormat", ".strings", _DUPLICATE),
    _format("fluent", "Fluent", "fluent:FluentFormat", ".ftl", _DUPLICATE, "syntax-fluent"),
    _format("text", "one segment a line, beside a --source file", "lines:LinesFormat", ""),
]
