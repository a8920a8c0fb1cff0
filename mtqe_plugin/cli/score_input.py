"""What `mtqe score` reads: files, standard input, or one of sacrebleu's test sets."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mtqe_plugin.errors import ConfigError, InputError, MtqeError
from mtqe_plugin.metrics.corpus import Batch
from mtqe_plugin.metrics.upstream import sacrebleu
from mtqe_plugin.streams import STDIN, read_in_step
from mtqe_plugin.suggestions import suggest


class Inputs:
    def __init__(self, arguments: Namespace) -> None:
        if bool(arguments.refs) == bool(arguments.test_set):
            raise ConfigError("give either reference files, before -i and -m, or a test set with -t")
        if arguments.num_refs > 1 and len(arguments.refs) != 1:
            raise ConfigError("--num-refs is for one file of references")
        if (arguments.origlang or arguments.subset) and not arguments.test_set:
            raise ConfigError("--origlang and --subset are for a test set; give -t")
        self._arguments = arguments
        first, _, second = str(arguments.langpair or "").partition("-")
        self.source_lang = first if second else None
        self.target_lang = second or first or None
        # A shell's pattern may name the baseline again.
        self.names: list[str] = list(dict.fromkeys(arguments.input or ()))  # complete once the first batch is read

    def batches(self) -> Iterator[Batch]:
        arguments = self._arguments
        systems = list(map(Path, self.names)) or [STDIN]
        sources = [arguments.source] if arguments.source else []
        if arguments.test_set:
            columns: Iterator[list[list[str]]] = iter([self._with_test_set([*systems, *sources])])
        else:
            columns = read_in_step([*arguments.refs, *systems, *sources], arguments.encoding)
        done = 0
        for batch in columns:
            source = batch.pop() if sources else []
            references, hypotheses = batch[: -len(systems)], batch[-len(systems) :]
            if arguments.num_refs > 1:
                references = _fields(references[0], arguments.num_refs, arguments.refs[0], done, "references")
            if not arguments.input:
                self.names = self.names or [f"System {n + 1}" for n in range(hypotheses[0][0].rstrip().count("\t") + 1)]
                hypotheses = _fields(hypotheses[0], len(self.names), Path("<stdin>"), done, "systems, as in line 1,")
            done += len(hypotheses[0])
            rows = list(zip(*map(_trimmed, references), strict=True))
            yield Batch(list(map(_trimmed, hypotheses)), rows, source, self.source_lang, self.target_lang)

    def _with_test_set(self, paths: list[Path]) -> list[list[str]]:
        arguments = self._arguments
        with _fetching():
            files = [sacrebleu.get_reference_files(name, arguments.langpair) for name in _test_sets(arguments)]
        if len(set(map(len, files))) > 1 or not files[0]:
            raise ConfigError(f"{arguments.test_set} has {' and '.join(str(len(each)) for each in files)} references")
        references = _whole([batch for each in files for batch in read_in_step(list(map(Path, each)))])
        given = _whole(list(read_in_step(paths, arguments.encoding)))
        if len(given[0]) != len(references[0]):
            raise InputError(
                f"got {len(given[0])} translations, but {arguments.test_set} has {len(references[0])} lines"
            )
        with _fetching():
            chosen: list[list[str]] = sacrebleu.utils.filter_subset(
                references + given, arguments.test_set, arguments.langpair, arguments.origlang, arguments.subset
            )
        if not chosen[0]:
            raise ConfigError(f"no segment of {arguments.test_set} is left by --origlang and --subset")
        return chosen


def describe_test_sets(arguments: Namespace) -> None:
    if arguments.echo and not arguments.test_set:
        raise ConfigError("--echo prints a test set; name one with -t")
    if arguments.echo:
        for name in _test_sets(arguments):
            with _fetching():
                sacrebleu.utils.print_test_set(
                    name, arguments.langpair, arguments.echo, arguments.origlang, arguments.subset
                )
    elif arguments.test_set:
        print(*_test_set(arguments.test_set).langpairs, sep="\n")
    else:
        for name, test_set in sorted(sacrebleu.DATASETS.items()):
            if not arguments.langpair or arguments.langpair in test_set.langpairs:
                print(f"{name:<30}: {test_set.description.strip()}")


def _test_set(name: str) -> Any:
    if name not in sacrebleu.DATASETS:
        raise ConfigError(f"no test set is named '{name}'; see 'mtqe score --list'")
    return sacrebleu.DATASETS[name]


def _test_sets(arguments: Namespace) -> list[str]:
    names: list[str] = (arguments.test_set or "").split(",")
    for name in names:
        if arguments.langpair not in (pairs := _test_set(name).langpairs):
            raise ConfigError(
                f"give one of {name}'s language pairs with -l; {suggest(arguments.langpair or '', pairs)}"
            )
    return names


@contextmanager
def _fetching() -> Iterator[None]:
    try:
        yield
    except (MtqeError, BrokenPipeError):
        raise
    except (Exception, SystemExit) as error:  # sacrebleu raises plain exceptions, and logs a cause before it exits
        cause = "" if isinstance(error, SystemExit) else f": {error}"
        raise InputError(f"sacrebleu could not provide the test set{cause}") from error


def _whole(batches: Sequence[list[list[str]]]) -> list[list[str]]:
    return [[line for part in parts for line in part] for parts in zip(*batches, strict=True)]


def _trimmed(lines: Sequence[str]) -> list[str]:
    return list(map(str.rstrip, lines))


def _fields(lines: list[str], count: int, path: Path, done: int, what: str) -> list[list[str]]:
    if count == 1:
        return [lines]
    rows = [line.split("\t", count - 1) for line in lines]
    for number, row in enumerate(rows, done + 1):
        if (found := len(row) + row[-1].rstrip().count("\t")) != count:
            raise InputError(f"expected {count} {what} between tabs, but found {found}", path, number)
    return list(map(list, zip(*rows, strict=True)))
