"""The subcommands that collect ratings, and train and measure predictors."""

from argparse import ArgumentParser, _ActionsContainer
from pathlib import Path

from mtqe_plugin.cli.grammar.shared import AddCommand, add_no_cache, add_one_input, add_source, add_translation


def add_commands(command: AddCommand) -> None:
    _add_judge(command("judge", "collect people's ratings of translations on a local web page"))
    _add_agreement(command("agreement", "measure how far raters agree"))
    _add_correlate(command("correlate", "measure how well metrics and predictors follow people's scores"))
    _add_train(command("train", "fit a predictor to your own ratings or post-edits"))
    _add_evaluate(command("evaluate", "measure a predictor against people's labels"))
    _add_features(command("features", "print the table of QuEst's features"))


def _add_judge(judge: ArgumentParser) -> None:
    judge.add_argument("study", type=Path, metavar="STUDY", help="the SQLite file of judgements; alone, it is resumed")
    _add_files(judge, "--target", "translations to judge: a file for each system")
    add_source(judge)
    judge.add_argument(
        "-r", "--reference", type=Path, metavar="FILE", help="a good translation, to show beside the source"
    )
    judge.add_argument("--compare", action="store_true", help="ask which of two is better, not for ratings")
    judge.add_argument("--host", default="127.0.0.1", help="default: this machine only; any other needs a token")
    judge.add_argument("--port", type=int, default=8765, help="default: 8765; 0 takes a free one")
    judge.add_argument("--export", type=Path, metavar="DIR", help="write labels for 'mtqe train', and do not serve")


def _add_agreement(agreement: ArgumentParser) -> None:
    summary = "a study, a table with a column for each rater, or a file of numbers for each rater"
    agreement.add_argument("paths", nargs="+", type=Path, metavar="FILE", help=summary)
    _add_format(agreement)


def _add_correlate(correlate: ArgumentParser) -> None:
    given = correlate.add_mutually_exclusive_group(required=True)
    given.add_argument("study", nargs="?", type=Path, metavar="STUDY", help="a file from 'mtqe judge'")
    _add_files(given, "--target", "translations: a file for each system")
    _add_files(correlate, "--labels", "people's scores: a file for each system")
    _add_files(correlate, "-r --reference", "references, for metrics")
    add_source(correlate)
    correlate.add_argument("-m", "--metrics", nargs="+", action="extend", metavar="NAME", help="such as bleu chrf ter")
    correlate.add_argument("--predictor", nargs="+", action="extend", metavar="NAME|PATH", help="such as neural")
    correlate.add_argument("--scale", choices=("adequacy", "fluency"), help="of a study (default: their mean)")
    correlate.add_argument("--lower-is-better", action="store_true", help="the labels count errors or effort")
    correlate.add_argument("--plot", type=Path, metavar="FILE", help="draw the correlations, as PNG, SVG or PDF")
    add_no_cache(correlate)
    _add_format(correlate)


def _add_files(parser: _ActionsContainer, option: str, summary: str) -> None:
    parser.add_argument(*option.split(), nargs="+", action="extend", type=Path, metavar="FILE", help=summary)


def _add_train(train: ArgumentParser) -> None:
    train.add_argument("--predictor", choices=("neural", "quest"), default="neural", help="default: neural")
    _add_input(train)
    train.add_argument("--output", type=Path, required=True, metavar="DIR", help="the model's folder")
    labels = train.add_mutually_exclusive_group(required=True)
    labels.add_argument("--labels", type=Path, metavar="FILE", help="one number for each translation")
    labels.add_argument("--post-edits", type=Path, metavar="FILE", help="the same translations after editing")
    labels.add_argument("--revisions", metavar="OLD[..NEW]", help="the file's git revisions before and after editing")
    train.add_argument("--only-edited", action="store_true", help="do not take unchanged translations to be right")
    train.add_argument("--tags", type=Path, metavar="FILE", help="OK or BAD for each token, to adapt word risks")
    scale = train.add_mutually_exclusive_group()
    scale.add_argument("--scale", nargs=2, type=float, metavar=("WORST", "BEST"), help="default: from the labels")
    scale.add_argument("--lower-is-better", action="store_true", help="the labels count errors or effort")
    train.add_argument("--threshold", type=float, metavar="SCORE", help="the model flags lower scores (default: 50)")
    _add_format(train)
    _add_recipe(train)
    train.add_argument("--select", action="store_true", help="quest: keep only the features that lower the error")
    train.add_argument("--plot", type=Path, metavar="FILE", help="quest: draw the error during selection")


def _add_evaluate(evaluate: ArgumentParser) -> None:
    add_one_input(evaluate)
    evaluate.add_argument("--labels", type=Path, required=True, metavar="FILE", help="one number for each translation")
    evaluate.add_argument("--tags", type=Path, metavar="FILE", help="OK or BAD for each token, to measure word risks")
    evaluate.add_argument("--scale", nargs=2, type=float, metavar=("WORST", "BEST"), help="default: the model's")
    _add_format(evaluate)


def _add_features(features: ArgumentParser) -> None:
    _add_input(features, or_list=True)
    features.add_argument("--predictor", type=Path, metavar="DIR", help="use this model's features and resources")
    _add_recipe(features)


def _add_input(parser: ArgumentParser, *, or_list: bool = False) -> None:
    given = add_translation(parser)
    if or_list:
        given.add_argument("--list", action="store_true", help="describe the features instead")
    add_source(parser)


def _add_format(parser: ArgumentParser) -> None:
    parser.add_argument("-f", "--format", choices=("text", "json"), default="text", help="default: text")


def _add_recipe(parser: ArgumentParser) -> None:
    quest = parser.add_argument_group("quest's features and resources")
    summary = "baseline, hungarian, all, extended (default), a group or ids, with commas between"
    quest.add_argument("--features", action="append", metavar="NAMES", help=summary)
    quest.add_argument("--corpus", nargs="+", type=Path, metavar="FILE", help="a source and its translation to count")
    for side in ("source", "target"):
        quest.add_argument(f"--{side}-lm", type=Path, metavar="FILE", help=f"an ARPA model of the {side} language")
    quest.add_argument("--lexicon", type=Path, metavar="FILE", help="lines of 'source target probability', from GIZA++")
    for side in ("source", "target"):
        quest.add_argument(f"--{side}-tagger", metavar="FILE|NAME|none", help="CoNLL-U, or an installed tagger")
