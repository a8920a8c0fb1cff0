"""Finds the translation files under a folder."""

import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from mtqe_plugin.errors import InputError, MtqeError


def walk(folder: Path, suffixes: Collection[str], on_problem: Callable[[MtqeError], None]) -> Iterator[Path]:
    def report(error: OSError) -> None:
        on_problem(InputError(f"cannot be read: {error.strerror}", Path(error.filename)))

    for parent, folders, names in os.walk(folder, onerror=report):
        folders[:] = sorted(name for name in folders if not _belongs_to_a_tool(Path(parent, name)))
        for name in sorted(names):
            if name.lower().endswith(tuple(suffixes)) and not name.startswith("."):
                yield Path(parent, name)


def _belongs_to_a_tool(folder: Path) -> bool:
    return folder.name.startswith(".") or folder.name == "node_modules" or os.path.exists(folder / "pyvenv.cfg")
