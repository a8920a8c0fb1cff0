"""`mtqe plugins`"""

from argparse import Namespace

from mtqe_plugin.cli.console import say_error
from mtqe_plugin.registry import KINDS, Registry


def run(arguments: Namespace) -> int:
    registry = Registry()
    width = max((len(found.component.name) for kind in KINDS for found in registry.all(kind)), default=0)
    for kind in KINDS:
        print(f"{kind}s:")
        for found in registry.all(kind):
            print(f"  {found.component.name:<{width}}  {found.component.summary} ({found.plugin})")
        if not registry.all(kind):
            print("  none installed")
    for failure in registry.failures:
        say_error(failure)
    return 2 if registry.failures else 0
