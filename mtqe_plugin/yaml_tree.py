"""YAML as nodes, not values: they know their places, run no code, and leave `no` (Norwegian) a string."""

from dataclasses import dataclass
from typing import Any

import yaml

from mtqe_plugin.documents import TextFile

MAX_DEPTH = 100
MAX_REPEATED_VALUES = 100_000

_CHARACTERS_PER_VALUE = 100  # so that repeating one long text counts too
_TOO_DEEP = f"values are nested deeper than the limit of {MAX_DEPTH}"
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_ADVICE = {
    "alias": "; put a value that starts with * in quotes",
    "mapping values": "; put a value that holds ': ' in quotes",
    "cannot start any token": "; indent with spaces, and put a value that starts with %, @ or ` in quotes",
}


@dataclass(slots=True)
class _Tree:
    """A node, with the size and height that it has once its aliases are written out."""

    node: yaml.Node
    anchor: str | None
    size: int = 1
    height: int = 0


def compose(file: TextFile) -> yaml.Node | None:
    """None for an empty file. `node.start_mark.index` is an offset in `file.text`; a plain scalar has no `style`."""
    try:
        return _compose(file)
    except yaml.MarkedYAMLError as error:
        said = f"{error.context} {error.problem}"
        if "nesting depth" in said:  # libyaml's scanner runs ahead, and has a wider limit of its own
            raise file.error(error.problem_mark.index if error.problem_mark else 0, _TOO_DEEP) from error
        advice = next((advice for sign, advice in _ADVICE.items() if sign in said), "")
        mark = error.context_mark if "quoted scalar" in said or "simple key" in said else error.problem_mark
        raise file.error(mark.index if mark else 0, f"is not valid YAML: {error.problem}{advice}") from error
    except yaml.reader.ReaderError as error:
        character = chr(error.character) if isinstance(error.character, int) else error.character
        message = f"is not valid YAML: it has the control character U+{ord(character):04X}; remove it"
        raise file.error(max(file.text.find(character), 0), message) from error


def _compose(file: TextFile) -> yaml.Node | None:
    # PyYAML's own composer recurses without a limit, which in its C form ends the process.
    top = _Tree(yaml.SequenceNode("", []), None)
    open_trees, anchors, repeated = [top], dict[str, _Tree](), 0
    for event in yaml.parse(file.text, _LOADER):
        start: Any = event.start_mark
        end: Any = event.end_mark
        if isinstance(event, yaml.ScalarEvent):
            node = yaml.ScalarNode(event.tag or "", event.value, start, end, event.style)
            tree = _Tree(node, event.anchor, 1 + len(event.value) // _CHARACTERS_PER_VALUE)
        elif isinstance(event, yaml.CollectionStartEvent):
            kind = yaml.MappingNode if isinstance(event, yaml.MappingStartEvent) else yaml.SequenceNode
            open_trees.append(_Tree(kind(event.tag or "", [], start), event.anchor))
            _limit_depth(file, event, len(open_trees) - 1)
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            tree = open_trees.pop()
            tree.node.end_mark = end
            if isinstance(tree.node, yaml.MappingNode):
                tree.node.value = list(zip(tree.node.value[::2], tree.node.value[1::2], strict=True))
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise yaml.composer.ComposerError(None, None, f"undefined alias '{event.anchor}'", start)
            tree = anchors[event.anchor]
            _limit_depth(file, event, len(open_trees) - 1 + tree.height)
            if (repeated := repeated + tree.size) > MAX_REPEATED_VALUES:
                message = f"its aliases repeat more than the limit of {MAX_REPEATED_VALUES:,} values"
                raise file.error(start.index, message)
        else:
            continue
        if tree.anchor:
            anchors[tree.anchor] = tree
        parent = open_trees[-1]
        parent.node.value.append(tree.node)
        parent.size, parent.height = parent.size + tree.size, max(parent.height, tree.height + 1)
    documents: list[yaml.Node] = [node for node in top.node.value if node.value != ""]
    if len(documents) > 1:
        raise file.error(documents[1].start_mark.index, "a second YAML document starts here; keep one in a file")
    return documents[0] if documents else None


def _limit_depth(file: TextFile, event: Any, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise file.error(event.start_mark.index, _TOO_DEEP)
