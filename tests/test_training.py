import io
import random
import re
import sys
import tarfile
import zipfile

import pytest
from conftest import skip_outside_ci
from safetensors.numpy import load_file
from samples import po, write_tiny_bert
from test_graph import WINDOWS, build, flat

from mtqe_plugin.training import corpora, mlqe
from mtqe_plugin.training.faults import make_examples


def write_archive(path, members):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz") as archive:
        for name, lines in members.items():
            content = "".join(f"{line}\n" for line in lines).encode()
            info = tarfile.TarInfo(f"folder/{name}")
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))


@pytest.fixture
def data(tmp_path):
    """MLQE-PE's layout, with rows in which the word "bad" is what people dislike."""
    good = ('say "so"\tit is fine.\t90\t1', "it is fine .", "OK " * 9, 'say " so "', "OK " * 4, "0")
    bad = ("say so\tit is bad.\t20\t-1", "it is bad .", "OK OK OK OK OK BAD OK OK OK", "say so", "OK BAD", "1.5")
    table, *columns = zip(*[good, bad] * 40, strict=True)
    for pair in mlqe.PAIRS:
        for split in ("train", "dev"):
            name = f"{split}/{pair}-{split}.tar.gz"
            rows = ["original\ttranslation\tmean\tz_mean", *table]
            write_archive(tmp_path / "data/direct-assessments" / name, {"x.df.short.tsv": rows})
            names = ("x.mt", "x.tags", "x.src", "x.source_tags", "x.hter")
            write_archive(tmp_path / "data/post-editing" / name, dict(zip(names, columns, strict=True)))
    for pair in mlqe.ZERO_SHOT_PAIRS:
        members = {"test21.src": ["so"], "test21.mt": ["bad"], "test21.da": [-1], "test21.hter": [1]}
        members["task2_wordlevel_mt.tags"] = ["x\tREFERENCE\tmt\t0\t0\tbad\tBAD"]
        write_archive(tmp_path / f"data/test21_goldlabels/zero-shot/{pair}-test21.tar.gz", members)
    for name in ("src.eng", "ref.ces"):
        (tmp_path / f"newstest2019-{name}.txt").write_text("".join(f"{name[:3]} {n}\n" for n in range(1997)))
    for project in ("app", corpora.DEV_PROJECT):
        with zipfile.ZipFile(tmp_path / f"{project}-1.whl", "w") as wheel:
            wheel.writestr("cs/LC_MESSAGES/a.po", po(*[(f"{project} {n}", f"slovo {n}") for n in range(12)]))
    return tmp_path


def test_tags_land_on_the_raw_text(data):
    good, bad, *_ = mlqe.read_split(data, "train")
    assert good.source == 'say "so"'
    assert bad.target_words == [(0, 2, False), (3, 5, False), (6, 9, True), (9, 10, False)]
    assert (bad.labels["rating"], bad.labels["hter"]) == ((20, 20), (1, 1))


def test_training_sees_no_held_out_or_excluded_text(data):
    assert [corpora.read_ntrex(data, split)[0].pairs[-1][0] for split in ("train", "dev")] == ["src 899", "src 999"]
    (corpus,) = corpora.read_catalogues(data, "train", frozenset({"app 0"}))
    assert [source for source, _ in corpus.pairs] == [f"app {n}" for n in range(1, 12)]


def test_a_planted_fault_changes_the_translation_and_a_good_example_does_not():
    rng = random.Random(0)
    pairs = [tuple(" ".join("".join(rng.choices("abcdefgh", k=6)) for _ in range(8)) for _ in "st") for _ in range(50)]
    examples = list(make_examples([corpora.Corpus("cs", pairs)], 300, rng, prose=False))
    assert {e.group for e in examples} == {"good", "unrelated", "omission", "addition", "wrong-word", "copied"}
    for example in examples:
        source = re.compile(example.source.replace("X", r"\w+"))
        is_intact = any(source.fullmatch(s) and t == example.target for pair in pairs for s, t in (pair, pair[::-1]))
        assert is_intact == (example.group == "good") == (example.labels["rating"][0] > 0)


def test_training_learns_and_the_runtime_computes_the_same(data, monkeypatch, caplog):
    try:
        import torch
    except ImportError:
        skip_outside_ci("PyTorch is not installed; it comes with the train extra")
    from mtqe_plugin.training import __main__ as training
    from mtqe_plugin.training.model import Estimator

    torch.set_num_threads(1)
    write_tiny_bert(data)
    monkeypatch.setattr(training.download, "verify", lambda *_: None)
    for counts in ("_INTERFACE_EXAMPLES", "_NEWS_EXAMPLES"):
        monkeypatch.setattr(training, counts, {"train": 20, "dev": 20})
    folders = [part for name in ("mlqe", "ntrex", "catalogues", "encoder") for part in (f"--{name}", str(data))]
    options = ["--output", str(data / "out"), "--layers", "2", "--epochs", "6", "--no-compile"]
    monkeypatch.setattr(sys, "argv", ["training", *folders, *options])
    training.main()
    assert "mean Pearson 1.000" in caplog.text
    assert "word MCC 1.000" in caplog.text
    adapter = load_file(data / "out/adapter.safetensors")

    training.main()
    resumed = load_file(data / "out/adapter.safetensors")
    assert all((resumed[name] == tensor).all() for name, tensor in adapter.items())

    model = Estimator(data / "model.safetensors", range(2))
    model.load_state_dict({name: torch.tensor(tensor) for name, tensor in adapter.items()})
    sentences, tokens = model(torch.tensor([w.ids for w in WINDOWS]), torch.tensor([w.sides for w in WINDOWS]))
    for row, result in enumerate(flat(build(data, adapter).run(WINDOWS))):
        expected = [*sentences[row].tolist(), *tokens[row, 1 : sum(WINDOWS[row].sides) - 1].tolist()]
        assert result == pytest.approx(expected, abs=0.15)
