"""A probe's process, which stays warm and answers requests through two named pipes."""

import contextlib
import json
import os
import select
import tempfile
import time
from collections.abc import Callable, Mapping
from typing import Any

from shallnot.gate.guard import Guard
from shallnot.gate.shell import Shell, Variables
from shallnot.gate.tail import Tail
from shallnot.model.base import NoVerdictError
from shallnot.model.text import shorten

#: How long a probe may take to start, or to trace.
START_SECONDS = 180
_POLL_SECONDS = 0.05


class Server:
    """It starts when it is first asked, and again after a request that it did not answer."""

    def __init__(
        self,
        line: str,
        folder: str,
        variables: Variables,
        supply: Callable[[str], str] | None,
        scratch: str,
        guard: Guard | None,
        deadline: float,
    ) -> None:
        self._line = line
        self._folder = folder
        self._variables = variables
        self._supply = supply
        self._scratch = scratch
        self._guard = guard
        self._deadline = deadline
        self._running: contextlib.ExitStack | None = None

    def ask(self, request: Mapping[str, Any], seconds: float | None = None) -> Any:
        if self._running is None:
            self._start()
        deadline = min(time.monotonic() + (seconds or START_SECONDS), self._deadline)
        self._send(request, deadline)
        answer = self._receive(deadline)
        if answer is None:
            self.close()
        return answer

    def close(self) -> None:
        if self._running:
            self._running.close()
            self._running = None

    def _start(self) -> None:
        self._running = running = contextlib.ExitStack()
        pipes = tempfile.mkdtemp(dir=self._scratch)
        self._requests, self._answers = (_open_pipe(running, pipes, name) for name in ("requests", "answers"))
        self._unread = b""
        self._output = running.enter_context(Tail())
        shell = running.enter_context(Shell(self._output, self._guard))
        self._process = shell.start(self._line, self._folder, {**self._variables, "SHALLNOT_PROBE": pipes})
        # Its first line says that it is ready.
        if self._receive(min(time.monotonic() + START_SECONDS, self._deadline)) is None:
            printed = shorten(self._output.end()[-300:], 300)
            self.close()
            raise NoVerdictError(f"the probe did not start: {printed or 'it printed nothing'}")

    def _send(self, message: object, deadline: float) -> None:
        unsent = json.dumps(message).encode() + b"\n"
        while unsent and self._goes_on(deadline):
            if select.select([], [self._requests], [], _POLL_SECONDS)[1]:
                unsent = unsent[os.write(self._requests, unsent) :]

    def _receive(self, deadline: float) -> Any:
        while True:
            line, ending, rest = self._unread.partition(b"\n")
            if ending:
                self._unread = rest
                message = json.loads(line)
                if not (self._supply and isinstance(message, dict) and "need" in message):
                    return message
                self._send(self._supply(message["need"]), deadline)
            elif self._answers in select.select([self._answers, self._output.pipe], [], [], _POLL_SECONDS)[0]:
                self._unread += os.read(self._answers, 2**20)
            elif not self._goes_on(deadline):
                return None

    def _goes_on(self, deadline: float) -> bool:
        self._output.drain(0)
        return self._process.poll() is None and time.monotonic() < deadline


def _open_pipe(stack: contextlib.ExitStack, folder: str, name: str) -> int:
    """With both of its ends open here, neither side has to wait for the other to open it."""
    path = os.path.join(folder, name)
    os.mkfifo(path)
    pipe = os.open(path, os.O_RDWR | os.O_NONBLOCK)
    stack.callback(os.close, pipe)
    return pipe
