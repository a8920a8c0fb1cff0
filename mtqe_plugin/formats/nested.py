"""Messages in nested maps and lists, whether JSON or YAML spells them."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mtqe_plugin.data import Severity
from mtqe_plugin.documents import MappedText, TextFile
from mtqe_plugin.formats.ignores import NO_FLAGS
from mtqe_plugin.formats.keyed import Catalogue, Message, duplicate
from mtqe_plugin.languages import language_named
from mtqe_plugin.text.cldr import CATEGORIES

# Every message below a key repeats it, so a long one would multiply.
MAX_KEY_CHARACTERS = 1000

_FORM_SUFFIX = re.compile(rf"_({'|'.join(CATEGORIES)}|plural|[0-5])$")
# The whole text is another message: vue-i18n's and slang's "@:key", i18next's "$t(key)".
_LINKS = re.compile(r"(?:@(?:\.\w+)?:[\w.{}()-]+ ?|\$t\([^()]*\) ?)+")
_MODIFIERS = re.compile(r"(?<=\w)\((?:plural|cardinal|ordinal|rich|map|context|param|interface|ignore)[^()]*\)$")


@dataclass(slots=True)
class Node:
    """A text, a map, a list, or with none of these a number or a truth value."""

    key: str  # in its map
    start: int
    text: MappedText | None = None
    children: list["Node"] | None = None
    is_list: bool = False

    def find(self, key: str) -> "Node | None":
        return next((child for child in self.children or () if child.key == key), None)

    def text_of(self, key: str) -> str:
        child = self.find(key)
        return child.text.text if child and child.text else ""


def nested_catalogue(
    file: TextFile, root: Node, flags_at: Callable[[int], frozenset[str]] = lambda _: NO_FLAGS
) -> Catalogue:
    """Its keys are joined by dots. A single key at the top that is a language declares the file's."""
    catalogue, flags = Catalogue(), NO_FLAGS
    if root.is_list and all(item.text_of("id") for item in root.children or ()):
        root = _by_id(root)
    if root.children and len(root.children) == 1 and root.children[0].text is None:
        (only,) = root.children
        # A section called "nav" is not Navajo.
        is_code = only.key[2:3] in "-_" or only.key in file.path.name.split(".")
        if not only.is_list and is_code and (language := language_named(only.key)):
            catalogue.language, root, flags = language, only, flags_at(only.start)
    _Flattener(file, catalogue, flags_at).add_children(root, "", "", flags)
    return catalogue


def _by_id(root: Node) -> Node:
    """go-i18n and Hugo list their messages, each with an `id` and a `translation`."""
    pairs = ((item, item.find("translation")) for item in root.children or ())
    return Node(
        "", 0, None, [Node(item.text_of("id"), item.start, own.text, own.children) for item, own in pairs if own]
    )


class _Flattener:
    def __init__(self, file: TextFile, catalogue: Catalogue, flags_at: Callable[[int], frozenset[str]]) -> None:
        self._file, self._catalogue, self._flags_at = file, catalogue, flags_at
        self._repeated_section: str | None = None

    def add_children(self, parent: Node, name: str, shape: str, flags: frozenset[str]) -> None:
        """`shape` holds the lengths of the lists above: items of lists that differ in length are no pairs."""
        children, sections = parent.children or [], set[str]()
        shape += f"\0{len(children)}" if parent.is_list else ""
        has_forms = bool(name) and all(child.key in CATEGORIES and child.text for child in children)
        for index, child in enumerate(children):
            if child.key.startswith("@") or child.key == "$schema":
                continue
            own = _MODIFIERS.sub("", child.key) if child.key.endswith(")") else child.key
            key = f"{name}[{index}]" if parent.is_list else f"{name}.{own}" if name else own
            inner_flags = flags | own_flags if (own_flags := self._flags_at(child.start)) else flags
            if child.text:
                message = self._message(child.text, inner_flags)
                if has_forms:
                    message.group, message.form = name + shape, own
                elif "_" in own and (suffix := _FORM_SUFFIX.search(own)):
                    message.group, message.form = key[: -len(suffix[0])] + shape, suffix[1]
                    message.flags |= {"plural-keys"}
                message.own_source = None if name else message.group or own
                self._catalogue.add(key + shape, message)
            elif child.children:
                if len(key) > MAX_KEY_CHARACTERS:
                    raise self._file.error(
                        child.start, f"this key is longer than the limit of {MAX_KEY_CHARACTERS:,} characters"
                    )
                self._repeated_section = key if key in sections else self._repeated_section
                sections.add(key)
                self.add_children(child, key, shape, inner_flags)

    def _message(self, text: MappedText, flags: frozenset[str]) -> Message:
        value = text.text
        message = Message(text, flags, is_excluded=value.startswith(("@", "$t(")) and bool(_LINKS.fullmatch(value)))
        if self._repeated_section is not None:
            message.faults, self._repeated_section = (duplicate(self._repeated_section, Severity.WARNING),), None
        return message
