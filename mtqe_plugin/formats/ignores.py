"""`mtqe: ignore` in a comment or note, as the flags that the engine honours."""

import re

from mtqe_plugin.documents import TextFile

NO_FLAGS = frozenset[str]()

_DIRECTIVE = re.compile(r"\bmtqe: *ignore\b-?((?:[ \t,=:\[]{0,9}[a-z][\w-]*)*)", re.IGNORECASE)


def ignore_flags(comment: str) -> frozenset[str]:
    if ":" not in comment:
        return NO_FLAGS
    lists = (re.findall(r"[\w-]+", codes.lower()) or ["all"] for codes in _DIRECTIVE.findall(comment))
    return frozenset(f"ignore-{code}" for codes in lists for code in codes)


class LineComments:
    """The directives in comments that run to the end of a line. Each is for the next line that is no comment."""

    def __init__(self, file: TextFile, markers: str, *, may_trail: bool = False) -> None:
        self._file, self._flags = file, dict[int, frozenset[str]]()
        waiting = NO_FLAGS
        for number, (_, line) in enumerate(file.lines() if _DIRECTIVE.search(file.text) else (), 1):
            if line.lstrip()[:1] in markers:
                waiting |= ignore_flags(line)
            else:
                trailing = ignore_flags(line.partition(f" {markers}")[2]) if may_trail else NO_FLAGS
                self._flags[number], waiting = waiting | trailing, NO_FLAGS

    def flags_at(self, offset: int) -> frozenset[str]:
        return self._flags.get(self._file.position(offset).line, NO_FLAGS) if self._flags else NO_FLAGS
