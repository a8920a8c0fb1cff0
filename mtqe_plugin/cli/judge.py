"""`mtqe judge`"""

import shlex
from argparse import Namespace
from contextlib import suppress

from mtqe_plugin.cli.console import say
from mtqe_plugin.cli.labelled import reading_engine
from mtqe_plugin.errors import ConfigError
from mtqe_plugin.judge.results import export
from mtqe_plugin.judge.study import COMPARE, RATE, Material, Study
from mtqe_plugin.judge.systems import read_systems
from mtqe_plugin.judge.web import JudgeServer


def run(arguments: Namespace) -> int:
    if arguments.target:
        references = [arguments.reference] if arguments.reference else []
        systems = read_systems(reading_engine(arguments), arguments.target, arguments.source, references)
        study = Study.start(arguments.study, Material.of(systems, COMPARE if arguments.compare else RATE))
    elif arguments.source or arguments.reference or arguments.compare:
        raise ConfigError("a new study needs --target; to resume one, name only its file")
    else:
        study = Study(arguments.study)
    if arguments.export:
        paths, count = export(study, arguments.export)
        named = zip(("--source", "--target", "--labels"), map(str, paths), strict=True)
        say(f"exported {count} of {len(study.material.translations)} translations; to train on them:")
        print(shlex.join(["mtqe", "train", *(word for pair in named for word in pair), "--output", "my-model"]))
        return 0
    with JudgeServer(study, arguments.host, arguments.port) as server, suppress(KeyboardInterrupt):
        warning = "; whoever has this link can read and judge, and the traffic is not encrypted" if server.token else ""
        say(f"open this address in a browser, and stop with Ctrl+C{warning}")
        print(server.url, flush=True)
        server.serve_forever()
    return 0
