"""A word typed twice, or a decoder that loops."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mtqe_plugin.data import Finding, Segment, Severity, Span
from mtqe_plugin.languages import base_language
from mtqe_plugin.text.masking import MASK, masked
from mtqe_plugin.text.terms import UNSPACED

_TOKEN = re.compile(rf"""[{UNSPACED}]|[^\s.,;:!?…"“”„«»()、。，！？；：।،{UNSPACED}]+""")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_LONGEST_UNIT = 60

# Saying a word twice is grammar in these.
_REDUPLICATING = frozenset(
    "hi ur bn as or pa gu mr ne si ta te kn ml mai sd ks fa ps ckb ku tg tr az kk ky uz tk tt ug mn hy ka "
    "eu id ms jv su fil ceb vi ko sw yo ig ha zu xh am so mg mi haw sm to ht wo ff rw lg mt sq".split()
)
# Words that rightly meet themselves: pronouns, articles, particles.
_MAY_DOUBLE = {
    language: frozenset(words.split())
    for language, words in {
        "en": "that had is do her very so no bye many really long",
        "de": "die der das den dem des sie ihr ist sein zu an auf aus ein vor mit sehr als werden haben wie",
        "nl": "dat die je het ze zijn was is in op er aan uit voor van te een of om over met maar weer naar",
        "af": "nie is het dat die sy in op",
        "fr": "nous vous faire en très",
        "es": "muy que sí no ve",
        "ca": "que es la",
        "pt": "se para como muito",
        "it": "piano via man così sei passo poco quasi ora",
        "ro": "a o ai la mai care are",
        "sv": "om det de den var för till på i så med av har är att en sig",
        "da": "om det de den der for til på i så med af har er at en",
        "no": "om det de den for til på i så med av har er at en",
        "is": "að á í sem við það",
        "fi": "on se sitä niin",
        "et": "on see",
        "hu": "az is ki meg már nem egy",
        "cs": "se je to ty jí s",
        "sk": "sa je to si",
        "sl": "je se da",
        "hr": "je se da to",
        "sr": "je se da to је се да то",
        "pl": "to nie",
        "bg": "се си е да го",
        "mk": "се си е да го",
        "ru": "есть очень чуть том то",
        "uk": "що як дуже",
        "lv": "ir",
        "el": "το του της τη την τα τον τους των με σιγά είναι",
        "ga": "a an go ar sé",
        "cy": "yn i y",
        "he": "את עם של אם לאט אט",
        "ar": "من ما أن عن إن بي سي إم إس دي",
    }.items()
}
_SAME_GRAMMAR = {"nb": "no", "nn": "no", "bs": "hr", "gl": "pt"}


class _Repeat(NamedTuple):
    start: int  # in tokens
    length: int
    times: int


class RepetitionCheck:
    def check(self, segment: Segment) -> list[Finding]:
        target = masked(segment.target)
        tokens = _TOKEN.findall(target.lower())
        if len(set(tokens)) == len(tokens) or not (repeats := list(_repeats(tokens))):
            return []
        spans = [Span(*token.span()) for token in _TOKEN.finditer(target)]
        source = masked(segment.source).lower().replace("-", " ")
        source_tokens = _TOKEN.findall(source)
        intended = max((repeat.times for repeat in _repeats(source_tokens)), default=1)
        for start, length, times in repeats if len(spans) == len(tokens) else ():
            end = start + length * times
            unit = Span(spans[start].start, spans[start + length - 1].end).of(target)
            whole, surplus = (
                Span(edge, spans[end - 1].end) for edge in (spans[start].start, spans[start + length - 1].end)
            )
            if times <= intended or not any(map(str.isalpha, unit)):
                continue
            if unit.isupper() and whole.of(target).count(unit) < times:
                continue  # A command's ARGUMENT, and then the word itself.
            if _is_loop(unit, length, times, source_tokens.count(unit.lower())) and MASK not in unit.strip(MASK):
                message = f"'{unit[:_LONGEST_UNIT]}' is repeated {times} times; translate the source again."
                return [Finding("repetition-loop", Severity.WARNING, message, (surplus,))]
            if times == 2 and _is_slip(unit, length, whole, target, source, segment.target_lang):
                message = f"'{unit[:_LONGEST_UNIT]}' is written twice; remove one."
                return [Finding("repetition-word", Severity.WARNING, message, (surplus,))]
        return []


def _repeats(tokens: list[str]) -> Iterator[_Repeat]:
    """Runs of a unit, found from the distance between equal tokens."""
    last: dict[str, int] = {}
    done = 0
    for index, token in enumerate(tokens):
        start = last.get(token, -1)
        last[token] = index
        length = index - start
        if start < done or length > _LONGEST_UNIT:
            continue
        end = index + 1
        if (
            (start == done or tokens[start - 1] != tokens[index - 1])
            and length > 1
            and tokens[end : end + 1] != [tokens[start + 1]]
        ):
            continue
        while end < len(tokens) and tokens[end] == tokens[end - length]:
            end += 1
        while start > done and tokens[start - 1] == tokens[start - 1 + length]:
            start -= 1
        if (times := (end - start) // length) > 1:
            yield _Repeat(start, length, times)
            # A doubled letter may be only a part of a longer unit.
            done = end if times > 2 or length > 1 else done


def _is_loop(unit: str, length: int, times: int, times_in_source: int) -> bool:
    if _IS_UNSPACED.match(unit):
        return times >= (6 if length == 1 else 4 if length == 2 else 3)
    return times >= (3 if len(unit) > 2 else 4) and times > times_in_source


def _is_slip(unit: str, length: int, whole: Span, target: str, source: str, language: str | None) -> bool:
    if MASK in unit or not unit.replace(" ", "").replace("'", "").isalpha():
        return False
    text = whole.of(target)
    first, gap, second = text[: len(unit)], text[len(unit) : -len(unit)], text[-len(unit) :]
    if _IS_UNSPACED.search(unit):
        return length >= (8 if unit < "\u3000" else 4) and not gap and not re.search("[ぁ-ゖ]", unit)
    if length > 3:
        return len(gap) < 3
    # Capitals make a name, or another word: "Sie sie", "Bora Bora".
    begins_sentence = not target[: whole.start].strip() or target[: whole.start].rstrip()[-1] in ".!?:"
    is_same = (first == second and (not first[0].isupper() or language == "de")) or (
        begins_sentence and second.islower()
    )
    if gap not in (" ", "\u00a0") or not is_same or not language:
        return False
    if len(unit) < 2 and not re.fullmatch(r"\s\w \w \w{3}", target[max(whole.start - 1, 0) : whole.end + 4]):
        return False
    base = base_language(language)
    if base in _REDUPLICATING or (len(unit) > 1 and re.search(rf"\b{re.escape(unit.lower())}\b", source)):
        return False
    return unit.lower() not in _MAY_DOUBLE.get(_SAME_GRAMMAR.get(base, base), ())
