import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtqe_plugin.text.choices import wordings
from mtqe_plugin.text.prose import to_prose
from mtqe_plugin.text.words import split_words

TEXT = st.lists(
    st.sampled_from(
        [*"aZ č你ーกั😀\u0301\u200d-'.%&{}<>|#\n\x1f", "%s", "<b>", "<br/>", "&amp;", "{n, plural, ", "one {"]
    )
).map("".join)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't e-mail <b>%(name)s</b>!", ["Don't", "e-mail", "<b>", "%(name)s", "</b>", "!"]),
        ("नमस्ते दुनिया", ["नमस्ते", "दुनिया"]),
        ("ファイルを保存する", ["ファイル", "を", "保", "存", "する"]),
    ],
)
def test_words(text, words):
    assert [span.of(text) for span in split_words(text)] == words


@given(TEXT)
def test_words_cover_all_but_white_space_once(text):
    assert "".join("".join(span.of(text) for span in split_words(text)).split()) == "".join(text.split())


@given(TEXT, TEXT)
def test_prose_keeps_the_origin_of_each_character(source, target):
    for _, parts in wordings(source, target):
        prose = to_prose(target, parts)
        kept = [(origin, char) for origin, char in zip(prose.origins, prose.text, strict=True) if origin >= 0]
        assert all(target[origin] == char for origin, char in kept)
        assert kept == sorted(kept)


@pytest.mark.parametrize(
    ("source", "target", "pairs"),
    [
        ("<b>S</b>ave<br>%s &amp; {x}", "a", [("Save X & X", "a")]),
        (
            "Got {n, plural, one {a file} other {# files}}.",
            "Mám {n, plural, one {soubor} few {# soubory}}.",
            [("Got a file.", "Mám soubor."), ("Got X files.", "Mám X soubory.")],
        ),
        ("One file|Some files", "A|B|C", [("One file", "A"), ("Some files", "B"), ("Some files", "C")]),
        ("Images|*.png", "Obrázky|*.png", [("Images|*.png", "Obrázky|*.png")]),
    ],
)
def test_the_model_reads_each_wording_as_plain_prose(source, target, pairs):
    assert [
        tuple(" ".join(to_prose(text, side).text.split()) for text, side in zip((source, target), parts, strict=True))
        for parts in wordings(source, target)
    ] == pairs
