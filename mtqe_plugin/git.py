"""Files as git holds them."""

import os
import subprocess
from pathlib import Path

from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.files import MAX_FILE_BYTES, Files, too_large

INDEX = ""


def _git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    # In a hook these may be relative to the top folder, where git starts it.
    places = {name: os.path.abspath(os.environ[name]) for name in ("GIT_DIR", "GIT_INDEX_FILE") if name in os.environ}
    if "GIT_DIR" in places and "GIT_WORK_TREE" not in os.environ:
        places["GIT_WORK_TREE"] = os.getcwd()
    try:
        return subprocess.run(["git", *arguments], cwd=folder, env=os.environ | places, capture_output=True)
    except FileNotFoundError as error:
        raise ConfigError("git is needed for this, and is not installed") from error


class GitFiles(Files):
    """The files of a revision, or by default the staged ones. Those outside the repository come from the disk."""

    def __init__(self, revision: str = INDEX, inside: Path = Path()) -> None:
        if (found := _git(inside, "rev-parse", "--show-toplevel")).returncode:
            cause = found.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
            raise ConfigError(f"git says: {cause}", Path(os.path.abspath(inside)))
        self.root = Path(os.fsdecode(found.stdout.rstrip(b"\r\n")))
        self._is_index = revision == INDEX
        self._blobs = self._list_index() if self._is_index else self._list_commit(self._resolve(revision))

    def _resolve(self, revision: str) -> str | None:
        found = _git(self.root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        # Before the first commit, HEAD holds no files.
        if found.returncode and revision != "HEAD":
            raise ConfigError(f"git knows no revision '{revision}'; in a shallow clone, fetch it first")
        return found.stdout.decode().strip() or None

    def _list_index(self) -> dict[Path, str]:
        return {path: fields[1] for fields, path in self._rows("ls-files", "--stage", "-z")}

    def _list_commit(self, commit: str | None) -> dict[Path, str]:
        rows = self._rows("ls-tree", "-r", "-z", commit) if commit else []
        return {path: fields[2] for fields, path in rows}

    def _rows(self, *arguments: str) -> list[tuple[list[str], Path]]:
        rows = (os.fsdecode(row).partition("\t") for row in _git(self.root, *arguments).stdout.split(b"\0") if row)
        return [(fields.split(), self.root / name) for fields, _, name in rows]

    def staged_changes(self) -> list[Path]:
        names = _git(self.root, "diff", "--cached", "--name-only", "--no-renames", "--diff-filter=d", "-z").stdout
        return [Path(os.path.relpath(self.root / os.fsdecode(name))) for name in names.split(b"\0") if name]

    def files_in(self, folder: Path) -> list[Path]:
        real = Path(os.path.realpath(folder))
        inside = (path.relative_to(real) for path in self._blobs if path.is_relative_to(real))
        return [folder / path for path in inside if not any(part.startswith(".") for part in path.parts)]

    def exists(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        return super().exists(path) if self._is_on_disk(real) else real in self._blobs

    def read_bytes(self, path: Path) -> bytes:
        if self._is_on_disk(real := Path(os.path.realpath(path))):
            return super().read_bytes(path)
        if real not in self._blobs:
            raise InputError("is not in that git revision", path)
        name = real.relative_to(self.root).as_posix()
        if (found := _git(self.root, "cat-file", "--filters", f"--path={name}", self._blobs[real])).returncode:
            raise InputError("cannot be read from git", path)
        if len(found.stdout) > MAX_FILE_BYTES:
            raise too_large(path)
        return found.stdout

    def _is_on_disk(self, real: Path) -> bool:
        # As under pre-commit, an untracked config or glossary still counts for staged files.
        return not real.is_relative_to(self.root) or (self._is_index and real not in self._blobs)
