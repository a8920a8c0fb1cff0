"""Whatever is typed, an open file stays what reading it afresh would give."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from lsp_client import CODECS, position_of
from lsprotocol.types import Position, Range
from samples import po

from mtqe_plugin import Engine, Options
from mtqe_plugin.server.buffer import Buffer
from mtqe_plugin.server.live import LiveFile

TEXT = st.text("aé😀\u2028\r\n", max_size=12)
ENGINE = Engine(Options(predictor="none"))
CATALOGUE = po(*((f"Item {number} of %(name)s", f"Položka {number} z %(jmeno)s") for number in range(6)))
TYPED = st.sampled_from(["", "x", "😀", '"', "\n", "\n\n", "#", "\\", 'msgid "New %(a)s"\nmsgstr "Nová"\n\n'])


def places(text):
    """An editor has no place between a CR and its LF."""
    return [offset for offset in range(len(text) + 1) if text[max(offset - 1, 0) : offset + 1] != "\r\n" or not offset]


def range_of(text, start, end, encoding):
    return Range(*(Position(**position_of(text, offset, encoding)) for offset in (start, end)))


@given(TEXT, st.sampled_from(list(CODECS)), st.data())
def test_positions_survive_any_edits(text, encoding, data):
    buffer = Buffer(text, encoding)
    for _ in range(4):
        start, end = sorted(data.draw(st.sampled_from(places(text))) for _ in range(2))
        new = data.draw(TEXT)
        buffer.replace(range_of(text, start, end, encoding), new)
        text = text[:start] + new + text[end:]
        assert buffer.text == text
        for offset in data.draw(st.permutations(places(text))):
            position = Position(**position_of(text, offset, encoding))
            assert (buffer.position(offset), buffer.offset(position)) == (position, offset)


def read(file):
    file.take(file.reader.read(file.buffer.text, file.edited, file.rows, file.faults))
    return [(row.job.segment, row.in_target(), row.rule_findings) for row in file.rows], bool(file.faults)


def opened(text):
    return LiveFile("", Path("cs.po").absolute(), Buffer(text, "utf-16"), ENGINE, {}, {})


@given(st.lists(st.tuples(st.integers(len(po()) + 8, len(CATALOGUE)), st.integers(0, 30), TYPED, st.booleans())))
def test_reading_only_the_edits_gives_what_reading_it_all_does(edits):
    read(file := opened(CATALOGUE))
    for start, length, typed, pauses in edits:
        start, end = (min(offset, len(file.buffer.text)) for offset in (start, start + length))
        file.edit(range_of(file.buffer.text, start, end, "utf-16"), typed)
        if pauses:
            read(file)
    assert read(file) == read(opened(file.buffer.text))
