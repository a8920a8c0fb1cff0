"""Trained predictors on WMT12's English-Spanish task, and the speed of `quest`. For Linux.

python benchmarks/quest.py ../shared/data
"""

import json
import random
import tempfile
from argparse import ArgumentParser
from itertools import islice
from pathlib import Path

import numpy as np
from metrics import lines, save
from speed import MTQE, median_run, run

from mtqe_plugin.correlation import agreement
from mtqe_plugin.learning.folds import assign_folds
from mtqe_plugin.learning.svr import fit_svr
from mtqe_plugin.model_folder import Scale

LANGUAGES = ("--source-lang", "en", "--target-lang", "es")
MODELS = {
    "`baseline`": "quest --features baseline",
    "`hungarian`": "quest --features hungarian",
    "`all`": "quest --features all",
    "`all`, with `--select`": "quest --features all --select",
    "`extended`, the default": "quest",
    "`extended`, with `--select`": "quest --select",
    "`extended`, with a corpus": "quest --corpus",
    "`neural`, adapted": "neural",
}


def texts(split: Path) -> list[str | Path]:
    return ["--source", split / "source.eng", "--target", split / "target_system.spa", *LANGUAGES]


def labelled(split: Path) -> list[str | Path]:
    return [*texts(split), "--labels", split / "target_system.effort", "--format", "json"]


def cells(figures: dict[str, float]) -> str:
    return " | ".join(f"{figures[name]:.3f}" for name in ("mae", "rmse", "pearson"))


def small_corpus(data: Path, folder: Path) -> list[Path]:
    """The training set's references and post-edits, and NTREX."""
    train, ntrex = data / "wmt12-qe/train", data / "ntrex"
    sides = {
        "corpus.en": (train / "source.eng", train / "source.eng", ntrex / "newstest2019-src.eng.txt"),
        "corpus.es": (
            train / "target_reference.spa",
            train / "target_postedited.spa",
            ntrex / "newstest2019-ref.spa.txt",
        ),
    }
    return [save(folder / name, (line for path in paths for line in lines(path))) for name, paths in sides.items()]


def accuracy(data: Path, model: Path, corpus: list[Path]) -> None:
    print("| Model | Features | Held-out MAE | Test MAE | RMSE | Pearson | Training |\n|---|---|---|---|---|---|---|")
    for title, options in MODELS.items():
        chosen = [*options.split(), *corpus * options.endswith("--corpus")]
        training = run(MTQE, "train", *labelled(data / "train"), "--output", model, "--predictor", *chosen)
        said = json.loads(training.output)
        test = json.loads(run(MTQE, "evaluate", *labelled(data / "test"), "--predictor", model).output)
        start = f"| {title} | {len(said.get('features', [])) or ''} | {said['held_out']['trained']['mae']:.3f}"
        print(f"{start} | {cells(test)} | {training.seconds:.0f} s |", flush=True)
    print(f"| the training mean | | | {test['mean_mae']:.3f} | {test['mean_rmse']:.3f} | | |")

    scale, splits = Scale(1, 5), (data / "train", data / "test")
    features, labels = ([np.loadtxt(s / name) for s in splits] for name in ("baseline17.tsv", "target_system.effort"))
    regression, _ = fit_svr(features[0], scale.to_score(labels[0]), assign_folds(lines(splits[0] / "source.eng")))
    figures = agreement(scale.to_label(regression.predict(features[1])), labels[1])
    print(f"| the task's own feature files | 17 | | {cells(figures)} | |")


def spliced(ntrex: Path, folder: Path, size: int) -> list[Path]:
    """Distinct pairs of news length, each made of the halves of two of NTREX's."""
    sides = [[line.split() for line in lines(ntrex / f"newstest2019-{name}.txt")] for name in ("src.eng", "ref.spa")]
    rng = random.Random(size)
    pairs = [divmod(number, len(sides[0])) for number in rng.sample(range(len(sides[0]) ** 2), size)]
    return [
        save(folder / f"{size}.{name}", (" ".join(s[a][: len(s[a]) // 2] + s[b][len(s[b]) // 2 :]) for a, b in pairs))
        for name, s in zip(("en", "es"), sides, strict=True)
    ]


def speed(data: Path, folder: Path) -> None:
    train = [MTQE, "train", "--predictor", "quest", "--output", folder / "model"]
    corpus = spliced(data / "ntrex", folder, 100_000)
    runs = {
        "training, with resources from 100,000 pairs": run(
            *train, *labelled(data / "wmt12-qe/train"), "--corpus", *corpus
        )
    }
    for size, timed in ((10, median_run), (50_000, run)):
        source, target = spliced(data / "ntrex", folder, size)
        options = ["--source", source, "--target", target, *LANGUAGES, "--predictor", folder / "model", "--no-cache"]
        runs[f"`mtqe estimate` with that model, {size:,} segments"] = timed(MTQE, "estimate", *options)
    # Only the time is used, so the test rows may fill up the 2,000.
    for name in ("source.eng", "target_system.spa", "target_system.effort"):
        rows = (line for split in ("train", "test") for line in lines(data / "wmt12-qe" / split / name))
        save(folder / name, islice(rows, 2000))
    runs["training with `--select`, 2,000 rows"] = run(*train, *labelled(folder), "--select")
    print("\n| Whole process | Seconds | Peak MB |\n|---|---|---|")
    for title, done in runs.items():
        print(f"| {title} | {done.seconds:.1f} | {done.megabytes:.0f} |")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with wmt12-qe and ntrex")
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        accuracy(data / "wmt12-qe", Path(folder) / "model", small_corpus(data, Path(folder)))
        speed(data, Path(folder))


if __name__ == "__main__":
    main()
