"""How long each format takes to read, at two sizes, and how quickly hostile files are refused.

Run from the top folder: python benchmarks/formats.py
"""

import gc
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from mtqe_plugin import Engine, MtqeError, Options

SIZES = (2_000, 20_000)
SOURCE, TARGET = "Save {0} files in the folder number NUMBER.", "Uložit {0} souborů do složky číslo NUMBER."

# The translation's name, its source's, the frame around the entries, and one entry.
FORMATS = {
    "PO": ("cs.po", "", "ENTRIES", '#: app.c:NUMBER\nmsgid "SOURCE"\nmsgstr "TEXT"\n\n'),
    "XLIFF": (
        *("cs.xlf", "", "<xliff><file><body>ENTRIES</body></file></xliff>"),
        '<trans-unit id="NUMBER">\n <source>SOURCE</source>\n <target>TEXT</target>\n</trans-unit>\n',
    ),
    "TMX": (
        *("a.tmx", "", '<tmx><header srclang="en"/><body>ENTRIES</body></tmx>'),
        '<tu>\n <tuv xml:lang="en"><seg>SOURCE</seg></tuv>\n <tuv xml:lang="cs"><seg>TEXT</seg></tuv>\n</tu>\n',
    ),
    "Qt": (
        *("cs.ts", "", "<TS><context>ENTRIES</context></TS>"),
        "<message>\n <source>SOURCE</source>\n <translation>TEXT</translation>\n</message>\n",
    ),
    "CSV": ("a.csv", "", "en,cs\nENTRIES", 'SOURCE,"TEXT"\n'),
    "JSON Lines": ("a.jsonl", "", "ENTRIES", '{"en": "SOURCE", "cs": "TEXT"}\n'),
    "JSON": ("cs.json", "en.json", '{"app": {ENTRIES"": ""}}', '"kNUMBER": "TEXT",\n'),
    "YAML": ("cs.yml", "en.yml", "app:\nENTRIES", "  kNUMBER: TEXT\n"),
    "Android": (
        *("values-cs/strings.xml", "values/strings.xml", "<resources>ENTRIES</resources>"),
        '<string name="kNUMBER">TEXT</string>\n',
    ),
    "properties": ("app_cs.properties", "app.properties", "ENTRIES", "kNUMBER=TEXT\n"),
    "strings": ("cs.lproj/a.strings", "en.lproj/a.strings", "ENTRIES", '"kNUMBER" = "TEXT";\n'),
    "Fluent": ("cs.ftl", "en.ftl", "ENTRIES", "kNUMBER = TEXT\n"),
}
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
HOSTILE = {
    "entity bomb": ("a.xlf", f'<!DOCTYPE xliff [<!ENTITY e0 "x">{ENTITIES}]><xliff>&e9;</xliff>'),
    "alias bomb": (
        "i18n/cs.yml",
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30)),
    ),
    "XML nested a million deep": ("a.tmx", "<tmx>" + "<a>" * 10**6),
    "JSON nested a million deep": ("i18n/cs.json", "[" * 10**6),
    "YAML nested a million deep": ("i18n/cs.yml", "[" * 10**6),
}


def written(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def cpu_milliseconds(action: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    action()
    return 1000 * (time.process_time() - start)


def reading_time(engine: Engine, folder: Path, name: str, size: int) -> float:
    """The first reading, so that the source file is read too."""
    target, source, frame, entry = FORMATS[name]
    for file_name, text in ((source, SOURCE), (target, TARGET)):
        filled = entry.replace("SOURCE", SOURCE).replace("TEXT", text)
        entries = "".join(filled.replace("NUMBER", f"{size}{number}") for number in range(size))
        if file_name:
            written(folder / file_name, frame.replace("ENTRIES", entries))

    def read() -> None:
        assert len(engine.read(folder / target).entries) == size

    return cpu_milliseconds(read)


def refusal_time(engine: Engine, path: Path) -> float:
    def read() -> None:
        try:
            engine.read(path)
        except MtqeError as error:
            if "limit" in error.message or "entity" in error.message:
                return
        raise AssertionError(f"{path} was not refused at a limit")

    return cpu_milliseconds(read)


def main() -> None:
    engine = Engine(Options(predictor="none"))
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        print(f"| Format | {SIZES[0]:,} entries | {SIZES[1]:,} entries | Ratio |\n|---|---|---|---|")
        for name in FORMATS:
            _, small, large = (reading_time(engine, folder, name, size) for size in (10, *SIZES))
            print(f"| {name} | {small:.0f} ms | {large:.0f} ms | {large / small:.1f} |")
        print("\n| File | Refused in |\n|---|---|")
        for name, (file_name, text) in HOSTILE.items():
            print(f"| {name} | {refusal_time(engine, written(folder / file_name, text)):.0f} ms |")


if __name__ == "__main__":
    main()
