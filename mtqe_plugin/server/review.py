"""The work on one file: which segment to look at next, and how much has been done."""

from collections.abc import Iterator, Sequence

from mtqe_plugin.data import Segment
from mtqe_plugin.server.rows import Row

# What stays the same while a translation is edited: its key, source, language, and which such segment it is.
_Identity = tuple[tuple[str | None, str, str | None], int]


class Review:
    def __init__(self) -> None:
        self.hter = 0.0
        self._as_opened: dict[_Identity, str] = {}
        self._knows_opening = False
        self._ever_doubtful: set[_Identity] = set()
        self._visited: set[_Identity] = set()

    def remember_opening(self, rows: Sequence[Row], *, is_complete: bool) -> None:
        if not self._knows_opening:
            for identity, row in _identified(rows):
                if row.job.is_checked:
                    self._as_opened.setdefault(identity, row.job.segment.target)
            self._knows_opening = is_complete and bool(rows)

    def remember_doubts(self, rows: Sequence[Row]) -> None:
        for identity, row in _identified(rows):
            if row.verdict.findings and row.verdict.flagged and self._as_opened.get(identity) == row.job.segment.target:
                self._ever_doubtful.add(identity)

    def counts(self, rows: Sequence[Row]) -> dict[str, int]:
        """`resolved` segments were doubtful as they were opened, and have been mended or accepted."""
        self.remember_doubts(rows)
        counts = dict.fromkeys(("segments", "scored", "doubtful", "resolved", "edited"), 0)
        for identity, row in _identified(rows):
            if not row.job.is_checked:
                continue
            is_edited = self._as_opened.get(identity) != row.job.segment.target
            counts["segments"] += 1
            counts["scored"] += row.verdict.score is not None
            counts["edited"] += is_edited
            if row.verdict.findings and row.verdict.flagged:
                counts["doubtful"] += 1
            else:
                counts["resolved"] += identity in self._ever_doubtful and (is_edited or bool(row.verdict.accepted))
        return counts

    def post_edits(self, rows: Sequence[Row]) -> list[Segment]:
        """Each translation as it was opened, with what it is now as its reference."""
        return [
            Segment(now.source, self._as_opened[identity], now.source_lang, now.target_lang, references=(now.target,))
            for identity, row in _identified(rows)
            if identity in self._as_opened and (now := row.job.segment)
        ]

    def next_doubtful(self, rows: Sequence[Row], current: Row | None) -> Row | None:
        """The worst that has not been visited in this round."""
        identities = {row: identity for identity, row in _identified(rows)}
        queue = worst_first(rows)
        if current:
            self._visited.add(identities[current])
        found = next((row for row in queue if identities[row] not in self._visited), None)
        if not found:
            self._visited.clear()
            found = next((row for row in queue if row is not current), queue[0] if queue else None)
        if found:
            self._visited.add(identities[found])
        return found


def worst_first(rows: Sequence[Row]) -> list[Row]:
    return sorted((row for row in rows if row.verdict.flagged), key=lambda row: row.verdict.rank)


def _identified(rows: Sequence[Row]) -> Iterator[tuple[_Identity, Row]]:
    seen: dict[object, int] = {}
    for row in rows:
        name = row.entry.key, row.job.segment.source, row.job.segment.target_lang
        seen[name] = number = seen.get(name, 0) + 1
        yield (name, number), row
