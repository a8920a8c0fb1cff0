from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from mtqe_plugin import MtqeError, TextFile
from mtqe_plugin.yaml_tree import compose


def tree(text):
    return compose(TextFile(Path("x.yml"), text))


@given(st.lists(st.text("ač😀", min_size=1), min_size=1), st.sampled_from(["\n", "\r\n"]))
def test_marks_count_code_points(words, line_end):
    text = "".join(f"{word}: {word}{line_end}" for word in words)
    assert [text[node.start_mark.index : node.end_mark.index] for _, node in tree(text).value] == words


def test_aliases_are_followed_and_no_stays_a_string():
    (_, first), (key, second) = tree("a: &x [1]\nno: *x\n").value
    assert (key.value, second) == ("no", first)
    assert isinstance(second, yaml.SequenceNode)


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ALIAS_BOMB, "limit of 100,000 values"),
        ("[" * 100_000, "limit of 100"),
        ("a: &a [*a]", "undefined alias"),
        ("a: b: c", "x.yml:1:5: is not valid YAML"),
        ("a: %{name}", "in quotes"),
        ('a: "b\nc: d\n', "x.yml:1:4"),
        ("č: \x01", "x.yml:1:4: is not valid YAML: it has the control character U+0001"),
        ("a: b\n---\nc: d", "x.yml:3:1: a second YAML document"),
    ],
    ids=range(8),
)
def test_what_is_refused(text, cause):
    with pytest.raises(MtqeError) as raised:
        tree(text)
    assert cause in str(raised.value)
