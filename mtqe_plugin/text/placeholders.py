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
    same_types: str = "iuoxX>d eEFgG>f ra>s"  # conversions that take the same kind of argument as another


@dataclass(frozen=True)
class Dialect:
    """All that one kind of format string may hold. Earlier syntaxes win where two match."""

    syntaxes: tuple[Syntax, ...]
    escape: str = ""  # special characters that take no argument
    stray: str = ""  # special characters that break the program if they are left over
    mixes_numbering: bool = True  # allows "%1$s" beside "%s"
    may_skip_unnamed: bool = True
    may_skip_positions: bool = True  # allows "%2$s" without "%1$s"
    quoting: str = ""  # text in which nothing is special


_POSITION = r"(?:(?P<name>\d{1,2})\$)?"
_NUMBER = r"(?:\d{1,3}|\*(?P<star>\d{1,2}\$|))"
_WIDTH = rf"[-+#0]{{0,4}}{_NUMBER}?(?:\.{_NUMBER})?"
_TYPE = r"(?P<type>(?:hh|ll|I64|[hlLzjt])?[diuoxXeEfFgGcsp@]|<PRI\w+>)"
_PYTHON_TYPE = r"[hlL]?(?P<type>[diuoxXeEfFgGcsra])"

_C = Syntax(
    "printf",
    rf"%{_POSITION}['I]?{_WIDTH}(?:l(?P<type>[aAeEfFgG])|{_TYPE}|(?P<type>[SCaAn]))",
    same_types="i>d oxX>u aAeEFgG>f",
)
_OBJECTIVE_C = Syntax("printf", rf"%{_POSITION}(?:#@(?P<type>\w+)@|{_WIDTH}(?:{_TYPE}|(?P<type>q[du]|[SCDU])))")
_PRINTF = Syntax("printf", rf"%{_POSITION}[,']?{_WIDTH}(?:hh|ll|[hlL])?(?P<type>[A-Za-z@])", same_types="i>d eEFgG>f")
_SCRIPT_PRINTF = Syntax("printf", rf"%{_POSITION}{_WIDTH}(?P<type>[A-Za-z])", same_types="iboxX>d eEFgG>f")
_PHP = Syntax("printf", rf"%{_POSITION}(?:'.)?{_WIDTH}l?(?P<type>[bcdeEfFgGosuxX])", same_types="buoxX>d eEFgG>f")
_JAVA = Syntax(
    "printf",
    rf"%{_POSITION}(?![-0]+[a-zA-Z])[-+#0,(]{{0,4}}\d{{0,3}}(?:\.\d{{1,3}})?(?:(?P<type>[bBhHsScCdoxXeEfgGaA])|(?P<type>[tT])[A-Za-z])",
    same_types="SbBhH>s C>c oxX>d aAeEgG>f T>t",
)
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

# msgfmt wants a field's format to be the source's.
_PYTHON_BRACE = Syntax(
    "brace", r"\{(?P<name>[\w.\[\]]*)(?:![rsa])?(?P<type>:(?:[^{}]|\{\w*\}){0,40})?\}", first_position=0, same_types=""
)
_CSHARP = Syntax("brace", r"\{(?P<name>\d+)(?:, ?-?\d+)?(?::[^{}]{0,200})?\}")
_ICU = Syntax(
    "brace", r"\{\s*(?P<name>\w+)\s*(?:,\s*(?:number|date|time|duration|spellout|ordinal)\s*(?:,[^{}]{0,200})?)?\}"
)
_JAVA_BRACE = Syntax(
    "brace",
    r"\{(?P<name>\d+)(?:\}|,\s*(?P<type>number|date|time)\s*(?:,[^{}]{1,200})?\}|,\s*choice\s*,(?:[^{}]|\{[^{}]{1,200}\}){1,2000}\})",
    same_types="",
)
_FLUENT = Syntax("fluent", r"\{\s*(?:[A-Z]+\(\s*)?\$(?P<name>[\w-]+)(?:\s*[,)][^{}]{0,200})?\s*\}")
# A translation may bring in a term of its own, so only messages and variables are arguments.
_FLUENT_MESSAGE = Syntax("fluent", r"\{\s*(?P<name>[A-Za-z][\w.-]*)\s*\}")

_C_DIALECT = Dialect((_C,), escape="%%|%m", stray="%", mixes_numbering=False, may_skip_positions=False)
_PRINTF_DIALECT = Dialect((_PRINTF,), escape="%%|%n")
_JAVA_DIALECT = Dialect((_JAVA,), escape="%%|%n|%<[a-zA-Z]", stray="%")
MESSAGE_FORMAT = Dialect((_JAVA_BRACE,), stray="[{}]", quoting="''|'[^']*'?")

# By the flag that declares them: gettext's, or a file format's.
DIALECTS = {
    **dict.fromkeys(("c-format", "objc-format"), _C_DIALECT),
    **dict.fromkeys((f"{name}-format" for name in ("elisp", "go", "perl")), _PRINTF_DIALECT),
    **dict.fromkeys(("awk-format", "tcl-format"), Dialect((_PRINTF,), "%%", stray="%", mixes_numbering=False)),
    **dict.fromkeys(("javascript-format", "lua-format"), Dialect((_SCRIPT_PRINTF,), "%%", "%", mixes_numbering=False)),
    **dict.fromkeys(("qt-format", "qt-plural-format", "kde-format"), Dialect((XLIFF_CODE, _QT))),
    "arb-format": Dialect((_ICU,), stray="[{}]"),
    "csharp-format": Dialect((_CSHARP,), escape=r"\{\{|\}\}", stray="[{}]"),
    "fluent-format": Dialect((_FLUENT, _FLUENT_MESSAGE)),
    "icu": Dialect((XLIFF_CODE, _ICU), stray="[{}]", quoting="''|'[{}][^']*'?"),
    "java-format": MESSAGE_FORMAT,
    "java-printf-format": _JAVA_DIALECT,
    "perl-brace-format": Dialect((BRACE,)),
    "php-format": Dialect((_PHP,), escape="%%", stray="%"),
    "python-brace-format": Dialect((_PYTHON_BRACE,), escape=r"\{\{|\}\}", stray="[{}]", mixes_numbering=False),
    "python-format": Dialect((_PYTHON_NAMED, _PYTHON), escape="%%", stray="%", may_skip_unnamed=False),
    "ruby-format": Dialect((_RUBY, _SCRIPT_PRINTF), escape="%%", stray="%"),
    "sh-format": Dialect((_SHELL,), stray=r"\$"),
}
# These files do not say which strings are formatted. One is if its source has an argument in this dialect.
LIKELY_DIALECTS = {
    "android-format": _JAVA_DIALECT,
    "apple-format": Dialect((_OBJECTIVE_C,), escape="%%", stray="%"),
    "properties-format": MESSAGE_FORMAT,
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

# What only the rules look for in undeclared strings. The estimator's model was trained to read these as text.
MORE_UNDECLARED = (
    Syntax("i18next", r"\$t\((?P<name>[\w.:-]+)"),
    Syntax("webextension", r"\$(?P<name>[A-Za-z_][A-Za-z0-9_]+)\$"),
    Syntax("brace", r"\{ +(?P<name>\w+) +\}"),
)

# Fields that only strftime has. Beside them "%d" is a day and no argument.
DATE_FORMAT = r"(?<![\d%])%-?(?:[YyHMbBAa](?![a-z])|I(?!\w)|m[/.-]%)|%-?d[/.-] ?%-?m"

# Attributes need values, so that prose such as "<no name>" is not taken for a tag.
TAG = r"""</?(?P<tag>[A-Za-z][\w:-]*|\d+)(?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))*\s*/?>"""
