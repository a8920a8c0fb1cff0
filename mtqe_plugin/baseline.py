"""`.mtqe-baseline.jsonl`: findings that someone accepted, until their segment's text changes."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from mtqe_plugin import locations
from mtqe_plugin.data import Segment
from mtqe_plugin.documents import TextFile
from mtqe_plugin.errors import ConfigError
from mtqe_plugin.files import Files, atomically

BASELINE_NAME = ".mtqe-baseline.jsonl"
FORMAT_VERSION = 1
WHOLE_SEGMENT = "all"  # in place of a code

_VERSION_KEY = "mtqe-baseline"


def fingerprint(segment: Segment) -> str:
    """A hash, because the baseline may be committed where the text itself is not."""
    # git may change a file's line ends between machines.
    texts = [text.replace("\r\n", "\n") for text in (segment.source, segment.target)]
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:20]


class Accepted(dict[str, frozenset[str]]):
    """Of one translation file: the accepted codes, by fingerprint."""

    def codes(self, segment: Segment) -> frozenset[str]:
        return self.get(fingerprint(segment), frozenset())

    def add(self, segment_fingerprint: str, codes: Iterable[str]) -> None:
        self[segment_fingerprint] = self.get(segment_fingerprint, frozenset()).union(codes)

    def keep_only(self, segments: Iterable[Segment]) -> int:
        """Gives the number of records that it dropped."""
        for gone in (outdated := self.keys() - set(map(fingerprint, segments))):
            del self[gone]
        return len(outdated)


class Baseline:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.by_name: dict[str, Accepted] = defaultdict(Accepted)

    def of(self, translation: Path) -> Accepted:
        return self.by_name[Path(os.path.abspath(translation)).relative_to(self.path.parent).as_posix()]

    def text(self) -> str:
        """A sorted line for each segment, so that branches merge."""
        records = [
            {"path": name, "segment": segment, "codes": sorted(codes)}
            for name, accepted in sorted(self.by_name.items())
            for segment, codes in sorted(accepted.items())
        ]
        return "".join(f"{json.dumps(record)}\n" for record in [{_VERSION_KEY: FORMAT_VERSION}, *records])


def _folders_up(folder: Path) -> Iterator[Path]:
    """To the top of the repository: teammates would not get a baseline from above it."""
    folder = Path(os.path.abspath(folder))
    for above in (folder, *folder.parents):
        yield above
        if os.path.exists(above / ".git"):
            return


def find_baseline(folder: Path, files: Files) -> Path | None:
    return next((path for above in _folders_up(folder) if files.exists(path := above / BASELINE_NAME)), None)


def baseline_for(translation: Path, working_folder: Path) -> Path:
    """The nearest; or a new one, at the top of the repository, else in the working folder, else beside the file."""
    if existing := find_baseline(translation.parent, Files()):
        return existing
    folders = list(_folders_up(translation.parent))
    if os.path.exists(folders[-1] / ".git"):
        return folders[-1] / BASELINE_NAME
    return (working_folder if working_folder in folders else folders[0]) / BASELINE_NAME


def load_baseline(file: TextFile) -> Baseline:
    baseline = Baseline(file.path)
    for number, (_, line) in enumerate(file.lines(), 1):
        record = None
        with suppress(ValueError, RecursionError):
            record = json.loads(line)
        match record:
            case {"path": str(name), "segment": str(segment), "codes": list(codes)}:
                baseline.by_name[name].add(segment, map(str, codes))
            case dict() if _VERSION_KEY in record:
                if record[_VERSION_KEY] != FORMAT_VERSION:
                    message = f"this mtqe reads baseline version {FORMAT_VERSION}; upgrade mtqe"
                    raise ConfigError(message, file.path, number)
            case _ if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
                raise ConfigError("this is a merge conflict marker; delete it and keep both sides", file.path, number)
            case _ if line.strip():
                raise ConfigError("this line is no record of accepted findings; delete it", file.path, number)
    return baseline


@contextmanager
def editing(path: Path) -> Iterator[Baseline]:
    """Saves what is changed in it. Other editors of baselines wait meanwhile."""
    from filelock import FileLock

    with ExitStack() as stack:
        # Not beside the baseline, where it would be committed. A read-only cache only costs the waiting.
        with suppress(OSError):
            stack.enter_context(FileLock(locations.cache_dir() / "baseline.lock"))
        baseline = load_baseline(Files().read(path)) if path.exists() else Baseline(path)
        before = baseline.text()
        yield baseline
        if (text := baseline.text()) != before:
            try:
                with atomically(path) as partial:
                    partial.write_bytes(text.encode())
            except OSError as error:
                raise ConfigError(f"cannot be written: {error.strerror}", path) from error
