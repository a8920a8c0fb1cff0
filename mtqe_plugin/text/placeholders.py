"""The placeholder and tag syntaxes that mtqe knows, as data."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Syntax:
    """One way to write a placeholder.

    The pattern's `name` group identifies it; where that is empty, its place in the string does.
    Its `type` group, if it has one, must mean the same in a translation.
    """

    name: str
    pattern: str
    flags: tuple[str, ...] = ()  # segment flags that declare it
    escape: str = ""  # how the syntax writes its special characters literally
    stray: str = ""  # under these declared flags, what is left over breaks the program
    stray_flags: tuple[str, ...] = ()
    prose_pattern: str = ""  # a warier pattern, for strings that do not declare the syntax
    unmistakable: bool = False  # never prose, so it is a fault even where the source has none
    first_position: int = 1


_SIZE = r"[-+#0]{0,4}(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?(?:hh|ll|[hlLzjt])?"
_CONVERSION = r"(?P<type>[diuoxXeEfFgGcsrp@])"
_PRINTF = rf"(?:(?P<name>\d{{1,2}})\$)?{_SIZE}{_CONVERSION}"

# Earlier syntaxes win where two match at one place.
SYNTAXES = (
    Syntax("xliff", r'<(?:x|ph) id="(?P<name>[^"]*)"/>', ("xliff",), unmistakable=True),
    Syntax(
        "named-printf", rf"%\((?P<name>[^()\s]+)\){_SIZE}{_CONVERSION}", ("python-format",), "%%", unmistakable=True
    ),
    Syntax("ruby", r"%\{(?P<name>\w+)\}", ("ruby-format",), unmistakable=True),
    # Not "%s%d", "%dx%d" or a URL's "%D0%B0".
    Syntax("symfony", r"%(?P<name>[a-z_][\w.]{2,40})%(?![sd(%])"),
    Syntax(
        "printf",
        f"%{_PRINTF}",
        ("c-format", "python-format", "php-format", "objc-format", "javascript-format"),
        escape="%%",
        stray="%",
        stray_flags=("c-format", "python-format", "php-format"),
        # After a digit it is a percentage (Hungarian "50%-os"); before hex digits, a URL escape.
        prose_pattern=rf"(?<!\d)%(?![0-9A-F]{{2}}(?![dxX])|[1-9]\d?[a-z]{{2}}|-[a-z]{{2}}){_PRINTF}",
    ),
    Syntax(
        "qt",
        r"%L?(?P<name>[1-9]\d?|n)",
        ("qt-format", "qt-plural-format", "kde-format"),
        prose_pattern=r"(?<!\d)%L?(?P<name>[1-9](?![\dA-F$])|n\b)",
    ),
    Syntax("mustache", r"\{\{\s*(?P<name>[\w.$-]+)\s*\}\}", unmistakable=True),
    Syntax("shell", r"\$\{(?P<name>[\w.]+)\}", ("sh-format",)),
    Syntax(
        "brace",
        r"\{(?P<name>[\w.\[\]]*)(?:![rsa])?(?::[^{}\s]{0,20}|,\s*(?:-?\d+|number|date|time)[^{}]{0,40})?\}",
        ("python-brace-format", "csharp-format", "java-format", "perl-brace-format"),
        escape=r"\{\{|\}\}",
        stray="[{}]",
        stray_flags=("python-brace-format", "csharp-format"),
        first_position=0,
    ),
)

# Conversions that take the same kind of argument.
SAME_TYPE = ("diuoxX", "eEfFgG", "sr")

# Letters that only strftime uses, after which "%d" is a day and no argument.
DATE_FORMAT = re.compile(r"(?<![\d%])%-?[YyHIMmbBAa](?![a-z])")

ANY_PLACEHOLDER = "|".join(re.sub(r"\(\?P<\w+>", "(?:", syntax.prose_pattern or syntax.pattern) for syntax in SYNTAXES)

# Attributes need values, so that prose such as "<no name>" is not taken for a tag.
TAG = r"""</?(?P<tag>[A-Za-z][\w:-]*|\d+)(?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))*\s*/?>"""
