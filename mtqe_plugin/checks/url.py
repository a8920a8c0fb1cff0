"""Web and e-mail addresses that a translation changes, loses or invents."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from mtqe_plugin.data import Finding, Segment, Severity, Span
from mtqe_plugin.languages import base_language
from mtqe_plugin.text.masking import EMAIL, EXAMPLE, URL
from mtqe_plugin.text.prose import is_blank
from mtqe_plugin.text.tags import MARKDOWN_LINK

_MAY_HOLD_ADDRESS = re.compile(r"://|@|www\.|href|src|\]\(|\.(?:com|org|net)")
_BARE_DOMAIN = r"(?<![A-Za-z0-9@./-])(?:[a-z0-9-]{2,63}\.){1,4}(?:com|org|net)(?![A-Za-z0-9]|\.\w)(?:/[\w/.-]*)?"
_ADDRESS = re.compile(
    rf"""\b(?:href|src)\s*=\s*(["'])(?P<link>(?:(?!\1)[^<>]){{1,1000}})\1|{URL}|{EMAIL}|{_BARE_DOMAIN}"""
)
_PLACEHOLDER = re.compile(r"%\([^()]*\)\w|%\d\$\w|%[sd@]|%\w{3,}%|[$%]?\{+[^{}]*\}+")
# Samples that show a reader what to type, which translators put into their own words.
_SAMPLE = re.compile(
    r"(?:e?-?mail|(?:user|first|your|my)?[._-]?(?:name|e?mail)?|you|me|some(?:one|body)|example|j(?:ohn|ane|oe)[\w.]*|foo)@.*"
    r"|(?:\w+://)?(?:www\.)?(?:example|(?:my|your|some)-?\w*|domain|host(?:name)?|server|site)(?:\.\w+)?/?",
    re.I,
)
_OF_THE_TRANSLATORS = re.compile(r"translat|bug", re.I)
_GLUING_ENDINGS = ("fi", "et")  # "example.comissa"
_MOST_FINDINGS = 5


class _Address(NamedTuple):
    text: str
    span: Span
    is_markup: bool  # what the markup rule misses together with its tag or link


class UrlCheck:
    def check(self, segment: Segment) -> list[Finding]:
        if not _MAY_HOLD_ADDRESS.search(segment.source) and "://" not in segment.target:
            return []
        return [] if is_blank(segment.target) else list(islice(_differences(segment), _MOST_FINDINGS))


def _differences(segment: Segment) -> Iterator[Finding]:
    languages = "|".join({base_language(tag) for tag in (segment.source_lang or "en", segment.target_lang or "en")})
    source, target = _addresses(segment.source), _addresses(segment.target)
    before, now = ({_essence(address.text, languages): address for address in side} for side in (source, target))
    added = [new for essence, new in now.items() if essence not in before]
    for essence, old in before.items():
        if essence in now or not essence or _stands_in(old.text, segment.target, segment.target_lang):
            continue
        new = next((new for new in added if ("@" in new.text) == ("@" in old.text)), None)
        if new:
            added.remove(new)
        if _is_sample(old, segment.source) and (new or "." in segment.target.rstrip(".")):
            continue
        if new:
            message = f"The address {new.text} is {old.text} in the source; write it as the source does."
            is_certain = len(source) == len(target) == 1 and new.is_markup
            yield Finding(
                "url-changed", Severity.WARNING, message, (new.span,), (old.span,), old.text if is_certain else None
            )
        elif not old.is_markup:
            message = f"The address {old.text} is missing or broken; put it back, exactly as the source writes it."
            yield Finding("url-missing", Severity.WARNING, message, (), (old.span,))
    if not source and not _OF_THE_TRANSLATORS.search(segment.source):
        for new in (new for new in added if "://" in new.text and not new.is_markup and "://" not in segment.source):
            yield Finding(
                "url-extra", Severity.WARNING, f"The source has no address {new.text}; remove it.", (new.span,)
            )


def _is_sample(address: _Address, source: str) -> bool:
    is_introduced = EXAMPLE.search(source, max(address.span.start - 40, 0), address.span.start)
    is_made_up = re.search("example|domain|site", address.text) and (is_introduced or address.text == source.strip())
    return bool(is_made_up or _SAMPLE.fullmatch(address.text) or re.search("translation bugs", source))


def _addresses(text: str) -> list[_Address]:
    links = [_Address(link["address"], Span(*link.span("address")), True) for link in MARKDOWN_LINK.finditer(text)]
    starts = {link.span.start for link in links}
    found = []
    for match in _ADDRESS.finditer(text):
        if match["link"]:
            found.append(_Address(match["link"], Span(*match.span("link")), True))
        elif match.start() not in starts:
            address = match[0].partition("](")[0].rstrip(".,;:!?'*_]")
            if address.count(")") > address.count("("):
                address = address[: address.rindex(")")].rstrip(".,;:!?'")
            found.append(_Address(address, Span(match.start(), match.start() + len(address)), False))
    return links + found


def _essence(address: str, languages: str) -> str:
    """Without what may change: the language of the page, and placeholders, which have a rule of their own."""
    address = unquote(_PLACEHOLDER.sub("", address)).replace("&amp;", "&")
    host, slash, path = re.sub(r"^(?:https?://)?(?:www\.)?", "", address).partition("/")
    if host.endswith(".wikipedia.org"):
        return "wikipedia.org"
    code = rf"(?:{languages})(?:[-_][A-Za-z]{{2,4}})?"
    address = re.sub(rf"[?&](?:hl|lang|language|locale)={code}\b", "", host.lower() + slash + path)
    return re.sub(rf"^{code}\.|(?<=[/.]){code}(?:[/.]|$)", "", address).rstrip("/")


def _stands_in(address: str, target: str, language: str | None) -> bool:
    """Perhaps with a case ending, as in "example.org-on" or "example.org:ssa"."""
    ending = r"(?![A-Za-z0-9_/=%]|[.?#][A-Za-z0-9]|-\w+[-./]\w)"
    if base_language(language or "") in _GLUING_ENDINGS and "/" not in address:
        ending = r"(?:i[a-zäö]{0,4})?" + ending
    flags = re.I if "/" not in address else 0
    return address.lower() in target.lower() and bool(
        re.search(rf"(?<![A-Za-z0-9.]){re.escape(address)}{ending}", target, flags)
    )
