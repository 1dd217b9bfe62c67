"""Keeps the end of what commands print, however much that is."""

import os
import select
import sys
import tempfile
from typing import Self

from shallnot.files.text import decode_loosely

_MOST_BYTES = 2**20
_SHOWN_BYTES = 1500


class Tail:
    """Commands write to its pipe, and whoever waits for them must `drain` that."""

    def __init__(self) -> None:
        self._kept = b""
        if sys.platform == "win32":
            # There, nobody can wait on a pipe with a time limit.
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
        else:
            self.pipe, writing = os.pipe()
            self._file = open(writing, "wb")  # noqa: SIM115

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()
        if sys.platform != "win32":
            os.close(self.pipe)

    def fileno(self) -> int:
        return self._file.fileno()

    def write(self, data: bytes) -> None:
        """Adds words of our own."""
        self.drain(0)
        self._kept += data

    def flush(self) -> None:
        pass

    def drain(self, seconds: float) -> None:
        """Takes in what has come, and waits this long for it."""
        if sys.platform == "win32":
            self._file.seek(max(self._file.seek(0, os.SEEK_END) - _MOST_BYTES, 0))
            self._kept = self._file.read()
        elif select.select([self.pipe], [], [], seconds)[0]:
            self._kept += os.read(self.pipe, _MOST_BYTES)
            if len(self._kept) > 2 * _MOST_BYTES:
                self._kept = self._kept[-_MOST_BYTES:]

    def text(self) -> str:
        self.drain(0)
        return decode_loosely(self._kept[-_MOST_BYTES:])

    def end(self) -> str:
        """As much as a message has room for."""
        self.drain(0)
        return decode_loosely(self._kept[-_SHOWN_BYTES:]).strip()
