"""`mtqe lsp`"""

import os
import sys
from argparse import Namespace

from mtqe_plugin.cli.running import create_engine
from mtqe_plugin.server.protocol import create_server


def run(arguments: Namespace) -> int:
    # Whatever a plugin prints would break the protocol.
    to_editor = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    server = create_server(create_engine(arguments))
    server.start_io(sys.stdin.buffer, to_editor)
    # Python would wait for a download or a batch. Both leave nothing half written.
    os._exit(0 if server.protocol._shutdown else 1)
