"""`mtqe train`, and its models in each host."""

import json
import random
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT
from samples import po
from sklearn.svm import SVR

import mtqe_plugin
from mtqe_plugin import Segment
from mtqe_plugin.learning.folds import assign_folds
from mtqe_plugin.learning.post_edits import compare
from mtqe_plugin.learning.selection import select
from mtqe_plugin.learning.svr import fit_svr
from mtqe_plugin.model_folder import Scale

WORDS = dict(
    zip(
        "dog cat house tree water bread table book city road".split(),
        "kutya macska ház fa víz kenyér asztal könyv város út".split(),
        strict=True,
    )
)
FILES = "--source", "text.en", "--target", "text.hu"
QUEST = "--predictor", "quest", "--features", "1001,1002,1004,1013", "--output", "model"


def rows(count, seed=0):
    """A source, its translation cut short, the whole one, and a rating of how much is left."""
    rng = random.Random(seed)
    for _ in range(count):
        words, rating = rng.sample(list(WORDS), 5), rng.randint(1, 5)
        whole = list(map(WORDS.get, words))
        yield " ".join(words), " ".join(whole[:rating]), " ".join(whole), str(rating)


@pytest.fixture
def data(write):
    def write_rows(seed=0):
        for name, column in zip(
            ("text.en", "text.hu", "edited.hu", "labels"), zip(*rows(80, seed), strict=True), strict=True
        ):
            write(name, "\n".join(column))

    write_rows()
    return write_rows


def verdicts(*targets, language="hu", predictor="model"):
    sources = ["dog cat house tree water"] * len(targets)
    return mtqe_plugin.estimate(sources, targets, source_lang="en", target_lang=language, predictor=predictor)


def test_a_model_learns_and_brings_its_scale_and_threshold(mtqe, data):
    assert "is better than predicting the mean" in mtqe("train", *FILES, "--labels", "labels", *QUEST).out
    assert {path.suffix for path in Path("model").iterdir()} == {".json", ".safetensors"}
    poor, good = verdicts("kutya macska", "kutya macska ház fa")
    assert [poor.score, good.score] == pytest.approx([25, 75], abs=10)
    assert (poor.flagged, good.flagged) == (True, False)
    assert verdicts("pes kočka", language="cs")[0].score is None

    mean = np.loadtxt("labels").mean()
    data(seed=1)
    figures = mtqe("evaluate", *FILES, "--labels", "labels", "--predictor", "model", "--format", "json").json
    assert figures["mae"] < 0.35
    assert figures["mean_mae"] == pytest.approx(np.abs(np.loadtxt("labels") - mean).mean())


def test_labels_that_cannot_be_learnt_are_said_to_be(mtqe, data, write):
    write("labels", "\n".join(random.Random(1).choices("12345", k=80)))
    assert "no better than predicting the mean" in mtqe("train", *FILES, "--labels", "labels", *QUEST).out


def test_translations_without_a_label_are_left_out(mtqe, data, write):
    write("labels", "\n".join(["NA", "", *(row[3] for row in list(rows(80))[2:])]))
    assert mtqe("train", *FILES, "--labels", "labels", *QUEST, "--format", "json").json["segments"] == 78
    figures = mtqe("evaluate", *FILES, "--labels", "labels", "--predictor", "model", "--format", "json").json
    assert (figures["segments"], figures["abstained"], figures["mae"] < 0.35) == (78, 0, True)


def test_an_error_rate_is_turned_the_right_way_up(mtqe, data, write):
    labels = write("train.hter", "\n".join(str(1 - int(row[3]) / 5) for row in rows(80)))
    assert "lower labels are taken to be better" in mtqe("train", *FILES, "--labels", labels, *QUEST).err
    assert [verdict.flagged for verdict in verdicts("kutya", "kutya macska ház fa víz")] == [True, False]


def test_post_edits_come_from_a_file_or_from_git(mtqe, data, git, write):
    write("hu.po", po(*(row[:2] for row in rows(80)), language="hu"))
    git("add", "hu.po")
    git("commit", "-m", "Translate")
    write("hu.po", po(*reversed([row[:3:2] for row in rows(80)]), language="hu"))
    for given in ((*FILES, "--post-edits", "edited.hu"), ("hu.po", "--revisions", "HEAD")):
        labels = mtqe("train", *given, *QUEST, "--format", "json").json["labels"]
        assert labels == pytest.approx({"worst": 1, "best": 0, "mean": 1 - np.loadtxt("labels").mean() / 5})


def test_hter_and_tags_of_a_post_edit():
    target = "Ma a kutya nagy kertben alszik"
    example = compare(Segment("", target), "A macska nagy kertben alszik ma")
    assert example.label == 2 / 6
    assert [span.of(target) for span, is_bad in example.tags.items() if is_bad] == ["Ma", "kutya"]


def test_selection_keeps_what_helps():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(300, 10))
    labels = features[:, 2] - features[:, 7] + rng.normal(0, 0.1, 300)
    last = select(features, labels, assign_folds(range(300)), lambda *_: None)[-1]
    assert {2, 7} <= set(last.kept) == set(last.offered)
    assert len(last.kept) < 7


def test_the_stored_regression_is_scikit_learns():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(120, 3)) * [1, 10, 100]
    scores = 50 + 20 * np.sin(features[:, 0]) + rng.normal(0, 3, 120)
    ours, chosen = fit_svr(features, scores, assign_folds(range(120)))
    points, labels = (features - features.mean(0)) / features.std(0), (scores - scores.mean()) / scores.std()
    theirs = SVR(gamma=chosen.gamma / 3, C=chosen.c, epsilon=chosen.epsilon).fit(points, labels).predict(points)
    assert ours.predict(features) == pytest.approx(theirs * scores.std() + scores.mean(), abs=0.05)


def test_the_learner_reaches_the_baseline_on_wmt12s_own_features(shared_data):
    train, test = (
        [np.loadtxt(shared_data / "wmt12-qe" / split / name) for name in ("baseline17.tsv", "target_system.effort")]
        for split in ("train", "test")
    )
    scale = Scale(1, 5)
    regression, _ = fit_svr(train[0], scale.to_score(train[1]), assign_folds(range(len(train[1]))))
    assert np.abs(scale.to_label(regression.predict(test[0])) - test[1]).mean() < 0.69


@pytest.mark.usefixtures("model")
def test_the_neural_predictor_learns_a_teams_taste(mtqe, write):
    """This team will not have the word "kutya", which the shipped model cannot know."""
    sources, _, targets, _ = zip(*rows(150), strict=True)
    for name, lines in {"text.en": sources, "text.hu": targets}.items():
        write(name, "\n".join(lines))
    write("edited.hu", "\n".join(targets).replace("kutya", "eb"))
    figures = mtqe("train", *FILES, "--post-edits", "edited.hu", "--output", "model", "--format", "json").json
    assert figures["is_better"]
    assert figures["words"]["mcc_after"] > max(0.8, figures["words"]["mcc_before"])
    (verdict,) = verdicts("kutya macska ház fa víz")
    assert [word.risk >= 0.5 for word in verdict.estimate.words] == [True, False, False, False, False]


@pytest.mark.parametrize("kind", ["quest", "neural"])
def test_the_threshold_is_stored(mtqe, data, request, kind):
    if kind == "neural":
        request.getfixturevalue("model")
    mtqe("train", *FILES, "--labels", "labels", "--predictor", kind, "--output", "model", "--threshold", "0")
    assert not verdicts("kutya")[0].flagged


def test_a_model_of_format_1_still_opens():
    """Trained on `rows(80)` with `QUEST`'s features. Never write it again: users have folders like it."""
    scores = [v.score for v in verdicts("kutya macska", "kutya macska ház fa", predictor=ROOT / "tests/stored/quest-1")]
    assert scores == pytest.approx([25, 75], abs=10)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("model.json", lambda data: json.dumps(json.loads(data) | {"format": 2}).encode(), "upgrade mtqe"),
        ("model.json", lambda data: data.replace(b'"features"', b'"lost"'), "lacks 'features'"),
        ("regression-*", lambda data: data[:-8], "missing or damaged"),
    ],
)
def test_a_damaged_model_gives_no_score(mtqe, data, name, change, message):
    (path,) = Path(shutil.copytree(ROOT / "tests/stored/quest-1", "model")).glob(name)
    path.write_bytes(change(path.read_bytes()))
    outcome = mtqe("estimate", *FILES, "--predictor", "model", "--format", "jsonl")
    assert (outcome.status, message in outcome.err, re.search(r'"score": \d', outcome.out)) == (2, True, None)


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ("3\n" * 79, "", "has 79 lines, but there are 80 translations"),
        ("3\n" * 80, "", "nothing to learn"),
        ("3\n4,5\n" * 40, "", "labels:2:1: error: expected one number"),
        ("3\n7\n" * 40, "--scale 1 5", "beyond the scale"),
        ("3\n4\n" * 40, "--features basline", "did you mean 'baseline'"),
        ("3\n4\n" * 40, "--output text.en", "is a file"),
    ],
)
def test_bad_input_leaves_no_model(mtqe, data, write, labels, options, message):
    outcome = mtqe("train", *FILES, "--labels", write("labels", labels), *QUEST, *options.split())
    assert (outcome.status, Path("model").exists()) == (2, False)
    assert message in outcome.err
