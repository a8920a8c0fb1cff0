"""The subcommands for reference metrics and MT toolkits."""

import os
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from mtqe_plugin.cli.grammar.shared import AddCommand, add_no_cache

_FORMATS = ("json", "text", "latex")


def add_commands(command: AddCommand) -> None:
    _add_score(command("score", "compare translations with references; takes sacrebleu's flags"))
    _add_matrix(command("matrix", "a table and a heat map of scores, for many language pairs or systems"))
    _add_fairseq(command("fairseq", "score the output of fairseq-generate, with or without references"))
    _add_moses(command("moses", "stand-ins for Moses's scoring scripts, and tools for n-best lists"))
    _add_marian(command("marian", "one number for Marian's --valid-script-path; higher is better"))


def _add_score(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("refs", nargs="*", type=Path, metavar="REF", help="references, one a line; give them before -i and -m")
    add("-i", "--input", nargs="+", metavar="HYP", help="each system's translations (default: standard input)")
    add("-m", "--metrics", nargs="+", default=["bleu"], metavar="METRIC", help="default: bleu; see 'mtqe plugins'")
    add("-l", "--language-pair", dest="langpair", metavar="PAIR", help="such as en-zh; chooses tokeniser and stemmer")
    add("-nr", "--num-refs", type=_at_least(1), default=1, metavar="N", help="REF has N references, between tabs")
    add("-e", "--encoding", default="UTF-8", help="default: UTF-8")
    add("--source", type=Path, metavar="FILE", help="for a plugin's metric that reads the source")

    add = parser.add_argument_group("output").add_argument
    preferred = os.environ.get("SACREBLEU_FORMAT", "").lower()
    add(
        "-f", "--format", choices=_FORMATS, default=preferred if preferred in _FORMATS else "json", help="default: json"
    )
    add("-b", "--score-only", action="store_true", help="print only the score")
    add("-w", "--width", type=_at_least(0), default=1, metavar="N", help="decimal places (default: 1)")
    add("-sl", "--sentence-level", action="store_true", help="score each segment")
    add("--explain", action="store_true", help="show each segment's n-gram matches and TER edits")
    add("--line", nargs="+", type=_at_least(1), metavar="N", help="explain only these segments")
    add("-sh", "--short", action="store_true", help="abbreviate the signature")
    add("-q", "--quiet", action="store_true", help="give no warnings")
    add("--force", action="store_true", help="do not warn that the translations look tokenised")
    add("-nc", "--no-color", action="store_true", help="no colours")

    group = parser.add_argument_group("significance")
    add, add_either = group.add_argument, group.add_mutually_exclusive_group().add_argument
    add("-ci", "--confidence", action="store_true", help="a 95%% interval, by bootstrap")
    add_either("-pbs", "--paired-bs", action="store_true", help="compare each system with the first, by bootstrap")
    add_either("-par", "--paired-ar", action="store_true", help="the same by approximate randomisation")
    add("-cin", "--confidence-n", type=_at_least(2), default=1000, metavar="N", help="default: 1000")
    add("-pbsn", "--paired-bs-n", type=_at_least(2), default=1000, metavar="N", help="default: 1000")
    add("-parn", "--paired-ar-n", type=_at_least(2), default=10000, metavar="N", help="default: 10000")
    add("-j", "--paired-jobs", type=int, help=SUPPRESS)

    add = parser.add_argument_group("sacrebleu's test sets").add_argument
    add("-t", "--test-set", metavar="NAME[,NAME]", help="in place of REF; it is downloaded once")
    add("-ol", "--origlang", metavar="LANG", help="only the segments first written in LANG, or in non-LANG")
    add("--subset", metavar="REGEX", help="only the documents of a matching domain")
    add("--echo", nargs="+", metavar="FIELD", help="print the test set's src, ref or other fields")
    add("--list", action="store_true", help="list the test sets, or the language pairs of one")
    _add_metric_options(parser)


def _add_metric_options(parser: ArgumentParser) -> None:
    """An option stored as METRIC.NAME goes to that metric."""
    add = parser.add_argument_group("the metrics' options").add_argument
    add("-tok", "--tokenize", metavar="NAME", help="13a (default), zh, intl, char, none, ja-mecab, flores200...")
    add("-lc", "--lowercase", action="store_true", help="ignore case; chrF, TER and NIST have their own switches")
    for flags, kind, summary in (
        ("-s --smooth-method", str, "BLEU: exp (default), floor, add-k or none"),
        ("-sv --smooth-value", float, "BLEU: for floor (default: 0.1) and add-k (1)"),
        ("-cc --chrf-char-order", _at_least(0), "default: 6"),
        ("-cw --chrf-word-order", _at_least(0), "default: 0; chrF++ has 2"),
        ("--chrf-beta", _at_least(0), "the weight of recall (default: 2)"),
        ("--chrf-whitespace", bool, "count spaces as characters"),
        ("--chrf-lowercase", bool, "ignore case"),
        ("--chrf-eps-smoothing", bool, "smooth as chrF++.py, NLTK and Moses do"),
        ("--ter-case-sensitive", bool, "keep case"),
        ("--ter-normalized", bool, "split off punctuation"),
        ("--ter-no-punct", bool, "drop punctuation"),
        ("--ter-asian-support", bool, "apply those two to Chinese and Japanese too"),
        ("--nist-case-sensitive", bool, "keep the case of A to Z, as mteval's -c"),
        ("--meteor-synonyms", str, "'wordnet', WordNet's folder, or a file with a set of synonyms on each line"),
        ("--meteor-alpha", float, "the weight of recall (default: 0.9)"),
        ("--meteor-beta", float, "the power of the penalty for word order (default: 3)"),
        ("--meteor-gamma", float, "the most of that penalty (default: 0.5)"),
    ):
        metric, _, name = flags.partition("--")[2].replace("smooth-", "bleu-smooth-").partition("-")
        destination = f"{metric}.{name.replace('-', '_')}"
        if kind is bool:
            add(*flags.split(), dest=destination, action="store_true", help=summary)
        else:
            add(*flags.split(), dest=destination, type=kind, metavar=name.split("-")[-1].upper(), help=summary)


def _add_scorers(parser: ArgumentParser, default: str) -> None:
    add = parser.add_argument
    add("-m", "--metrics", nargs="+", metavar="NAME", help=f"metrics, predictors or model folders ({default})")
    add("--source-lang", metavar="LANG", help="a code such as en; predictors need it")
    add("--target-lang", metavar="LANG", help="likewise; it also chooses tokeniser and stemmer")
    add_no_cache(parser)
    _add_metric_options(parser)


def _add_matrix(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pattern", metavar="HYP", help="a path in quotes with {src}, {tgt}, {system} or any other {name} in it")
    add("-r", "--reference", nargs="+", default=[], metavar="REF", help="paths with the same names; * matches several")
    add("--source", metavar="SRC", help="likewise, for predictors")
    add("--rows", nargs="+", metavar="NAME", help="default: system if there is one, else src")
    add("-w", "--width", type=_at_least(0), default=1, metavar="N", help="decimal places (default: 1)")
    add("-f", "--format", choices=("text", "tsv", "json", "markdown", "latex"), default="text", help="default: text")
    add("--plot", type=Path, metavar="FILE", help="draw a heat map: .png, .svg or .pdf")
    _add_scorers(parser, "default: bleu")


def _add_fairseq(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", type=Path, default=Path("-"), metavar="FILE", help="default: standard input")
    add("-r", "--reference", nargs="+", type=Path, metavar="REF", help="in corpus order, in place of the T lines")
    add("--source", type=Path, metavar="FILE", help="likewise, in place of the S lines")
    add("-w", "--width", type=_at_least(0), default=2, metavar="N", help="decimal places (default: 2)")
    add(
        "-f", "--format", choices=("text", "json", "jsonl"), default="text", help="jsonl: each segment, with word risks"
    )
    add("--user-dir", action="store_true", help="print the folder to give to fairseq's --user-dir")
    _add_scorers(parser, "default: decoder, and with references bleu and chrf")


def _add_moses(parser: ArgumentParser) -> None:
    tools = parser.add_subparsers(dest="tool", metavar="TOOL", required=True)

    def tool(name: str, summary: str) -> ArgumentParser:
        return tools.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    for name, text in (("multi-bleu", "tokenised"), ("multi-bleu-detok", "detokenised")):
        add = tool(name, f"{name}.perl: BLEU of the {text} text on standard input").add_argument
        add("-lc", dest="lowercase", action="store_true", help="ignore case")
        add("refs", nargs="+", type=Path, metavar="REF", help="of the first, REF0, REF1... are read too")

    add = tool("mteval", "mteval-v13a.pl: NIST and BLEU of SGML or XML files").add_argument
    add("-s", dest="source", type=Path, required=True, metavar="SRC", help="the source set")
    add("-r", dest="reference", type=Path, required=True, metavar="REF", help="the reference sets")
    add("-t", dest="test", type=Path, required=True, metavar="TST", help="the systems' translations")
    add("-c", dest="keep_case", action="store_true", help="keep case")
    add("-b", dest="only_bleu", action="store_true", help="only BLEU")
    add("-n", dest="only_nist", action="store_true", help="only NIST")
    add("-d", dest="detail", type=int, nargs="?", const=0, default=0, help="1: documents; 2: segments; 3: their words")
    add(
        "-e", dest="split_non_ascii", action="store_true", help="with the next: make a word of each non-ASCII character"
    )
    add("--international-tokenization", action="store_true", help="split by Unicode's categories")
    add("--brevity-penalty", choices=("closest", "shortest"), default="closest", help="which reference's length counts")
    add("--no-smoothing", action="store_true", help="BLEU is 0 where an order has no match")
    add("--metricsMATR", "--metricsMATR-output", dest="matr", action="store_true", help="write BLEU-sys.scr and so on")

    step = tool("ems", "a step for EMS: scores, with or without references")
    step.add_argument("hypotheses", type=Path, metavar="HYP", help="the translations")
    step.add_argument("refs", nargs="*", type=Path, metavar="REF", help="as for multi-bleu")
    step.add_argument("--source", type=Path, metavar="FILE", help="the source, for predictors")
    _add_scorers(step, "default: neural")

    for name, summary in (("add-feature", "add scores to an n-best list"), ("rerank", "print each best translation")):
        nbest = tool(name, summary)
        nbest.add_argument("nbest", type=Path, metavar="NBEST", help="an n-best list; - is standard input")
        nbest.add_argument("--source", type=Path, metavar="FILE", help="the source, for predictors")
        nbest.add_argument("-r", "--reference", nargs="+", type=Path, default=[], metavar="REF", help="for metrics")
        if name == "rerank":
            summary = "rank by the model's total plus these weights times the scores (default: by the scores alone)"
            nbest.add_argument("--weights", nargs="+", type=float, metavar="W", help=summary)
        _add_scorers(nbest, "default: neural")


def _add_marian(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("hypotheses", type=Path, metavar="HYP", help="the translations of the validation set")
    add("-r", "--reference", nargs="+", type=Path, default=[], metavar="REF", help="for metrics")
    add("--source", type=Path, metavar="FILE", help="the source, for predictors")
    _add_scorers(parser, "one; default: bleu, or without references neural")


def _at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < least:
            raise ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return number
