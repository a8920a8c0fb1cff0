import unicodedata

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from mtqe_plugin.predictors.neural.wordpiece import WordPiece


@pytest.fixture(scope="module")
def ours(model_files):
    return WordPiece(model_files.vocabulary)


@pytest.fixture(scope="module")
def oracle(model_files):
    pieces = model_files.vocabulary.read_text(encoding="utf-8").split("\n")[:-1]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = tokenizers.normalizers.BertNormalizer(lowercase=False)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


@given(st.text("aeknrsTŘčő 1.,'$+«。你好のカ한กาहिنعя😀\t\n\u00a0\u200c\u00ad", max_size=60))
def test_ids_agree_with_the_tokenizers_library(ours, oracle, text):
    tokens = ours.tokenize(text)
    assert [token.id for token in tokens] == list(oracle.encode(text).ids)
    assert all(0 <= token.start < token.end <= len(text) for token in tokens)


def test_ids_agree_on_news_in_every_language(ours, oracle, shared_data):
    for path in (shared_data / "ntrex").glob("newstest*.txt"):
        for line in unicodedata.normalize("NFC", path.read_text(encoding="utf-8")).split("\n")[:40]:
            if max(map(len, line.split())) <= 100:
                assert [token.id for token in ours.tokenize(line)] == list(oracle.encode(line).ids), line
