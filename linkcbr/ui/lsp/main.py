"""Putting the server together, and running it."""

import logging
import os
import signal
import sys
from typing import Any

from lsprotocol import types

from linkcbr.ui.lsp import code_actions, completion, diagnostics, hover, navigation, renaming
from linkcbr.ui.lsp.server import Server

FEATURES = (diagnostics, hover, completion, code_actions, navigation, renaming)


def run(options: dict[str, Any]) -> int:
    """Serve on standard input and output until the editor ends it. The result is the exit status."""
    logging.getLogger("pygls").setLevel(logging.ERROR)  # it warns of each cancellation that comes too late
    server, status = Server(options), 1
    for feature in FEATURES:
        feature.register(server)

    @server.feature(types.SHUTDOWN)
    def shut_down(_: None) -> None:
        nonlocal status
        status = 0
        server.close_projects()

    def end_now(number: int, _: object) -> None:
        server.close_projects()
        os._exit(128 + number)  # or pygls would wait for the thread that reads standard input

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, end_now)
    try:
        server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))  # its own, since it closes it
    finally:
        server.close_projects()
    return status
