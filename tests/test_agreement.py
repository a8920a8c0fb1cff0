"""`mtqe agreement` and `mtqe correlate`, against published examples and libraries."""

import random
from pathlib import Path

import numpy as np
import pytest
import sacrebleu
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from mtqe_plugin.judge.agreement import measure_agreement

# Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011): four observers, twelve units.
OBSERVERS = ("123321412...", "1233224125.3", ".3332342251.", "12332441251.")
UNITS = [[cell.strip(".") for cell in unit] for unit in zip(*OBSERVERS, strict=True)]
ALPHAS = {"alpha_nominal": 0.743, "alpha_ordinal": 0.815, "alpha_interval": 0.849}


def table(separator=",", header="a b c d"):
    return "".join(separator.join(row) + "\n" for row in [header.split(), *UNITS] if row)


@pytest.mark.parametrize(
    "text",
    [
        table(),
        table("\t", header=""),
        "sent_id,a,b,c,d,mean,state\n" + "".join(f"{100 + n},{','.join(row)},3,done\n" for n, row in enumerate(UNITS)),
        "\ufeffRatings of May\r\n\r\n" + table(";").replace("\n", "\r\n"),
        "Item,Rater_ID,Ratings\n" + "".join(f"{n},{r},{v}\n" for n, row in enumerate(UNITS) for r, v in enumerate(row)),
    ],
)
def test_krippendorffs_example_however_it_is_saved(mtqe, write, text):
    figures = mtqe("agreement", write("ratings.csv", text), "--format", "json").json["ratings"]
    assert {name: round(figures[name], 3) for name in ALPHAS} == ALPHAS


def test_fleiss_kappa_worked_out():
    # Pairs agree in (1 + 1/3 + 1/3 + 1) / 4 of the cases, and by chance in half of them.
    assert measure_agreement([[1, 1, 1], [1, 1, 2], [1, 2, 2], [2, 2, 2]])["fleiss"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("weights", [None, "linear", "quadratic"])
def test_cohens_kappa_is_scikit_learns(mtqe, write, weights):
    rng = random.Random(0)
    first = rng.choices([1, 2, 4, 5], k=60)
    second = [rng.choice([value, 1, 5]) for value in first]
    files = [write(name, "\n".join(map(str, ratings))) for name, ratings in {"a": first, "b": second}.items()]
    ours = mtqe("agreement", *files, "--format", "json").json["ratings"][f"cohen_{weights}" if weights else "cohen"]
    assert ours == pytest.approx(cohen_kappa_score(first, second, labels=range(1, 6), weights=weights))


def test_agreement_on_one_value_is_undefined():
    assert measure_agreement([[3, 3], [3, 3]])["cohen"] is None


def test_correlations_are_scipys(mtqe, write):
    rng, words = random.Random(0), "egy két három négy öt hat hét nyolc".split()
    references = [rng.sample(words, 6) for _ in range(20)]
    systems = [
        [" ".join(w for w in r if rng.random() < kept) or "x" for r in references] for kept in (0.3, 0.5, 0.7, 0.9, 0.8)
    ]
    references = list(map(" ".join, references))
    labels = np.array([[len(text.split()) + rng.randint(0, 4) for text in texts] for texts in systems])
    found = mtqe(
        *("correlate", "--source", write("source.en", "\n".join(f"Line {n}" for n in range(20)))),
        *("--target", *(write(f"{n}.hu", "\n".join(texts)) for n, texts in enumerate(systems))),
        *("--labels", *(write(f"{n}.txt", "\n".join(map(str, row))) for n, row in enumerate(labels))),
        *("--reference", write("ref.hu", "\n".join(references)), "-m", "chrf", "ter"),
        *("--format", "json", "--plot", "plot.png"),
    ).json
    pairs = [pair for texts in systems for pair in zip(texts, references, strict=True)]
    for level, name, scores, human in (
        ("segment", "chrf", [sacrebleu.sentence_chrf(text, [ref]).score for text, ref in pairs], labels.ravel()),
        ("segment", "length only", [-len(text) for text, _ in pairs], labels.ravel()),
        ("system", "-ter", [-sacrebleu.corpus_ter(texts, [references]).score for texts in systems], labels.mean(1)),
    ):
        figures = found[level]["measures"][name]
        expected = [oracle(scores, human)[0] for oracle in (stats.pearsonr, stats.spearmanr, stats.kendalltau)]
        assert [figure["value"] for figure in figures.values()] == pytest.approx(expected)
        interval = tuple(stats.pearsonr(scores, human).confidence_interval())
        assert (figures["pearson"]["low"], figures["pearson"]["high"]) == pytest.approx(interval, abs=0.05)
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")
