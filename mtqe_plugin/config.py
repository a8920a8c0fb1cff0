"""`.mtqe.yaml`: its keys, and the settings that it gives a file."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeVar

import yaml

from mtqe_plugin import languages, yaml_tree
from mtqe_plugin.data import Severity
from mtqe_plugin.documents import TextFile
from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.files import Files
from mtqe_plugin.suggestions import suggest

CONFIG_NAME = ".mtqe.yaml"
FORMAT_VERSION = "1"
NO_PREDICTOR = "none"
FAIL_ON = {"error": Severity.ERROR, "warning": Severity.WARNING, "never": None}
# What each adds to the predictor's own threshold.
SENSITIVITIES = {"low": -10.0, "normal": 0.0, "high": 25.0}
_SEVERITIES = {"error": Severity.ERROR, "warning": Severity.WARNING, "info": Severity.INFO, "off": None}

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Settings:
    source_lang: str | None = None
    target_lang: str | None = None
    predictor: str | Path = "neural"
    encoder: Path | None = None
    source: Path | None = None  # the file that holds the source texts; its name may hold {placeholders}
    source_is_named: bool = False  # by --source, not by the config
    glossary: tuple[Path, ...] = ()
    threshold: float | None = None  # None: the predictor's own
    sensitivity: str = "normal"
    word_threshold: float = 0.5
    fail_on: Severity | None = Severity.ERROR
    severity: Mapping[str, Severity | None] = field(default_factory=dict)

    def updated(self, changes: Mapping[str, Any]) -> "Settings":
        later = changes.get("severity", {})
        # A later setting for a whole kind also outranks earlier ones for its single codes.
        earlier = {code: level for code, level in self.severity.items() if not prefixes(code) & later.keys()}
        # A later sensitivity outranks an earlier threshold.
        reset: dict[str, Any] = {"threshold": None} if "sensitivity" in changes else {}
        return replace(self, **{**reset, **changes, "severity": {**earlier, **later}})

    def severity_of(self, code: str, default: Severity | None) -> Severity | None:
        """None where the code is switched off. The most specific setting wins."""
        return self.severity.get(max(prefixes(code) & self.severity.keys(), key=len, default=""), default)


def prefixes(code: str) -> set[str]:
    """`a`, `a-b` and `a-b-c` for `a-b-c`: the kinds of a finding's code, or the languages of a tag."""
    parts = code.split("-")
    return {"-".join(parts[:count]) for count in range(1, len(parts) + 1)}


@dataclass(frozen=True)
class _Override:
    paths: list[str]
    languages: list[str]
    changes: dict[str, Any]


@dataclass(frozen=True)
class Config:
    folder: Path = Path()
    defaults: Settings = field(default_factory=Settings)
    exclude: list[str] = field(default_factory=list)
    overrides: list[_Override] = field(default_factory=list)

    def excludes(self, path: Path) -> bool:
        return self._matches(path, self.exclude)

    def settings(self, path: Path | None, target_lang: str | None = None) -> Settings:
        settings = self.defaults
        for override in self.overrides:
            if override.paths and not (path and self._matches(path, override.paths)):
                continue
            if not override.languages or prefixes(target_lang or "").intersection(override.languages):
                settings = settings.updated(override.changes)
        return settings

    def _matches(self, path: Path, patterns: list[str]) -> bool:
        if not patterns:
            return False
        parts = Path(os.path.abspath(path)).relative_to(self.folder).parts
        return any(_glob_matches(parts, _glob_parts(pattern)) for pattern in patterns)


def _glob_parts(pattern: str) -> list[str]:
    """As in `.gitignore`, a pattern with no slash inside matches at any depth."""
    pattern = pattern.rstrip("/")
    return [part for part in pattern.split("/") if part not in ("", ".")] if "/" in pattern else ["**", pattern]


def _glob_matches(parts: tuple[str, ...], pattern: list[str]) -> bool:
    """Whether the pattern matches the path, or a folder above it."""
    consumed = {0}
    for piece in pattern:
        if piece == "**":
            consumed = set(range(min(consumed, default=len(parts) + 1), len(parts) + 1))
        else:
            consumed = {count + 1 for count in consumed if count < len(parts) and fnmatchcase(parts[count], piece)}
    return bool(consumed)


def find_config(folder: Path, files: Files) -> Path | None:
    """The nearest config file in or above a folder."""
    folder = Path(os.path.abspath(folder))
    for above in (folder, *folder.parents):
        if files.exists(path := above / CONFIG_NAME):
            return path
        if files.exists(misnamed := path.with_suffix(".yml")):
            raise ConfigError(f"rename this file to {CONFIG_NAME}", misnamed)
    return None


def parse_predictor(value: str, base: Path, installed: Collection[str]) -> str | Path:
    names = [*installed, NO_PREDICTOR]
    if value in names:
        return value
    if os.path.isdir(folder := base / os.path.expanduser(value)):
        return folder
    raise ConfigError(f"'{value}' is neither a predictor nor a model folder; {suggest(value, names)}")


def parse_language(value: str) -> str:
    if tag := languages.normalize(value):
        return tag
    meant = languages.language_of_country(value)
    advice = f"did you mean '{meant}'?" if meant else "use a code such as cs or pt-BR"
    raise ConfigError(f"'{value}' is not a language; {advice}")


def parse_threshold(value: str | float) -> float:
    if 0 < (threshold := _parse_number(value, 100)) < 1:
        raise ConfigError(f"scores run from 0 to 100, so {value} would flag nothing; did you mean {100 * threshold:g}?")
    return threshold


def parse_sensitivity(value: str) -> str:
    if value.lower() not in SENSITIVITIES:
        raise ConfigError(f"'{value}' is no sensitivity; {suggest(value, SENSITIVITIES)}")
    return value.lower()


def _parse_number(value: str | float, most: float) -> float:
    with suppress(ValueError):
        if 0 <= (number := float(value)) <= most:
            return number
    raise ConfigError(f"expected a number from 0 to {most}, not '{value}'")


def load_config(file: TextFile, codes: Collection[str], predictors: Collection[str]) -> Config:
    """`codes` and `predictors` are what is installed."""
    return _ConfigReader(file.path, codes, predictors).read(file)


class _ConfigReader:
    def __init__(self, path: Path, codes: Collection[str], predictors: Collection[str]) -> None:
        self._path, self._predictors = path, predictors
        self._codes = {*codes, *(kind for code in codes for kind in prefixes(code))}
        self._settings: dict[str, Callable[[yaml.Node], Any]] = {
            "source-lang": self._language,
            "target-lang": self._language,
            "predictor": self._predictor,
            "encoder": self._path_in_project,
            "source": self._path_in_project,
            "glossary": lambda node: tuple(map(self._path_in_project, self._list(node))),
            "threshold": lambda node: self._parsed(node, parse_threshold),
            "sensitivity": lambda node: self._parsed(node, parse_sensitivity),
            "word-threshold": lambda node: self._parsed(node, lambda value: _parse_number(value, 1)),
            "fail-on": lambda node: self._choice(node, FAIL_ON),
            "severity": lambda node: {
                code: self._choice(value, _SEVERITIES) for code, value in self._items(node, self._codes, "code")
            },
        }

    def read(self, file: TextFile) -> Config:
        try:
            root = yaml_tree.compose(file)
        except InputError as error:
            raise ConfigError(error.message, error.path, error.line, error.column) from error
        # First, because a later version may have keys that are unknown here.
        for key, value in root.value if isinstance(root, yaml.MappingNode) else ():
            if key.value == "version" and self._scalar(value).removesuffix(".0") != FORMAT_VERSION:
                raise self._error(value, f"this mtqe reads config version {FORMAT_VERSION}; upgrade mtqe")
        nodes = dict(self._items(root, [*self._settings, "version", "exclude", "overrides"]))
        return Config(
            self._path.parent,
            Settings().updated(self._changes(nodes)),
            [self._pattern(node) for node in self._list(nodes.get("exclude"))],
            [self._override(node) for node in self._list(nodes.get("overrides"))],
        )

    def _override(self, node: yaml.Node) -> _Override:
        nodes = dict(self._items(node, [*self._settings, "paths", "languages"]))
        paths = [self._pattern(item) for item in self._list(nodes.get("paths"))]
        tags = [self._language(item) for item in self._list(nodes.get("languages"))]
        if not paths and not tags:
            raise self._error(node, "an override needs 'paths' or 'languages'")
        if tags and nodes.keys() & {"source-lang", "target-lang"}:
            raise self._error(node, "an override that is chosen by 'languages' cannot set a language; use 'paths'")
        return _Override(paths, tags, self._changes(nodes))

    def _changes(self, nodes: dict[str, yaml.Node]) -> dict[str, Any]:
        return {key.replace("-", "_"): read(nodes[key]) for key, read in self._settings.items() if key in nodes}

    def _items(self, node: yaml.Node | None, known: Collection[str], what: str = "key") -> Iterator[tuple[str, Any]]:
        if node is None or node.value == "":
            return
        if not isinstance(node, yaml.MappingNode):
            raise self._error(node, f"expected lines of the form '{what}: value'")
        seen = set()
        for key_node, value in node.value:
            key = self._scalar(key_node)
            if key not in known:
                raise self._error(key_node, f"unknown {what} '{key}'; {suggest(key, known)}")
            if key in seen:
                raise self._error(key_node, f"'{key}' is set twice; keep one")
            seen.add(key)
            yield key, value

    def _list(self, node: yaml.Node | None) -> list[yaml.Node]:
        if node is None or node.value == "":
            return []
        return list(node.value) if isinstance(node, yaml.SequenceNode) else [node]

    def _scalar(self, node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode) or not node.value:
            raise self._error(node, "expected one value here")
        return str(node.value)

    def _choice(self, node: yaml.Node, choices: Mapping[str, Any]) -> Any:
        value = self._scalar(node)
        if value.lower() not in choices:
            raise self._error(node, f"'{value}' is not allowed here; {suggest(value, choices)}")
        return choices[value.lower()]

    def _pattern(self, node: yaml.Node) -> str:
        if (pattern := self._scalar(node)).startswith("!"):
            raise self._error(node, "a pattern cannot be negated with '!'; list the paths that it should match")
        return pattern

    def _path_in_project(self, node: yaml.Node) -> Path:
        return self._path.parent / os.path.expanduser(self._scalar(node))

    def _language(self, node: yaml.Node) -> str:
        return self._parsed(node, parse_language)

    def _predictor(self, node: yaml.Node) -> str | Path:
        return self._parsed(node, lambda name: parse_predictor(name, self._path.parent, self._predictors))

    def _parsed(self, node: yaml.Node, parse: Callable[[str], _Value]) -> _Value:
        value = self._scalar(node)
        try:
            return parse(value)
        except ConfigError as error:
            raise self._error(node, error.message) from error

    def _error(self, node: yaml.Node, message: str) -> ConfigError:
        return ConfigError(message, self._path, node.start_mark.line + 1, node.start_mark.column + 1)
