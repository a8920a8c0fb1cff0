"""`mtqe check`"""

import os
import sys
from argparse import Namespace
from pathlib import Path

from mtqe_plugin.cli.console import say
from mtqe_plugin.cli.running import create_engine, engine_output, say_gaps
from mtqe_plugin.errors import ConfigError
from mtqe_plugin.git import GitFiles
from mtqe_plugin.hooks import Reporter
from mtqe_plugin.reporters.wording import counted


def run(arguments: Namespace) -> int:
    engine = create_engine(arguments)
    registered = engine.registry.get("reporter", arguments.format)
    reporter: Reporter = registered.create()
    paths, before = _paths_and_revision(arguments.paths, arguments.changed)
    staged = GitFiles(inside=_folder_of(paths)) if arguments.staged else None
    skip_other_files = arguments.skip_other_files or bool(staged and not paths)
    if staged and any(map(Path.is_dir, paths)):
        paths, skip_other_files = [file for path in paths for file in staged.files_in(path) or [path]], True
    paths = paths or (staged.staged_changes() if staged else [Path()])
    with engine_output() as progress:
        report = engine.check(
            paths, arguments.source, progress, files=staged, changed_since=before, skip_other_files=skip_other_files
        )
    # A hook has nothing to say of a commit without translations.
    if report.files or report.problems or not skip_other_files or arguments.format != "text":
        with registered.blamed():
            reporter.write(report, sys.stdout)
    # Last, so that they do not scroll away.
    sys.stdout.flush()
    if arguments.list_files:
        for file in report.files:
            say(f"checked {file.document.file.path}: {counted(len(file.verdicts), 'segment')}")
        for error in report.skipped:
            say(f"skipped {error}")
    say_gaps(report)
    return report.exit_status


def _paths_and_revision(paths: list[Path], changed: str | None) -> tuple[list[Path], GitFiles | None]:
    if changed is None:
        return paths, None
    try:
        # pre-commit names the start of the range that it checks, before a push and in CI.
        return paths, GitFiles(changed or os.environ.get("PRE_COMMIT_FROM_REF") or "HEAD", _folder_of(paths))
    except ConfigError:
        if not os.path.exists(changed):
            raise
    # `--changed cs.po`: what followed the option was the first path.
    return _paths_and_revision([Path(changed), *paths], "")


def _folder_of(paths: list[Path]) -> Path:
    return next((folder for path in paths[:1] for folder in (path, path.parent) if folder.is_dir()), Path())
