"""The syntax of a PO file: its messages, with each string mapped to the file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from mtqe_plugin.documents import MappedText, TextFile
from mtqe_plugin.formats.ignores import ignore_flags

_TOKEN = re.compile(
    r"""\s*(?:
        "(?P<string>[^"\\\r\n]*(?:\\[^\r\n][^"\\\r\n]*)*)"
      | (?P<comment>(?:\#|domain[ \t]+")[^\r\n]*)
      | (?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*\d{1,3}\s*\])?)(?!\w)
      | (?P<other>\S{1,30})
      | \Z
    )""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"(?P<bytes>(?:\\(?:[0-7]{1,3}|x[0-9A-Fa-f]{1,2}))+)|\\(?P<letter>.)")
_ESCAPED = dict(zip("ntrabfv\"\\'?", "\n\t\r\a\b\f\v\"\\'?", strict=True))
_MAY_FOLLOW = {
    "": ("msgctxt", "msgid"),
    "msgctxt": ("msgid",),
    "msgid": ("msgstr", "msgid_plural"),
    "msgid_plural": ("msgstr[0]",),
}


@dataclass
class Message:
    """`strings` is keyed by `msgctxt`, `msgid`, `msgid_plural`, `msgstr` and `msgstr[n]`."""

    flags: set[str] = field(default_factory=set)
    strings: dict[str, MappedText] = field(default_factory=dict)


def parse_messages(file: TextFile, charset: str) -> Iterator[Message]:
    """The live messages, header included. Obsolete ones (`#~`) are comments."""
    message, flags = Message(), set[str]()
    keyword, keyword_start, is_open = "", 0, False
    for token in _TOKEN.finditer(file.text):
        kind = token.lastgroup
        start = token.start(kind) if kind else keyword_start
        if kind == "string":
            if not is_open:
                raise file.error(start - 1, "this string belongs to no msgid or msgstr")
            if keyword not in message.strings:
                message.strings[keyword] = MappedText(start)
            _append_unescaped(message.strings[keyword], token["string"], start, file, charset)
            continue
        if kind == "other":
            raise file.error(start, _describe_stray(token["other"], file.text[start - 1 : start]))
        if keyword and keyword not in message.strings:
            raise file.error(keyword_start, f"{keyword} needs a string in double quotes")
        is_open = kind == "keyword"
        if kind == "comment":
            if token["comment"].startswith(("#,", "#=")):
                flags.update(flag.strip() for flag in token["comment"][2:].split(","))
            elif token["comment"].startswith("#~"):
                flags.clear()
            elif token["comment"][1:2] not in ":|":
                flags |= ignore_flags(token["comment"])
            continue
        found = "".join(token["keyword"].split()) if is_open else ""
        if keyword.startswith("msgstr") and not found.startswith("msgstr"):
            yield message
            message, keyword = Message(), ""
        if (found or keyword) and found not in (expected := _expected_after(keyword)):
            raise file.error(start, f"expected {' or '.join(expected)}, but found {found or 'the end of the file'}")
        if not keyword:
            message.flags, flags = flags, set()
        keyword, keyword_start = found, start


def _expected_after(keyword: str) -> tuple[str, ...]:
    if keyword.startswith("msgstr["):
        return (f"msgstr[{int(keyword[7:-1]) + 1}]", "msgid")
    return _MAY_FOLLOW.get(keyword, ("msgid",))


def _describe_stray(text: str, before: str) -> str:
    if text.startswith('"'):
        return 'this string has no closing quote on its line; write a quote inside a string as \\"'
    if text.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return "this is a merge conflict marker; resolve the conflict"
    hint = '; write a quote inside a string as \\"' if before == '"' else "; expected msgid, msgstr or a quoted string"
    return f"unexpected '{text}'{hint}"


def _append_unescaped(mapped: MappedText, raw: str, offset: int, file: TextFile, charset: str) -> None:
    done = 0
    for escape in _ESCAPE.finditer(raw) if "\\" in raw else ():
        start = offset + escape.start()
        mapped.append(raw[done : escape.start()], offset + done)
        try:
            if escape["letter"]:
                value = _ESCAPED[escape["letter"]]
            else:
                numbers = escape["bytes"].split("\\")[1:]
                value = bytes(int(n[1:], 16) if n[0] == "x" else int(n, 8) for n in numbers).decode(charset)
        except (KeyError, ValueError) as error:
            raise file.error(start, f"'{escape[0][:16]}' is no valid escape; write a backslash as \\\\") from error
        mapped.append(value, start, offset + escape.end())
        done = escape.end()
    mapped.append(raw[done:], offset + done)
