"""The SQLite file of one study: what is asked, and every answer as it is given."""

import json
import os
import random
import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from mtqe_plugin.data import Segment
from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.files import atomically
from mtqe_plugin.judge.systems import System
from mtqe_plugin.text.prose import is_blank

FORMAT_VERSION = 1
RATE, COMPARE = "rate", "compare"
ADEQUACY, FLUENCY, PREFERENCE = "adequacy", "fluency", "preference"
# A preference is 1 if the question's `translation` is better than its `rival`, and 0 for neither.
VALUES = {ADEQUACY: range(1, 6), FLUENCY: range(1, 6), PREFERENCE: range(-1, 2)}

_APPLICATION_ID = int.from_bytes(b"mtqe", "big")
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE study (mode TEXT, source_lang TEXT, target_lang TEXT, systems TEXT, token TEXT);
CREATE TABLE segments (id INTEGER PRIMARY KEY, source TEXT, reference TEXT);
CREATE TABLE translations (id INTEGER PRIMARY KEY, segment INTEGER REFERENCES segments, text TEXT, systems TEXT);
CREATE TABLE questions (
    id INTEGER PRIMARY KEY, screen INTEGER, scale TEXT,
    translation INTEGER REFERENCES translations, rival INTEGER REFERENCES translations
);
CREATE INDEX questions_by_screen ON questions (screen);
CREATE TABLE answers (
    rater TEXT, question INTEGER REFERENCES questions,
    value INTEGER, -- NULL: the rater could not understand the source
    seconds REAL, given_at TEXT DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (rater, question)
);
"""


class Translation(NamedTuple):
    """Systems that gave the same text share it, so that it is judged once."""

    segment: int
    text: str
    systems: list[str]


class Question(NamedTuple):
    screen: int
    scale: str
    translation: int
    rival: int | None


class Answer(NamedTuple):
    rater: str
    question: int
    value: int | None
    seconds: float
    given_at: str


@dataclass(frozen=True)
class Material:
    """What is judged. Ids are positions in these lists."""

    mode: str
    source_lang: str | None
    target_lang: str | None
    systems: list[str]
    segments: list[tuple[str, str | None]]  # a source and its reference
    translations: list[Translation]

    @classmethod
    def of(cls, systems: Sequence[System], mode: str) -> "Material":
        segments: list[tuple[str, str | None]] = []
        translations: list[Translation] = []
        for row in zip(*(system.segments for system in systems), strict=True):
            if not is_blank(row[0].source) and all(segment.is_checked for segment in row):
                for text in dict.fromkeys(segment.target for segment in row):
                    names = [system.name for system, ours in zip(systems, row, strict=True) if ours.target == text]
                    translations.append(Translation(len(segments), text, names))
                segments.append((row[0].source, next(iter(row[0].references), None)))
        if not segments:
            raise InputError("there is no translation to judge")
        first = systems[0].segments[0]
        return cls(mode, first.source_lang, first.target_lang, [s.name for s in systems], segments, translations)

    def segment(self, translation: Translation) -> Segment:
        source, reference = self.segments[translation.segment]
        references = (reference,) if reference else ()
        return Segment(source, translation.text, self.source_lang, self.target_lang, references=references)

    def shuffled_questions(self) -> list[Question]:
        rivals: list[list[int]] = [[] for _ in self.segments]
        for number, translation in enumerate(self.translations):
            rivals[translation.segment].append(number)
        screens: list[list[tuple[str, int, int | None]]]
        if self.mode == RATE:
            screens = [[(scale, number, None) for number in row for scale in (ADEQUACY, FLUENCY)] for row in rivals]
        elif not (screens := [[(PREFERENCE, *pair)] for row in rivals for pair in combinations(row, 2)]):
            raise ConfigError("comparing needs two files whose translations differ")
        random.shuffle(screens)
        return [Question(number, *question) for number, screen in enumerate(screens) for question in screen]


class Study:
    def __init__(self, path: Path) -> None:
        if not is_study(path):
            cause = "is not a file of judgements" if path.exists() else "does not exist"
            raise InputError(f"{cause}; 'mtqe judge NEW.db --source FILE --target FILE' starts one", path)
        self.path = path
        with self.connection() as database:
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) != FORMAT_VERSION:
                raise InputError(f"has format {version}, but this mtqe reads {FORMAT_VERSION}; upgrade mtqe", path)
            mode, source_lang, target_lang, systems, self.token = database.execute("SELECT * FROM study").fetchone()
            segments = database.execute("SELECT source, reference FROM segments ORDER BY id").fetchall()
            rows = database.execute("SELECT segment, text, systems FROM translations ORDER BY id")
            translations = [Translation(segment, text, json.loads(names)) for segment, text, names in rows]
            self.material = Material(mode, source_lang, target_lang, json.loads(systems), segments, translations)
            self.questions = [Question(*row[1:]) for row in database.execute("SELECT * FROM questions ORDER BY id")]

    @classmethod
    def start(cls, path: Path, material: Material) -> "Study":
        """Or resumes it, if the file is there and has the same material."""
        if not path.exists():
            _create(path, material)
        study = cls(path)
        if study.material != material:
            cause = "holds a study of other files, languages or questions"
            raise ConfigError(f"{cause}; name it alone to resume it, or name a new file", path)
        return study

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends."""
        try:
            # With this mode, a file that was moved away is an error and not a new, empty study.
            with (
                closing(sqlite3.connect(f"{self.path.absolute().as_uri()}?mode=rw", 30, uri=True)) as database,
                database,
            ):
                yield database
        except sqlite3.Error as error:
            raise InputError(f"cannot be used: {error}", self.path) from error

    def answers(self, rater: str | None = None) -> list[Answer]:
        condition, values = ("", ()) if rater is None else ("WHERE rater = ?", (rater,))
        with self.connection() as database:
            rows = database.execute(f"SELECT * FROM answers {condition} ORDER BY rater, question", values)
            return [Answer(*row) for row in rows]

    def record(self, rater: str, values: dict[int, int | None], seconds: float) -> None:
        """Answers to questions of one screen. A changed answer keeps the time already spent on it."""
        screen = self.questions[next(iter(values))].screen
        with self.connection() as database:
            # Whoever answers has understood the source after all.
            database.execute(
                "DELETE FROM answers WHERE rater = ? AND value IS NULL"
                " AND question IN (SELECT id FROM questions WHERE screen = ?)",
                (rater, screen),
            )
            database.executemany(
                "INSERT INTO answers (rater, question, value, seconds) VALUES (?, ?, ?, ?)"
                " ON CONFLICT (rater, question) DO UPDATE"
                " SET value = excluded.value, seconds = seconds + excluded.seconds, given_at = excluded.given_at",
                [(rater, question, value, seconds / len(values)) for question, value in values.items()],
            )


def is_study(path: Path) -> bool:
    if not os.path.isfile(path):
        return False
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3\0") and header[68:] == b"mtqe"


def _create(path: Path, material: Material) -> None:
    if not os.access(path.absolute().parent, os.W_OK):
        raise ConfigError("cannot be written: its folder is missing or read-only", path)
    languages = material.source_lang, material.target_lang
    tables: dict[str, list[tuple[Any, ...]]] = {
        "study": [(material.mode, *languages, json.dumps(material.systems), secrets.token_urlsafe(24))],
        "segments": [(number, *row) for number, row in enumerate(material.segments)],
        "translations": [
            (n, row.segment, row.text, json.dumps(row.systems)) for n, row in enumerate(material.translations)
        ],
        "questions": [(number, *row) for number, row in enumerate(material.shuffled_questions())],
    }
    with atomically(path) as partial, closing(sqlite3.connect(partial)) as database, database:
        database.executescript(_SCHEMA)
        for table, rows in tables.items():
            database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
