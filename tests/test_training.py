import io
import random
import struct
import sys
import tarfile
import zipfile
from itertools import accumulate
from types import SimpleNamespace

import pytest
from conftest import skip_outside_ci
from safetensors.numpy import load_file
from samples import po, tiny_adapter, write_tiny_bert
from test_graph import WINDOWS, build, flat

from mtqe_plugin.predictors.neural.store import ModelFiles
from mtqe_plugin.training import corpora, faults, mixture, mlqe, mqm, word_faults
from mtqe_plugin.training.concordance import Concordance
from mtqe_plugin.training.draft import Draft
from mtqe_plugin.training.planting import Planter


def write_pak(path, texts):
    """Chromium's resource file, version 5."""
    encoded = [text.encode() for text in texts]
    offsets = accumulate(map(len, encoded), initial=12 + 6 * (len(texts) + 1))
    table = b"".join(struct.pack("<HI", number, offset) for number, offset in enumerate(offsets, 1))
    path.write_bytes(struct.pack("<IB3xHH", 5, 1, len(texts), 0) + table + b"".join(encoded))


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
    good = ('say "so"\tit is fine.\t90\t1', "it is fine .", "OK " * 9, 'say " so "', "OK " * 4, "0", "it is fine .")
    bad = (
        "say so\tit is bad.\t20\t-1",
        "it is bad .",
        "OK OK OK OK OK BAD OK OK OK",
        "say so",
        "OK BAD",
        "1.5",
        "it is so .",
    )
    table, *columns = zip(*[good, bad] * 40, strict=True)
    for pair in mlqe.PAIRS:
        for split in ("train", "dev"):
            name = f"{split}/{pair}-{split}.tar.gz"
            rows = ["original\ttranslation\tmean\tz_mean", *table]
            write_archive(tmp_path / "data/direct-assessments" / name, {"x.df.short.tsv": rows})
            names = ("x.mt", "x.tags", "x.src", "x.source_tags", "x.hter", "x.pe")
            write_archive(tmp_path / "data/post-editing" / name, dict(zip(names, columns, strict=True)))
    for pair in mlqe.ZERO_SHOT_PAIRS:
        members = {"test21.src": ["so"], "test21.mt": ["bad"], "test21.da": [-1], "test21.hter": [1]}
        members["task2_wordlevel_mt.tags"] = ["x\tREFERENCE\tmt\t0\t0\tbad\tBAD"]
        write_archive(tmp_path / f"data/test21_goldlabels/zero-shot/{pair}-test21.tar.gz", members)
    for name in ("src.eng", "ref.ces"):
        (tmp_path / f"newstest2019-{name}.txt").write_text("".join(f"{name[:3]} {n}\n" for n in range(1997)))
    for project in ("app", corpora.DEV_PROJECTS[0]):
        with zipfile.ZipFile(tmp_path / f"{project}-1.whl", "w") as wheel:
            wheel.writestr("cs/LC_MESSAGES/a.po", po(*[(f"{project} {n}", f"slovo {n}") for n in range(12)]))
    (tmp_path / "data/catastrophic_errors").mkdir()
    for pair in mlqe.CRITICAL_PAIRS:
        path = tmp_path / f"data/catastrophic_errors/{pair.replace('-', '')}_majority_train.tsv"
        path.write_text("1\tso\tbad\t[1, 1, 0]\tERR\n2\tso\t行 き ます fine\t[0, 3, 0]\tNOT\n", encoding="utf-8")
    talks = [
        "system\tdoc\tseg_id\tsource\ttarget\tcategory\tseverity",
        "A\ttalk.1\t1\tsay so\tit is <v>bad</v>.\tAccuracy/Mistranslation\tMajor",
        "A\ttalk.1\t1\tsay so\t<v>it</v> is bad.\tFluency/Grammar\tMinor",
        "A\ttalk.2\t2\tsay\tfine\tNo-error\tNo-error",
    ]
    for pair in ("ende", "zhen"):
        (tmp_path / f"mqm_ted_{pair}.tsv").write_text("\n".join(talks))
    write_pak(tmp_path / "en-US.pak", [*(f"open $1 {n}" for n in range(12)), "{N, plural, other {#}}"])
    write_pak(tmp_path / "cs.pak", [*(f"otevřít $1 {n}" for n in range(12)), "{N, plural, other {# x}}"])
    return tmp_path


def test_tags_land_on_the_raw_text(data):
    good, bad, *_ = mlqe.read_split(data, "train")
    assert good.source == 'say "so"'
    assert bad.target_words == [(0, 2, False), (3, 5, False), (6, 9, True), (9, 10, False)]
    assert (bad.labels["rating"], bad.labels["hter"]) == ((20, 20), (1, 1))


def test_training_sees_no_held_out_or_excluded_text(data):
    assert [corpora.read_ntrex(data, split)[0].pairs[-1][0] for split in ("train", "dev")] == ["src 894", "src 999"]
    (corpus,) = corpora.read_catalogues(data, "train", frozenset({"app 0"}))
    assert [source for source, _ in corpus.pairs] == [f"app {n}" for n in range(1, 12)]


def test_error_spans_and_votes_become_labels(data):
    (example, _), (held_out, _) = (mqm.read_split(data, split) for split in ("train", "dev"))
    assert (example.target, [word.bad for word in example.target_words]) == ("it is bad.", [True, False, True])
    assert example.labels["z"][0] < 0 < held_out.labels["z"][0]
    critical, sound, *_ = mlqe.read_critical(data, "train")
    assert (critical.labels["critical"][0], sound.labels["critical"][0]) == (pytest.approx(2 / 3), 0)
    assert sound.target == "行きます fine"


def test_chromiums_strings_are_paired_by_their_numbers(data):
    (corpus,) = corpora.read_chromium(data, frozenset({"open X 0"}))
    assert corpus.languages == ("en", "cs")
    assert corpus.pairs == [(f"open X {n}", f"otevřít X {n}") for n in range(1, 12)]


def planted(make, language, *pairs):
    """All that a maker can make of the first pair, with English as the source."""
    corpus, concordance = corpora.Corpus(("en", language), list(pairs), "interface", 0), Concordance(pairs * 3)
    drafts = (Draft(corpus, 0, concordance, random.Random(seed)) for seed in range(200))
    return [example for draft in drafts if draft.sentences == 1 and (example := make(draft))]


def marked(text, words):
    return " ".join(text[start:end] for start, end, bad in words if bad)


@pytest.mark.parametrize(
    ("language", "negative", "positive"),
    [
        ("cs", "Soubor nebyl nalezen nebo smazán.", "Soubor byl nalezen nebo smazán."),
        ("de", "Keine Datei gefunden.", "Eine Datei gefunden."),
        ("fr", "Le fichier n'a pas été trouvé.", "Le fichier a été trouvé."),
        ("hu", "Nem található a fájl.", "Található a fájl."),
        ("ja", "ファイルが見つかりませんでした。", "ファイルが見つかりました。"),
    ],
)
def test_a_negation_is_lost_on_one_side_or_harmlessly_on_both(language, negative, positive):
    pair = "The file wasn't found.", negative
    lost, fine = (
        planted(make, language, pair) for make in (word_faults.negation_removed, word_faults.good_with_negation)
    )
    assert {(e.source, e.target) for e in lost} == {(pair[0], positive), ("The file was found.", negative)}
    assert {(e.source, e.target) for e in fine} == {pair, ("The file was found.", positive)}
    assert [{e.labels["reversed"] for e in found} for found in (lost, fine)] == [{(1, 1)}, {(0, 0)}]


def test_an_opposite_is_carried_into_the_other_language():
    pairs = ("Show toolbar", "Zobrazit lištu"), ("Hide menu", "Skrýt nabídku"), ("Hide map", "Skrýt mapu")
    pairs += ("Show map", "Zobrazit mapu"), ("Move toolbar", "Přesunout lištu")
    assert {(e.source, e.target, e.labels["critical"][0]) for e in planted(word_faults.confused, "cs", *pairs)} == {
        ("Hide toolbar", "Zobrazit lištu", 1),
        ("Show toolbar", "Skrýt lištu", 1),
        ("Hide toolbar", "Skrýt lištu", 0),
    }


def test_a_lost_clause_is_marked_on_the_side_that_has_it():
    pair = "When it gets dark, close every window.", "Až se venku setmí, zavřete všechna okna."
    found = {
        (e.group, e.target, marked(e.source, e.source_words), marked(e.target, e.target_words))
        for e in planted(faults.cut_clause, "cs", pair)
    }
    assert found == {
        ("interface omission", "Zavřete všechna okna.", "When it gets dark", ""),
        ("interface omission", "Až se venku setmí.", "close every window", ""),
        ("interface addition", pair[1], "", "Až se venku setmí"),
        ("interface addition", pair[1], "", "zavřete všechna okna"),
    }


def test_only_good_examples_are_left_intact_and_a_seed_repeats_them():
    rng = random.Random(0)
    pairs = [tuple(" ".join("".join(rng.choices("abcdefgh", k=6)) for _ in range(8)) for _ in "st") for _ in range(50)]
    corpus = corpora.Corpus(("en", "cs"), pairs, "news")
    examples, again = (list(Planter([corpus]).draw([corpus], 300, random.Random(1))) for _ in range(2))
    assert examples == again
    assert {"news good", "news unrelated", "news omission", "news addition"} <= {e.group for e in examples}
    texts = [" ".join(side) for side in zip(*pairs * 2, strict=True)]
    for example in examples:
        places = [(text.find(side), len(side)) for text in texts for side in (example.source, example.target)]
        is_intact = len(found := [place for place in places if place[0] >= 0]) == 2 and found[0] == found[1]
        assert is_intact == (example.group == "news good") == (example.labels["rating"][0] > 0)
        assert all(word.end <= len(example.target) for word in example.target_words)


def test_training_learns_and_the_runtime_computes_the_same(data, monkeypatch, caplog):
    try:
        import torch
    except ImportError:
        skip_outside_ci("PyTorch is not installed; it comes with the train extra")
    from mtqe_plugin.training import __main__ as training
    from mtqe_plugin.training.model import Estimator

    torch.set_num_threads(1)
    write_tiny_bert(data)
    files = ModelFiles(*(data / name for name in ("vocab.txt", "words.npy", "layers", "probe", "graph")))
    build(data, tiny_adapter())
    monkeypatch.setattr(
        training, "NeuralPredictor", lambda _: SimpleNamespace(store=SimpleNamespace(ready_files=lambda: files))
    )
    for counts in ("DRAWS", "DEVELOPMENT_DRAWS"):
        monkeypatch.setattr(mixture, counts, dict.fromkeys(getattr(mixture, counts), 20))
    folders = [part for name in ("mlqe", "mqm", "ntrex", "catalogues", "chromium") for part in (f"--{name}", str(data))]
    options = ["--output", str(data / "out"), "--layers", "2", "--keep", "0.9", "--epochs", "14", "--no-compile"]
    monkeypatch.setattr(sys, "argv", ["training", *folders, *options])
    training.main()
    assert "mean Pearson 1.000" in caplog.text
    assert "word MCC 1.000" in caplog.text
    adapter = load_file(data / "out/adapter.safetensors")

    training.main()
    resumed = load_file(data / "out/adapter.safetensors")
    assert all((resumed[name] == tensor).all() for name, tensor in adapter.items())

    # Two layers of two heads and four blocks cost 1,112. Two blocks must go, to leave no more than nine tenths.
    assert sum(adapter[f"layers.{layer}.kept_neurons"].sum() for layer in range(2)) == 6 * 64
    model = Estimator(files, 2)
    model.start_from({name: torch.tensor(tensor) for name, tensor in adapter.items()})
    sentences, tokens = model(torch.tensor([w.ids for w in WINDOWS]), torch.tensor([w.sides for w in WINDOWS]))
    for row, result in enumerate(flat(build(data, adapter).run(WINDOWS))):
        expected = [*sentences[row].tolist(), *tokens[row, 1 : sum(WINDOWS[row].sides) - 1].tolist()]
        assert result == pytest.approx(expected, abs=0.15)
