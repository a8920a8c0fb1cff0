"""The placeholder and tag syntaxes that mtqe knows, as data. Patterns are for the `regex` module."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Syntax:
    """One way to write a placeholder.

    The pattern's `name` group identifies the argument; where that is empty, its place does.
    The `type` group must mean the same in a translation. Each `star` takes one more argument.
    """

    family: str  # placeholders of one family draw on the same arguments
    pattern: str
    unmistakable: bool = False  # never prose, so it is a fault even where the source has none
    first_position: int = 1


@dataclass(frozen=True)
class Dialect:
    """All that one kind of format string may hold. Earlier syntaxes win where two match."""

    syntaxes: tuple[Syntax, ...]
    escape: str = ""  # special characters that take no argument
    stray: str = ""  # special characters that break the program if they are left over
    mixes_numbering: bool = True  # allows "%1$s" beside "%s"
    may_skip_unnamed: bool = True


_POSITION = r"(?:(?P<name>\d{1,2})\$)?"
_NUMBER = r"(?:\d{1,3}|\*(?P<star>\d{1,2}\$|))"
_WIDTH = rf"[-+#0]{{0,4}}{_NUMBER}?(?:\.{_NUMBER})?"
_TYPE = r"(?P<type>(?:hh|ll|I64|[hlLzjt])?[diuoxXeEfFgGcsp@]|<PRI\w+>)"
_PYTHON_TYPE = r"[hlL]?(?P<type>[diuoxXeEfFgGcsra])"

_C = Syntax("printf", rf"%{_POSITION}['I]?{_WIDTH}(?:{_TYPE}|(?P<type>[SC]))")
_PRINTF = Syntax("printf", rf"%{_POSITION}[,']?{_WIDTH}(?:hh|ll|[hlL])?(?P<type>[A-Za-z@])")
_PYTHON = Syntax("printf", rf"%{_WIDTH}{_PYTHON_TYPE}")
_PYTHON_NAMED = Syntax("named-printf", rf"%\((?P<name>[^()\s]+)\){_WIDTH}{_PYTHON_TYPE}", unmistakable=True)
_RUBY = Syntax("ruby", r"%\{(?P<name>\w+)\}|%<(?P<name>\w+)>[\d.]*[dfs]", unmistakable=True)
_QT = Syntax("qt", r"%L?(?P<name>[1-9]\d?|n)")
_SHELL = Syntax("shell", r"\$\{(?P<name>\w+)\}|\$(?P<name>[A-Za-z_][A-Za-z0-9_]*)")
XLIFF_CODE = Syntax("xliff", r'<(?:x|ph) id="(?P<name>[^"]*)"/>', unmistakable=True)
BRACE = Syntax(
    "brace",
    r"\{(?P<name>[\w.\[\]]*)(?:![rsa])?"
    r"(?::(?: ?[^{}\s]|\{\w*\}){0,20}|,\s*(?:-?\d+|number|date|time|choice)[^{}]{0,200})?\}",
    first_position=0,
)

_C_DIALECT = Dialect((_C,), escape="%%|%m", stray="%", mixes_numbering=False)
_PRINTF_DIALECT = Dialect((_PRINTF,), escape="%%|%n")

# By the gettext flag that declares them.
DIALECTS = {
    **dict.fromkeys(("c-format", "objc-format"), _C_DIALECT),
    **dict.fromkeys(
        (f"{name}-format" for name in ("awk", "elisp", "go", "java-printf", "javascript", "lua", "perl", "tcl")),
        _PRINTF_DIALECT,
    ),
    **dict.fromkeys(("qt-format", "qt-plural-format", "kde-format"), Dialect((_QT,))),
    **dict.fromkeys(("java-format", "perl-brace-format"), Dialect((BRACE,))),
    "csharp-format": Dialect((BRACE,), escape=r"\{\{|\}\}", stray="[{}]"),
    "php-format": Dialect((_PRINTF,), escape="%%", stray="%"),
    "python-brace-format": Dialect((BRACE,), escape=r"\{\{|\}\}", stray="[{}]", mixes_numbering=False),
    "python-format": Dialect((_PYTHON_NAMED, _PYTHON), escape="%%", stray="%", may_skip_unnamed=False),
    "ruby-format": Dialect((_RUBY, _PRINTF), escape="%%"),
    "sh-format": Dialect((_SHELL,)),
}

# A URL's "%C4%8D" or "%20", and the percentages "50%-os" and "100 %ig".
_NOT_A_PLACEHOLDER = (
    r"(?<=(?:://|/)\S{0,300})%[0-9A-Fa-f]{2}(?<!%0\d)|%[0-9A-F]{2}(?![dxX])|(?<=(?<!%)\d)%|%-[a-z]{2}|(?<=\d )%[a-z]{2}"
)

# For strings that declare nothing, and so may be prose: warier patterns.
UNDECLARED = Dialect(
    (
        XLIFF_CODE,
        _PYTHON_NAMED,
        _RUBY,
        # Not "%s%d", "%dx%d" or a URL's "%D0%B0".
        Syntax("symfony", r"%(?P<name>[a-z_][a-zA-Z0-9_.]{2,40}|[A-Z_]{3,40}|id)%(?![sd(%])"),
        Syntax(
            "printf",
            rf"(?=%)(?!{_NOT_A_PLACEHOLDER}|%[1-9]\d?[a-z]{{2}})%{_POSITION}{_WIDTH}(?:{_TYPE}|(?P<type>[rS]))",
        ),
        Syntax("qt", rf"(?=%)(?!{_NOT_A_PLACEHOLDER})%L?(?P<name>[1-9](?![\d$])|n(?![A-Za-z]))"),
        Syntax("mustache", r"\{\{-?\s*(?P<name>[\w.$][\w.$-]*)\s*(?:[,|][^{}]{0,80})?\}\}", unmistakable=True),
        Syntax("shell", r"\$\{(?P<name>[\w.]+)\}"),
        Syntax("fluent", r"\{\s*\$(?P<name>[\w-]+)\s*\}"),
        BRACE,
    ),
    escape="%%",
)

# Each conversion as the one that takes the same kind of argument.
SAME_TYPE = str.maketrans("iuoxXeEFgGra", "dddddfffffss")

# Fields that only strftime has. Beside them "%d" is a day and no argument.
DATE_FORMAT = r"(?<![\d%])%-?(?:[YyHMbBAa](?![a-z])|I(?!\w)|m[/.-]%)|%-?d[/.-] ?%-?m"

# Attributes need values, so that prose such as "<no name>" is not taken for a tag.
TAG = r"""</?(?P<tag>[A-Za-z][\w:-]*|\d+)(?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))*\s*/?>"""
