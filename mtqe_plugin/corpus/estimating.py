"""Verdicts on a corpus of any size, in order."""

from collections.abc import Iterator

from mtqe_plugin.corpus.units import Corpus, batched
from mtqe_plugin.documents import Entry, MappedText
from mtqe_plugin.engine import Engine
from mtqe_plugin.engine.jobs import require_languages
from mtqe_plugin.engine.reading import TOO_LONG, is_too_long
from mtqe_plugin.engine.scoring import Progress
from mtqe_plugin.errors import InputError
from mtqe_plugin.files import Files
from mtqe_plugin.report import Verdict

# Checks that compare segments see this many units at a time.
WINDOW = 5000


def judge_corpus(engine: Engine, corpus: Corpus, progress: Progress) -> Iterator[list[tuple[int, Verdict]]]:
    """Each verdict with its line. Raises any problem."""
    total, done = sum(1 for _ in corpus.units()), 0
    if not total:
        raise InputError("holds no segments", corpus.path)
    project, nowhere = engine.project(Files()), MappedText(0)
    for units in batched(corpus.units(), WINDOW):
        placed = [
            (unit.line, s) for unit, found in zip(units, corpus.segments(units), strict=True) for s in found or ()
        ]
        if line := next((line for line, segment in placed if is_too_long(segment)), None):
            raise InputError(TOO_LONG, corpus.path, line)
        jobs = project.jobs(corpus.path, [Entry(segment, nowhere, nowhere) for _, segment in placed])
        require_languages(jobs, corpus.path)
        verdicts = engine.judge_jobs(jobs, project.rules, lambda scored, _: progress(done + scored, total))
        progress(done := done + len(units), total)
        yield [(line, verdict) for (line, _), verdict in zip(placed, verdicts, strict=True)]
