"""Finds the files of many systems and language pairs by a pattern, and arranges their scores in tables."""

import glob
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.plotting import figure

_NAME = re.compile(r"\{(\w+)\}")
_LANGUAGE = r"[A-Za-z]{2,3}(?:_[A-Za-z]+)?"
_VALUES = {"src": _LANGUAGE, "tgt": _LANGUAGE, "pair": f"{_LANGUAGE}-{_LANGUAGE}"}


def names_in(pattern: str) -> list[str]:
    return list(dict.fromkeys(_NAME.findall(pattern)))


def find_files(pattern: str) -> dict[Path, dict[str, str]]:
    """Each file with the values of the pattern's names. A pair also gives src and tgt, and they a pair."""
    if not names_in(pattern):
        raise ConfigError(f"'{pattern}' has no name in braces; write it in quotes, as 'out/{{system}}.{{src}}-{{tgt}}'")
    parts = _NAME.split(pattern)
    expression = ""
    for position, part in enumerate(parts):
        if position % 2 == 0:
            expression += re.escape(part)
        else:
            expression += (
                f"(?P=_{part})" if part in parts[1:position:2] else f"(?P<_{part}>{_VALUES.get(part, '[^/]+')})"
            )
    found = {}
    for name in sorted(glob.glob("*".join(map(glob.escape, parts[::2])))):
        if (match := re.fullmatch(expression, name)) and Path(name).is_file():
            values = {key[1:]: value for key, value in match.groupdict().items()}
            if "pair" in values:
                values = dict(zip(("src", "tgt"), values["pair"].split("-"), strict=True)) | values
            pair = f"{values['src']}-{values['tgt']}" if {"src", "tgt"} <= values.keys() else None
            if not pair or values.setdefault("pair", pair) == pair:
                found[Path(name)] = values
    if not found:
        raise InputError(f"no file matches '{pattern}'")
    return found


def fill_in(pattern: str, values: Mapping[str, str]) -> list[Path]:
    if unknown := next((name for name in names_in(pattern) if name not in values), None):
        raise ConfigError(f"'{pattern}' has {{{unknown}}}, which the pattern of the translations lacks")
    if not (found := sorted(glob.glob(_NAME.sub(lambda name: glob.escape(values[name[1]]), pattern)))):
        raise InputError(f"no file matches '{_NAME.sub(lambda name: values[name[1]], pattern)}'")
    return list(map(Path, found))


@dataclass
class Table:
    title: str
    higher_is_better: bool
    scores: dict[tuple[str, str], float] = field(default_factory=dict)  # by row and column

    @property
    def rows(self) -> list[str]:
        return _in_order(row for row, _ in self.scores)

    @property
    def columns(self) -> list[str]:
        return _in_order(column for _, column in self.scores)


def _in_order(names: Iterable[str]) -> list[str]:
    """Checkpoint 2 comes before checkpoint 10."""
    return sorted(set(names), key=lambda name: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.lower()), name))


def draw(tables: Sequence[Table], path: Path, row_title: str, column_title: str, width: int) -> None:
    """A panel for each table. Darker is better."""
    rows, columns = tables[0].rows, tables[0].columns
    inches = (1 + 0.08 * max(map(len, rows))) + len(tables) * (1.1 + (0.5 + 0.08 * width) * len(columns))
    with figure(path, inches, 1.7 + 0.33 * len(rows)) as drawing:
        for axes, table in zip(drawing.subplots(1, len(tables), sharey=True, squeeze=False)[0], tables, strict=True):
            cells = [[table.scores.get((row, column), float("nan")) for column in columns] for row in rows]
            image = axes.imshow(cells, cmap="YlGnBu" if table.higher_is_better else "YlGnBu_r", aspect="auto")
            for (row, column), score in table.scores.items():
                is_dark = sum(image.cmap(image.norm(score))[:3]) < 1.6
                place = columns.index(column), rows.index(row)
                axes.text(*place, f"{score:.{width}f}", ha="center", va="center", color="white" if is_dark else "black")
            slant = {"rotation": 40, "ha": "right"} if max(map(len, columns)) > 6 else {}
            axes.set_xticks(range(len(columns)), columns, **slant)
            axes.set_yticks(range(len(rows)), rows)
            axes.set(title=table.title + ("" if table.higher_is_better else " ↓"), xlabel=column_title)
            drawing.colorbar(image, ax=axes)
        drawing.axes[0].set_ylabel(row_title)
