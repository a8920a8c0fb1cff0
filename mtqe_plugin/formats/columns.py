"""What the columns of a table, or the fields of a record, hold: told by their names."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from mtqe_plugin.data import Segment, State
from mtqe_plugin.documents import Entry, MappedText
from mtqe_plugin.formats.ignores import ignore_flags
from mtqe_plugin.languages import closest_language, language_described, language_named, normalize

_SOURCES = ("source", "src", "original", "msgid")
# Where several are there, the first is checked.
_TARGETS = ("hypothesis", "hyp", "prediction", "target", "tgt", "trg", "translation", "translated", "msgstr", "mt")
# A blank from a machine is its translation; from a person it is work still to do.
_MACHINE_TARGETS = ("hypothesis", "hyp", "prediction", "mt")
_EXTRAS = {
    "key": "key id identifier name context msgctxt",
    "note": "note notes comment comments description",
    "flags": "flags",
    "reference": "reference references ref refs",
    "pair": "lp langpair languagepair",
    "source_lang": "sourcelang sourcelanguage sourcelocale srclang",
    "target_lang": "targetlang targetlanguage targetlocale tgtlang trglang lang language locale",
    "graph": "weight",
}
_EXTRA_OF = {name: extra for extra, names in _EXTRAS.items() for name in names.split()}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_FILLERS = {"text", "string", "segment", "sentence", "phrase", "label", "value", "message", "machine", "output"}
_IN_BRACKETS = re.compile(r"[(\[]([\w-]+)[)\]]\s*$")
_PROSE = re.compile(r"[^\W\d_][,.:]? [^\W\d_]|[^\W\d_\x00-\x7f]")
_LONGEST_NAME = 60
_MOST_LISTED = 10

_Column = tuple[int, str | None]  # its index and its language


@dataclass(frozen=True)
class Columns:
    source: _Column
    targets: tuple[_Column, ...]
    extras: dict[str, int]
    is_machine_output: bool = False
    notes: tuple[str, ...] = ()  # what was chosen where the names leave a choice

    @property
    def names_languages(self) -> bool:
        return bool(self.targets[0][1] or self.extras.keys() & {"pair", "target_lang"})

    def entries(self, cell: Callable[[int], MappedText], *, blank_is_output: bool = False) -> Iterator[Entry]:
        extras = {extra: cell(index).text.strip() for extra, index in self.extras.items()}
        pair = re.split("[-_]", extras["pair"], maxsplit=1) if extras.get("pair") else ["", ""]
        source_lang = self.source[1] or extras.get("source_lang") or pair[0]
        flags = ignore_flags(extras.get("note", "")).union(extras.get("flags", "").replace(",", " ").split())
        references = (extras["reference"],) if extras.get("reference") else ()
        source = cell(self.source[0])
        for index, language in self.targets:
            target = cell(index)
            is_done = target.text or blank_is_output or self.is_machine_output
            state = State.TRANSLATED if is_done else State.UNTRANSLATED
            target_lang = language or extras.get("target_lang") or pair[-1]
            segment = Segment(source.text, target.text, source_lang, target_lang, flags, state, None, references)
            yield Entry(segment, source, target, extras.get("key") or None)


@lru_cache(maxsize=64)
def find_columns(names: tuple[str, ...], source_lang: str | None, target_lang: str | None) -> Columns | None:
    """None unless the names tell a source and a target apart."""
    roles: dict[str, list[_Column]] = {}
    extras: dict[str, int] = {}
    unknown: list[str] = []
    for index, name in enumerate(names):
        role, language = _meaning(name) if len(name) <= _LONGEST_NAME else ("", None)
        if name.lower() in ("id", "no"):  # They number the rows, unless they stand among languages.
            is_language = "" in roles and ("key" in extras or len(names) == 2 or name == "no")
            role = "" if is_language else "key"
        if role in _EXTRAS:
            extras.setdefault(role, index)
        elif role or language:
            roles.setdefault(role, []).append((index, language))
        elif name:
            unknown.append(name)
    spoken = roles.get("", [])
    if len(spoken) > 1 and "mt" in roles and not roles.keys() & _SOURCES:
        spoken += [(index, "mt") for index, _ in roles.pop("mt")]
    if len(spoken) > 1 and roles.get("translated", [(0, "")])[0][1] is None:
        del roles["translated"]  # Beside languages it says yes or no.
    sources, named = [role for role in _SOURCES if role in roles], [role for role in _TARGETS if role in roles]
    notes = [
        f"'{names[roles[role][0][0]]}' is not checked, only '{names[roles[named[0]][0][0]]}'" for role in named[1:]
    ]
    # A sheet in several languages may have a column "Source" for where a text is from.
    if spoken and (not sources or (not named and closest_language("en", [tag for _, tag in spoken]) is not None)):
        tags = [language for _, language in spoken]
        if (chosen := _source_among(tags, source_lang, target_lang)) is None and len(tags) > 1 and tags[0] != "en":
            notes.append(f"its first language, {tags[0]}, is taken for the source; if it is not, give --source-lang")
        source = spoken.pop(chosen or 0)
    elif sources:
        source = roles[sources[0]][0]
    else:
        return None
    targets = roles[named[0]] if named else spoken
    # "source, target, weight" are the edges of a graph.
    if not targets or "graph" in extras:
        return None
    if all(language for _, language in targets):
        taken = {source[1], *(language for _, language in targets)}
        targets = sorted(targets + [column for column in spoken if column[1] not in taken])
    else:
        unknown = []
    if left_out := [names[index] for index, language in spoken if (index, language) not in targets] + unknown:
        listed = ", ".join(f"'{name[:_LONGEST_NAME]}'" for name in left_out[:_MOST_LISTED])
        notes.append(f"not checked: {listed}; a column of translations needs a name such as 'de' or 'target_de'")
    return Columns(source, tuple(targets), extras, bool(named) and named[0] in _MACHINE_TARGETS, tuple(notes))


def _source_among(languages: Sequence[str | None], source_lang: str | None, target_lang: str | None) -> int | None:
    """Two columns are in the order of translating. More may be in the order of the alphabet."""
    if source_lang or len(languages) > 2:
        return closest_language(source_lang or "en", languages)
    target = closest_language(target_lang, languages) if target_lang and len(languages) == 2 else None
    return None if target is None else 1 - target


def _meaning(name: str) -> tuple[str, str | None]:
    """The role and language in `Source`, `target_de`, `German (de-AT)` or `text_fr`."""
    if language := language_described(name):
        return "", language
    words = [word for word in _WORD.findall(name) if word.lower() not in _FILLERS]
    if extra := _EXTRA_OF.get("".join(words).lower()):
        return extra, language_named(name)
    role = next((word.lower() for word in words[:1] + words[-1:] if word.lower() in (*_SOURCES, *_TARGETS)), "")
    rest = [word for word in words if word.lower() != role]
    if not rest:
        return role, None
    bracketed = _IN_BRACKETS.search(name)
    language = (
        language_named("-".join(rest)) if rest[0].lower() not in ("id", "no", "to") or name.lower() == rest[0] else None
    )
    if bracketed and not language and (role or normalize(rest[0])):
        language = language_named(bracketed[1]) or language_named(rest[0])
    return (role, language) if language else ("", None)


def is_prose(entries: Sequence[Entry]) -> bool:
    """Whether these are texts, and not the names, paths or numbers that other tables have under such headings."""
    return any(_PROSE.search(entry.segment.source) or _PROSE.search(entry.segment.target) for entry in entries[:1000])
