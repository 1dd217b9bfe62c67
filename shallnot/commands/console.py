"""Standard output and error: UTF-8 with `\\n` line ends, whatever the locale."""

import io
import os
import sys
import time
from collections.abc import Iterable
lazy import json
lazy import traceback

from shallnot.model.base import NoVerdictError
from shallnot.model.text import printable

_PROGRESS_SECONDS = 5


class HelpShown(Exception):  # noqa: N818 - it is no error
    """A command printed its help, and has nothing more to do."""


def encode(*texts: str | Iterable[str]) -> bytes:
    """The bytes of texts that come whole or in parts. A part is let go as soon as it is encoded."""
    data = io.BytesIO()
    for text in texts:
        if isinstance(text, str):
            text = [text]
        for part in text:
            data.write(part.encode(errors="backslashreplace"))
    return data.getvalue()


def write_out(*texts: str | Iterable[str]) -> None:
    unwritten = memoryview(encode(*texts))
    try:
        # Unbuffered, a pipe that closes midway takes a part and raises nothing.
        while unwritten:
            unwritten = unwritten[sys.stdout.buffer.write(unwritten) :]
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The reader has seen enough, as `head` has. That changes no verdict.
        return
    except (OSError, AttributeError) as error:
        cause = getattr(error, "strerror", "it is closed")
        raise NoVerdictError(f"standard output cannot be written: {cause}") from None


def write_lines(lines: Iterable[str]) -> None:
    write_out(f"{printable(line)}\n" for line in lines)


def write_json(document: object) -> None:
    write_out(json.dumps(document, indent=2, ensure_ascii=False), "\n")


def write_warnings(lines: Iterable[str]) -> None:
    if sys.stderr:
        sys.stderr.buffer.write(encode("".join(f"shallnot: {printable(line)}\n" for line in lines)))
        sys.stderr.buffer.flush()


class Progress:
    """Tells how a long run is going, on standard error. A short one says nothing."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def show(self, text: str) -> None:
        if time.monotonic() - self._last >= _PROGRESS_SECONDS:
            self._last = time.monotonic()
            write_warnings([text])


def write_error(message: str) -> None:
    write_warnings(f"error: {line}" for line in message.split("\n"))


def wants_colour() -> bool:
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return bool(sys.stdout) and sys.stdout.isatty() and not plain


def describe_error(error: BaseException) -> str:
    """One message for any exception. A crash names the place in the code, in place of a traceback."""
    if isinstance(error, NoVerdictError):
        return str(error)
    if isinstance(error, KeyboardInterrupt):
        return "interrupted"
    frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    where = f"{frame.f_globals.get('__name__')}:{line}"
    return f"crashed in {where} with {type(error).__name__}: {error}; please report this"
