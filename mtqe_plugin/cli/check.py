"""`mtqe check`"""

import sys
from argparse import Namespace
from pathlib import Path

from mtqe_plugin.cli.console import progress_bar
from mtqe_plugin.cli.running import create_engine, say_gaps
from mtqe_plugin.hooks import Reporter


def run(arguments: Namespace) -> int:
    engine = create_engine(arguments)
    registered = engine.registry.get("reporter", arguments.format)
    reporter: Reporter = registered.create()
    with progress_bar() as progress:
        report = engine.check(arguments.paths or [Path()], arguments.source, progress)
    with registered.blamed():
        reporter.write(report, sys.stdout)
    # Last, so that they do not scroll away.
    sys.stdout.flush()
    say_gaps(report)
    return report.exit_status
