import pytest
from plugged import add_metric

__all__ = ["add_metric"]

PATTERN = "{src}-{tgt}/{system}.{tgt}"
FILES = {
    "en-cs/ref.cs": "a b c d",
    "en-cs/run10.cs": "a b c x",
    "en-cs/run2.cs": "a x x x",
    "en-zh/ref.zh": "我喜欢猫",
    "en-zh/run2.zh": "我喜爱狗",
    "en-zh/source.en": "I like cats",
}


@pytest.fixture
def matrix(mtqe, write):
    for name, text in FILES.items():
        write(name, text + "\n")
    return lambda *arguments, pattern=PATTERN: mtqe("matrix", pattern, "-r", "{pair}/ref.*", *arguments)


def test_systems_by_language_pair(matrix):
    outcome = matrix("-m", "f1", "-f", "tsv")
    assert outcome.out.splitlines() == ["F1\ten-cs\ten-zh", "run2\t25.0\t50.0", "run10\t75.0\t"]
    assert "tok:zh" in outcome.err


def test_sources_by_targets(matrix):
    table = matrix("-m", "f1", "-f", "markdown", pattern="{src}-{tgt}/run2.{tgt}").out
    assert table.replace(" ", "").splitlines()[::2] == ["|F1|cs|zh|", "|en|25.0|50.0|"]


def test_a_pair_stands_for_its_languages_and_each_metric_gets_a_table(matrix):
    tables = matrix("-m", "f1", "waft", pattern="{pair}/{system}.{tgt}").out.split("\n\n")
    assert [table.split()[:3] for table in tables] == [["F1", "en-cs", "en-zh"], ["WAFT", "en-cs", "en-zh"]]
    assert "source" not in tables[0]


class Chinese:
    signature = "1"

    def score(self, segments):
        return 100 * (segments[0].target_lang == "zh")


def test_a_plugins_metric_and_the_heat_map(matrix, add_metric, tmp_path):
    add_metric("chinese", Chinese)
    records = matrix("-m", "chinese", "hter", "-f", "json", "--plot", "map.svg").json
    scores = {(record["metric"], record["pair"], record["system"]): record["score"] for record in records}
    assert (scores["chinese", "en-zh", "run2"], scores["hter", "en-cs", "run10"], len(scores)) == (100, 25, 6)
    assert all(f"<!-- {label} -->" in (tmp_path / "map.svg").read_text() for label in ("run10", "75.0", "en-zh"))


@pytest.mark.usefixtures("model")
def test_a_predictor_needs_no_references(mtqe, write):
    for name, text in {
        "source": "The printer is out of paper.",
        "good.cs": "V tiskárně došel papír.",
        "bad.cs": "Prší.",
    }.items():
        write(name, text)
    bad, good = mtqe("matrix", "{system}.{tgt}", "--source", "source", "--source-lang", "en", "-f", "json").json
    assert bad["score"] + 20 < good["score"]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("en-cs/run2.cs", "no name in braces"),
        ("{pair}/none", "no file matches"),
        ("en-cs/{system}.cs", "has {pair}, which the pattern of the translations lacks"),
    ],
)
def test_a_bad_pattern(matrix, pattern, message):
    assert message in matrix(pattern=pattern).err
