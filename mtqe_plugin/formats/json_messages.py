"""Messages in JSON: nested or flat, i18next, browser extensions, FormatJS, and Flutter's ARB."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from mtqe_plugin.documents import TextFile
from mtqe_plugin.files import Files
from mtqe_plugin.formats.conventions import in_source_language, places
from mtqe_plugin.formats.ignores import ignore_flags
from mtqe_plugin.formats.json_tree import parse_json
from mtqe_plugin.formats.keyed import Catalogue, KeyedFormat, Message
from mtqe_plugin.formats.nested import Node, nested_catalogue
from mtqe_plugin.formats.protocols import Pairing
from mtqe_plugin.languages import language_of_path, normalize

_TEXT_FIELDS = ("message", "defaultMessage", "string")
_NOTE_FIELDS = ("description", "comment", "developer_comment")
_FIELDS = {*_TEXT_FIELDS, *_NOTE_FIELDS, "placeholders", "context", "character_limit", "hash"}


class JsonFormat(KeyedFormat):
    is_suffix_its_own = False
    zero_is_exact = True

    def sources(self, path: Path, source_lang: str | None, files: Files) -> Iterator[Pairing]:
        for place in places(path):
            if place.before.endswith(f"_locales{os.sep}") and not source_lang:
                manifest = Path(place.before).with_name("manifest.json")
                source_lang = normalize(_setting(manifest, r'"default_locale"\s*:\s*"([\w-]+)"', files))
            yield from in_source_language([place], source_lang)
            # Shopify's en.default.json; VS Code's package.nls.json and bundle.l10n.json.
            yield place.pairing(f"{source_lang or 'en'}.default", source_lang or "en")
            has_domain = not place.before.endswith(os.sep)
            if has_domain and (place.is_in_locale_folder or place.before.endswith((".nls.", ".l10n."))):
                yield place.pairing("", None)

    def catalogue(self, file: TextFile) -> Catalogue:
        root = _root(file)
        members = root.children or []
        if not members or not all(map(_is_described_message, members)):
            return nested_catalogue(file, root)
        catalogue = Catalogue()
        for member in members:
            text = next(field.text for field in member.children or () if field.key in _TEXT_FIELDS and field.text)
            catalogue.add(member.key, Message(text, ignore_flags("\n".join(map(member.text_of, _NOTE_FIELDS)))))
        return catalogue


class ArbFormat(KeyedFormat):
    def sources(self, path: Path, source_lang: str | None, files: Files) -> Iterator[Pairing]:
        settings = (folder / "l10n.yaml" for folder in Path(os.path.abspath(path)).parents)
        nearest = None if source_lang else next(filter(files.exists, settings), None)
        if nearest and (name := _setting(nearest, r"""(?m)^template-arb-file: *["']?([\w.-]+\.arb)""", files)):
            yield Pairing(template := path.with_name(name), language_of_path(template))
        yield from super().sources(path, source_lang, files)
        # The intl tools extract to intl_messages.arb.
        yield Pairing(path.with_name("intl_messages.arb"))

    def catalogue(self, file: TextFile) -> Catalogue:
        root = _root(file)
        members = root.children or []
        notes = {member.key[1:]: member.text_of("description") for member in members if member.key.startswith("@")}
        catalogue = Catalogue(language=normalize(root.text_of("@@locale")), flags=frozenset({"arb-format"}))
        for member in members:
            if member.text and not member.key.startswith("@"):
                catalogue.add(member.key, Message(member.text, ignore_flags(notes.get(member.key, ""))))
        return catalogue


def _root(file: TextFile) -> Node:
    return parse_json(file)[0] if file.text.strip() else Node("", 0)


def _is_described_message(member: Node) -> bool:
    fields = member.children or ()
    return any(field.key in _TEXT_FIELDS and field.text for field in fields) and all(
        field.key in _FIELDS for field in fields
    )


def _setting(path: Path, pattern: str, files: Files) -> str:
    """One value from another tool's settings, whose faults are not mtqe's to report."""
    found = files.exists(path) and re.search(pattern, files.read_bytes(path).decode("utf-8-sig", "replace"))
    return found[1] if found else ""
