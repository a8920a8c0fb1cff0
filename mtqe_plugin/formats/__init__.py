"""Readers of translation files."""

from mtqe_plugin.hooks import Component

FORMATS = [
    Component("po", "gettext PO catalogues", "mtqe_plugin.formats.po:PoFormat", suffixes=(".po", ".pot")),
    Component(
        "xliff",
        "XLIFF 1.2 and 2.x",
        "mtqe_plugin.formats.xliff:XliffFormat",
        suffixes=(".xlf", ".xliff", ".sdlxliff"),
    ),
    Component("text", "one segment a line, beside a --source file", "mtqe_plugin.formats.lines:LinesFormat"),
]
