"""`mtqe baseline`"""

import os
from argparse import Namespace
from collections import defaultdict
from pathlib import Path

from mtqe_plugin.baseline import baseline_for, editing, fingerprint
from mtqe_plugin.cli.running import create_engine, engine_output, say_gaps
from mtqe_plugin.report import FileReport
from mtqe_plugin.reporters.terminal import printable
from mtqe_plugin.reporters.wording import counted


def run(arguments: Namespace) -> int:
    with engine_output() as progress:
        report = create_engine(arguments).check(arguments.paths or [Path()], arguments.source, progress)
    by_baseline: dict[Path, list[FileReport]] = defaultdict(list)
    for file in report.files:
        by_baseline[baseline_for(file.document.file.path, Path.cwd())].append(file)
    for path, files in by_baseline.items():
        dropped = 0
        with editing(path) as baseline:
            for file in files:
                accepted = baseline.of(file.document.file.path)
                # Under other languages the same file has other segments.
                if not file.document.is_partial and not arguments.source_lang:
                    dropped += accepted.keep_only(verdict.segment for verdict in file.verdicts)
                for verdict in file.verdicts:
                    if verdict.findings:
                        accepted.add(fingerprint(verdict.segment), (finding.code for finding in verdict.findings))
        count = sum(len(verdict.findings) for file in files for verdict in file.verdicts)
        where = printable(os.path.relpath(path))
        print(f"Accepted {counted(count, 'finding')} in {where}; commit it." if count else "No new findings to accept.")
        if dropped:
            print(f"Dropped {counted(dropped, 'record')} whose text has changed or is gone.")
    say_gaps(report)
    return 2 if report.problems else 0
