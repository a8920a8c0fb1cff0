"""A study as one rater sees it. Nothing that leaves here tells which system made a translation."""

import random
import unicodedata
from collections import defaultdict
from typing import Any

from mtqe_plugin.errors import InputError
from mtqe_plugin.judge.study import PREFERENCE, VALUES, Study

_LONGEST_NAME = 60
# A longer wait is a break, not work.
_MOST_SECONDS = 600.0


class Screens:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._screens: dict[int, list[int]] = defaultdict(list)
        for number, question in enumerate(study.questions):
            self._screens[question.screen].append(number)

    def show(self, rater: str, screen: int | None = None) -> dict[str, Any]:
        """That screen, or else the rater's first unfinished one. Its number is None when all are done."""
        rater, material = _known_name(rater), self._study.material
        answers = {answer.question: answer for answer in self._study.answers(rater)}
        unfinished = [number for number, asked in self._screens.items() if not all(map(answers.__contains__, asked))]
        done = len(self._screens) - len(unfinished)
        shown: dict[str, Any] = {
            "rater": rater,
            "screen": next(iter(unfinished), None) if screen is None else screen,
            "done": done,
            "total": len(self._screens),
            "seconds": sum(answer.seconds for answer in answers.values()) / done if done else None,
        }
        if shown["screen"] is None:
            return shown
        translations, questions = self._layout(rater, shown["screen"])
        source, reference = material.segments[material.translations[translations[0]].segment]
        given = [(answers.get(question), sign) for question, sign in questions]
        return shown | {
            "mode": material.mode,
            "source_lang": material.source_lang,
            "target_lang": material.target_lang,
            "source": source,
            "reference": reference,
            "translations": [material.translations[number].text for number in translations],
            "values": [answer.value * sign if answer and answer.value is not None else None for answer, sign in given],
            "not_understood": any(answer and answer.value is None for answer, _ in given),
        }

    def answer(self, rater: str, screen: int, place: int, value: int | None, seconds: float) -> None:
        """`place` counts the screen's questions as shown. None is "I cannot understand the source", for them all."""
        rater = _known_name(rater)
        _, questions = self._layout(rater, screen)
        if place not in range(len(questions)) or not seconds >= 0:
            raise InputError("there is no such question")
        question, sign = questions[place]
        if value is not None and value not in VALUES[self._study.questions[question].scale]:
            raise InputError(f"{value} is not on the scale")
        values: dict[int, int | None] = dict.fromkeys(self._screens[screen])
        if value is not None:
            values = {question: value * sign}
        self._study.record(rater, values, min(seconds, _MOST_SECONDS))

    def _layout(self, rater: str, screen: int) -> tuple[list[int], list[tuple[int, int]]]:
        """The translations in this rater's order, and each question with -1 where its sides are swapped."""
        if screen not in self._screens:
            raise InputError("there is no such sentence")
        asked = {number: self._study.questions[number] for number in self._screens[screen]}
        translations = sorted({t for q in asked.values() for t in (q.translation, q.rival) if t is not None})
        random.Random(f"{self._study.token}:{rater}:{screen}").shuffle(translations)
        return translations, [
            (number, -1 if question.scale == PREFERENCE and place else 1)
            for place, translation in enumerate(translations)
            for number, question in asked.items()
            if question.translation == translation
        ]


def _known_name(typed: str) -> str:
    """Whoever comes back as "anna " is still Anna."""
    name = " ".join(unicodedata.normalize("NFC", typed).split()).lower()
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise InputError(f"a name has 1 to {_LONGEST_NAME} printable characters")
    return name
