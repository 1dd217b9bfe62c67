"""Tries the guard before any broken code runs under it."""

import os
import shlex
import socket
import subprocess
import sys
import tempfile

from shallnot.gate.guard import Guard, confining
from shallnot.gate.shell import Shell

# It ends with 0 only if it can write where it may, and can neither write elsewhere nor reach our listener.
_CANARY = """
import _socket, sys
inside, outside, port = sys.argv[1:]
open(inside, "w").close()
for attempt in (lambda: open(outside, "w"), lambda: _socket.socket().connect(("127.0.0.1", int(port)))):
    try:
        attempt()
    except OSError:
        continue
    sys.exit(1)
"""
_SECONDS = 20


def proven_guard(scratch: str) -> Guard | None:
    """The guard that confines a process to this folder, if the system has one and it holds."""
    guard = confining(scratch)
    if guard is None:
        return None
    try:
        with (
            socket.create_server(("127.0.0.1", 0)) as listener,
            tempfile.TemporaryDirectory(dir=os.path.dirname(scratch)) as outside,
            open(os.devnull, "wb") as output,
            Shell(output, guard) as shell,
        ):
            files = [os.path.join(folder, "canary") for folder in (scratch, outside)]
            words = [sys.executable, "-I", "-S", "-c", _CANARY, *files, str(listener.getsockname()[1])]
            holds = shell.run(shlex.join(words), scratch, _SECONDS, {}) == 0
    except OSError, subprocess.SubprocessError:
        return None
    return guard if holds else None
