"""Finds the files under a folder that may be translations."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mtqe_plugin.errors import InputError, MtqeError
from mtqe_plugin.files import read_bytes

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_PACKAGE_FOLDERS = ("node_modules", "bower_components", "site-packages", "__pycache__")
# To git, "a/**" is what is inside the folder. The library takes it for the folder too.
_CONTENTS = re.compile(r"/\*\*$")


class _IgnoreFile(NamedTuple):
    folder: str  # absolute, with a separator at its end
    patterns: "GitIgnoreSpec"


def walk(folder: Path, suffixes: Collection[str], on_problem: Callable[[MtqeError], None]) -> Iterator[Path]:
    """Passes over what git ignores, what is hidden, and installed packages."""

    def report(error: OSError) -> None:
        on_problem(InputError(f"cannot be read: {error.strerror}", Path(error.filename)))

    endings = tuple(suffixes)
    inherited = {os.fspath(folder): _ignore_files_above(Path(os.path.abspath(folder)))}
    for parent, folders, names in os.walk(folder, onerror=report):
        here = Path(os.path.abspath(parent))
        # Another repository starts afresh.
        ignores = [*([] if ".git" in folders + names else inherited[parent]), *_ignore_files_in(here)]
        folders[:] = sorted(
            name
            for name in folders
            if not _belongs_to_a_tool(here / name) and not _is_ignored(f"{here / name}/", ignores)
        )
        inherited |= {os.path.join(parent, name): ignores for name in folders}
        for name in sorted(names):
            if (
                name.lower().endswith(endings)
                and not name.startswith(".")
                and not _is_ignored(str(here / name), ignores)
            ):
                path = Path(parent, name)
                # Reading a pipe or a device might never end.
                if os.path.isfile(path) or not os.path.exists(path):
                    yield path


def _belongs_to_a_tool(folder: Path) -> bool:
    return folder.name.startswith(".") or folder.name in _PACKAGE_FOLDERS or os.path.exists(folder / "pyvenv.cfg")


def _ignore_files_above(folder: Path) -> list[_IgnoreFile]:
    """Up to the top of its repository. Whoever names an ignored folder wants it checked, so then there are none."""
    above = list(folder.parents)
    top = next((index for index, parent in enumerate(above) if os.path.exists(parent / ".git")), -1)
    ignores = [found for parent in reversed(above[: top + 1]) for found in _ignore_files_in(parent)]
    return [] if any(_is_ignored(f"{each}/", ignores) for each in [folder, *above[: max(top, 0)]]) else ignores


def _ignore_files_in(folder: Path) -> Iterator[_IgnoreFile]:
    for path in (folder / ".git" / "info" / "exclude", folder / ".gitignore"):
        if os.path.isfile(path):
            with suppress(InputError):  # Git, too, goes on without it.
                lines = read_bytes(path).decode("utf-8-sig", "surrogateescape").splitlines()
                yield _IgnoreFile(os.path.join(folder, ""), _patterns(lines))


def _patterns(lines: list[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        if line.strip() and not line.startswith("#"):
            with suppress(ValueError, re.error):  # Git passes over a malformed pattern.
                patterns += GitIgnoreSpec.from_lines([_CONTENTS.sub("/**/*", line)]).patterns
    return GitIgnoreSpec(patterns)


def _is_ignored(path: str, ignores: list[_IgnoreFile]) -> bool:
    """The nearest file that has a pattern for it decides."""
    for folder, patterns in reversed(ignores):
        inner = path[len(folder) :] if path.startswith(folder) else ""
        if inner and (verdict := patterns.check_file(inner).include) is not None:
            return verdict
    return False
