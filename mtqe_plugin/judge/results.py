"""From a study's answers to labels."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.files import atomically
from mtqe_plugin.judge.study import ADEQUACY, COMPARE, FLUENCY, Study
from mtqe_plugin.judge.systems import System
from mtqe_plugin.reporters.rows import as_text

_TABLE = "judgements.csv"
_COLUMNS = ("rater", "segment", "scale", "value", "systems", "rival", "seconds", "given_at", "source", "translation")


def labels(study: Study, scale: str | None = None) -> dict[int, float]:
    """By translation: the mean over raters and both scales or one; or the percentage of its comparisons won."""
    given: dict[int, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for answer in study.answers():
        question = study.questions[answer.question]
        if answer.value is not None and question.rival is None:
            given[question.translation][question.scale].append(answer.value)
        elif answer.value is not None and question.rival is not None:
            given[question.translation][question.scale].append(50 + 50 * answer.value)
            given[question.rival][question.scale].append(50 - 50 * answer.value)
    if scale and study.material.mode == COMPARE:
        raise ConfigError(f"holds comparisons, not ratings of {scale}", study.path)
    scales = {scale} if scale else {question.scale for question in study.questions}
    found = {n: fmean(fmean(row[name]) for name in scales) for n, row in sorted(given.items()) if row.keys() >= scales}
    if not found:
        raise InputError("has no judged translation yet", study.path)
    return found


def systems_of(study: Study, scale: str | None = None) -> list[System]:
    material, found = study.material, labels(study, scale)
    systems = []
    for name in material.systems:
        own = {
            number: translation
            for number, translation in enumerate(material.translations)
            if name in translation.systems
        }
        systems.append(System(name, list(map(material.segment, own.values())), list(map(found.get, own))))
    return systems


def ratings_by_scale(study: Study) -> dict[str, list[list[float | None]]]:
    """For each scale, a row for each question and a column for each rater."""
    answers = {(answer.question, answer.rater): answer.value for answer in study.answers()}
    raters = sorted({rater for _, rater in answers})
    tables: dict[str, list[list[float | None]]] = defaultdict(list)
    for number, question in enumerate(study.questions):
        tables[question.scale].append([answers.get((number, rater)) for rater in raters])
    return tables


def export(study: Study, folder: Path) -> tuple[list[Path], int]:
    """Writes line-parallel files and a table of all answers. Gives the source, target, labels and their length."""
    material, found = study.material, labels(study)
    segments = [material.segment(material.translations[number]) for number in found]
    columns: dict[str, Iterable[str]] = {
        f"source.{material.source_lang or 'txt'}": (segment.source for segment in segments),
        f"target.{material.target_lang or 'txt'}": (segment.target for segment in segments),
        "labels.txt": (f"{label:g}" for label in found.values()),
    }
    for scale in (ADEQUACY, FLUENCY) if material.mode != COMPARE else ():
        columns[f"{scale}.txt"] = [f"{label:g}" for number, label in labels(study, scale).items() if number in found]
    texts = {_TABLE: _table(study)} | {
        name: "".join(f"{' '.join(line.splitlines())}\n" for line in lines) for name, lines in columns.items()
    }
    is_earlier_export = (folder / _TABLE).exists()
    if not is_earlier_export and (taken := [name for name in texts if (folder / name).exists()]):
        raise ConfigError("is not from an earlier export, and would be lost; name another folder", folder / taken[0])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        with atomically(folder / name) as partial:
            partial.write_bytes(text.encode())
    # Those of an earlier study would not line up with the new texts.
    for name in {f"{ADEQUACY}.txt", f"{FLUENCY}.txt"} - texts.keys() if is_earlier_export else ():
        (folder / name).unlink(missing_ok=True)
    return [folder / name for name in columns][:3], len(found)


def _table(study: Study) -> str:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(_COLUMNS)
    translations = study.material.translations
    for answer in study.answers():
        question = study.questions[answer.question]
        translation = translations[question.translation]
        rival = [] if question.rival is None else translations[question.rival].systems
        row = [answer.rater, translation.segment + 1, question.scale, answer.value, " ".join(translation.systems)]
        row += [" ".join(rival), round(answer.seconds, 1), answer.given_at]
        row += [study.material.segments[translation.segment][0], translation.text]
        writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in row)
    # The byte-order mark tells a spreadsheet that this is UTF-8.
    return f"\ufeff{text.getvalue()}"
