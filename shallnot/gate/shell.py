"""Runs shell lines so that none of their processes outlives us."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from typing import IO, Self

from shallnot.gate.guard import Guard
from shallnot.gate.tail import Tail

#: Where commands print.
type Output = IO[bytes] | Tail
#: Environment variables to set. None unsets one.
type Variables = Mapping[str, str | None]

# A watcher in the command's process group waits on a pipe from us. However we end, even by SIGKILL,
# the pipe closes and the watcher ends the group.
_WATCHED = (
    "exec 3<&0 </dev/null; "
    '( (trap "" TERM; read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); '
    'exec /bin/sh -c "$0" 3<&-'
)
_GRACE_SECONDS = 2
_POLL_SECONDS = 0.01


class Shell:
    """A server that one command starts is there for the next, and ends when the block does."""

    def __init__(self, output: Output, guard: Guard | None = None) -> None:
        self._output = output
        self._guard = guard or Guard()
        self._started: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._started:
            _end_group(process)

    def run(
        self,
        line: str,
        folder: str,
        timeout: float | None,
        variables: Variables,
        while_waiting: Callable[[float], None] = lambda _: None,
    ) -> int | None:
        """The exit code, as a shell gives it, or None if the time ran out.

        `while_waiting` is called often, with the seconds that have passed.
        """
        process, began = self.start(line, folder, variables), time.monotonic()
        while (code := self._wait_briefly(process)) is None:
            seconds = time.monotonic() - began
            if timeout is not None and seconds >= timeout:
                return None
            while_waiting(seconds)
        if code < 0:  # it was ended by a signal
            return 128 - code
        return code

    def _wait_briefly(self, process: subprocess.Popen[bytes]) -> int | None:
        if isinstance(self._output, Tail) and sys.platform != "win32":
            self._output.drain(_POLL_SECONDS)
            return process.poll()
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.wait(_POLL_SECONDS)
        return None

    def start(self, line: str, folder: str, variables: Variables) -> subprocess.Popen[bytes]:
        command: str | list[str] = [*self._guard.prefix, "/bin/sh", "-c", _WATCHED, line]
        environment = {**os.environ, **variables}
        stdin = subprocess.PIPE
        if sys.platform == "win32":
            command, stdin = line, subprocess.DEVNULL
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env={name: value for name, value in environment.items() if value is not None},
            stdin=stdin,
            stdout=self._output.fileno(),
            stderr=self._output.fileno(),
            start_new_session=True,
            preexec_fn=self._guard.enter,
        )
        self._started.append(process)
        return process


def capture(line: str, folder: str, timeout: float, variables: Mapping[str, str]) -> tuple[int | None, str]:
    """Runs a line with more environment variables. Gives its exit code, and the end of what it printed."""
    with Tail() as output:
        with Shell(output) as shell:
            code = shell.run(line, folder, timeout, variables)
        return code, output.end()


def _end_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(
                ["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False
            )
        return
    # A runner that is asked first can still end the browsers and workers that it put in other groups.
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        os.killpg(process.pid, signal.SIGTERM)
        process.wait(_GRACE_SECONDS)
    with contextlib.suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    if process.stdin:
        process.stdin.close()
    process.wait()
