"""mteval-v13a.pl's scores and report."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple

from mtqe_plugin.errors import InputError
from mtqe_plugin.metrics.base import ratio
from mtqe_plugin.metrics.bleu import Bleu, brevity_penalty
from mtqe_plugin.metrics.nist import Nist
from mtqe_plugin.metrics.tokenizers import Tokenizer
from mtqe_plugin.toolkits.nist_sets import Key, Sets

_ORDERS = 9
_REPORTED_ORDER = {"NIST": 5, "BLEU": 4}
_RULE = f"\n# {'-' * 72}"


@dataclass(frozen=True)
class Choices:
    methods: Sequence[str]
    detail: int
    keep_case: bool
    international: bool
    split_non_ascii: bool
    shortest: bool
    smoothing: bool


class _Curve(NamedTuple):
    individual: list[float]  # by order
    cumulative: list[float]


class Evaluation:
    def __init__(self, source: Sets, references: Sets, systems: Sets, choices: Choices) -> None:
        sources = source.texts[source.attributes["setid"]]
        for sets in (references, systems):
            _require_parallel(sets, source, sources)
        self._attributes, self._choices = systems.attributes, choices
        self._keys = sorted(sources, key=lambda key: (key[0], len(key[1]), key[1]))
        tokenize = _tokenizer(choices)
        self._references, self._systems = (
            {name: {key: tokenize(text) for key, text in texts.items()} for name, texts in sorted(sets.texts.items())}
            for sets in (references, systems)
        )
        self._nist = Nist(tokenize="none", case_sensitive=True, max_ngram_order=_ORDERS)
        self._rows = self._count()

    def _count(self) -> dict[tuple[str, str], dict[Key, list[float]]]:
        """By method and system. NIST's weights also come from the documents that only the references have."""
        keys = list(dict.fromkeys(key for texts in self._references.values() for key in texts))
        wanted = [[texts[key] for texts in self._references.values() if key in texts] for key in keys]
        given = [[texts.get(key, "") for key in keys] for texts in self._systems.values()]
        metrics = {"NIST": self._nist, "BLEU": Bleu(tokenize="none", max_ngram_order=_ORDERS)}
        rows = {}
        for method in self._choices.methods:
            for system, (lengths, closest, *counts) in zip(
                self._systems, metrics[method].statistics(given, wanted), strict=True
            ):
                if method == "BLEU" and self._choices.shortest:
                    closest = [min(len(text.split()) for text in texts) for texts in wanted]
                rows[method, system] = dict(
                    zip(keys, map(list, zip(lengths, closest, *counts, strict=True)), strict=True)
                )
        return rows

    def report(self) -> Iterator[str]:
        name = self._attributes["setid"]
        yield f"  Evaluation of {self._attributes['srclang']}-to-{self._attributes['trglang']} translation using:"
        yield f'    src set "{name}" ({len(self._documents())} docs, {len(self._keys)} segs)'
        yield f'    ref set "{name}" ({len(self._references)} refs)'
        yield f'    tst set "{name}" ({len(self._systems)} systems)\n'
        for system in self._systems:
            for method in self._choices.methods:
                yield from self._details(method, system)
        for system in self._systems:
            scores = "  ".join(f"{m} score = {self._score(m, system, self._keys):.4f}" for m in self._choices.methods)
            before, after = {"BLEU": ("\n", ""), "NIST": ("", " ")}.get("".join(self._choices.methods), ("", ""))
            yield f'{before}{scores}{after} for system "{system}"'
        yield from self._tables()

    def matr_files(self) -> dict[str, list[str]]:
        """The lines of each file of --metricsMATR."""
        levels: dict[str, Sequence[tuple[Sequence[str], list[Key]]]] = {
            "sys": [((), self._keys)],
            "doc": [((document,), keys) for document, keys in self._documents().items()],
            "seg": [(key, [key]) for key in self._keys],
        }
        return {
            f"{method}-{level}.scr": [
                "\t".join([self._attributes["setid"], system, *ids, f"{self._score(method, system, keys):.15g}"])
                for system in self._systems
                for ids, keys in parts
            ]
            for method in self._choices.methods
            for level, parts in levels.items()
        }

    def _details(self, method: str, system: str) -> Iterator[str]:
        detail, order = self._choices.detail, _REPORTED_ORDER[method]
        for document, keys in self._documents().items() if detail else ():
            for key in keys if detail >= 2 else ():
                if detail >= 3:
                    yield from (f"ref '{name}', seg {key[1]}: {texts[key]}" for name, texts in self._references.items())
                    yield f"sys '{system}', seg {key[1]}: {self._systems[system][key]}"
                score, words = self._score(method, system, [key]), self._rows[method, system][key][0]
                place = f'segment {key[1]} of document "{document}" ({words:.0f} words)'
                yield f'  {method} score using {order}-grams = {score:.4f} for system "{system}" on {place}'
            score, words = self._score(method, system, keys), self._totals(method, system, keys)[0]
            place = f'document "{document}" ({len(keys)} segments, {words:.0f} words)'
            yield f'{method} score using   {order}-grams = {score:.4f} for system "{system}" on {place}'
        if method == "BLEU" and self._choices.smoothing:
            length, wanted, *_ = self._totals(method, system, self._keys)
            penalty = math.log(factor) if (factor := brevity_penalty(length, wanted)) else -math.inf
            yield f"length ratio: {ratio(length, wanted):.15g} ({length}/{wanted}), penalty (log): {penalty:.15g}"

    def _tables(self) -> Iterator[str]:
        for side, title in enumerate(("\nIndividual", "Cumulative")):
            yield _RULE
            yield f"{title} N-gram scoring"
            yield "     " + "".join(f"   {order}-gram" for order in range(1, _ORDERS + 1))
            yield "     " + "   ------" * _ORDERS
            for method in _REPORTED_ORDER:
                for system in self._systems if method in self._choices.methods else ():
                    scores = "".join(f"  {score:.4f} " for score in self._curve(method, system, self._keys)[side])
                    yield f' {method}:{scores} "{system}"'
                if method == "NIST" and (side or method in self._choices.methods):
                    yield ""

    def _documents(self) -> dict[str, list[Key]]:
        return {document: list(keys) for document, keys in groupby(self._keys, lambda key: key[0])}

    def _totals(self, method: str, system: str, keys: Sequence[Key]) -> list[float]:
        return [sum(column) for column in zip(*(self._rows[method, system][key] for key in keys), strict=True)]

    def _score(self, method: str, system: str, keys: Sequence[Key]) -> float:
        return self._curve(method, system, keys).cumulative[_REPORTED_ORDER[method] - 1]

    def _curve(self, method: str, system: str, keys: Sequence[Key]) -> _Curve:
        totals = self._totals(method, system, keys)
        if method == "BLEU":
            return _bleu_curve(totals, self._choices.smoothing)
        parts = self._nist.by_order(totals)
        return _Curve(parts, list(accumulate(parts)))


def _bleu_curve(totals: Sequence[float], smoothing: bool) -> _Curve:
    """Unlike sacrebleu, mteval smooths even where no word matches, and lets an order without n-grams count as 1."""
    length, reference_length, *counts = totals
    precisions, halves = [], 1
    for matches, ngrams in zip(counts[:_ORDERS], counts[_ORDERS:], strict=True):
        if matches or not smoothing:
            precisions.append(ratio(matches, ngrams))
        else:
            halves *= 2
            precisions.append(1 / (halves * ngrams) if ngrams else 1)
    penalty = brevity_penalty(length, reference_length)
    return _Curve(precisions, [penalty * math.prod(precisions[:n]) ** (1 / n) for n in range(1, _ORDERS + 1)])


def _tokenizer(choices: Choices) -> Callable[[str], str]:
    if not choices.international:
        words = Tokenizer.choose("13a", None, lowercase_ascii=not choices.keep_case).words
        return lambda text: " ".join(words(text))
    words = Tokenizer.choose("intl", None, lowercase=not choices.keep_case).words
    escapes = {"<skipped>": "", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">", "&apos;": "'"}

    def tokenize(text: str) -> str:
        for escape, character in escapes.items():
            text = text.replace(escape, character)
        return " ".join(words(re.sub(r"[^\0-\x7f]", r" \g<0> ", text) if choices.split_non_ascii else text))

    return tokenize


def _require_parallel(sets: Sets, source: Sets, sources: dict[Key, str]) -> None:
    for name in ("setid", "srclang"):
        if (found := sets.attributes[name]) != (wanted := source.attributes[name]):
            raise InputError(f"has the {name} '{found}', but {source.path} has '{wanted}'", sets.path)
    documents = {document for document, _ in sources}
    for owner, texts in sets.texts.items():
        keys = {key for key in texts if key[0] in documents}
        if odd := min(keys ^ sources.keys(), default=None):
            counts = f"'{owner}' has {len(keys)} segments, and {source.path} has {len(sources)}"
            raise InputError(f"{counts}; only one of them has segment {odd[1]} of document '{odd[0]}'", sets.path)
