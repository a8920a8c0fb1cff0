"""Figures in columns."""

from collections.abc import Sequence

from mtqe_plugin.reporters.terminal import printable


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]], digits: int = 3) -> None:
    """A column of text is flush left, and one of numbers flush right. None is an undefined figure."""
    cells = [[_cell(value, digits) for value in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    sides = ["<" if any(isinstance(row[index], str) for row in rows) else ">" for index in range(len(header))]
    for row in cells:
        print("  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, sides, widths, strict=True)).rstrip())


def _cell(value: object, digits: int) -> str:
    return "-" if value is None else f"{value:.{digits}f}" if isinstance(value, float) else printable(str(value))
