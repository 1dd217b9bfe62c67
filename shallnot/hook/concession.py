"""The marker that `concede` leaves for the next stop. It is in the project, where any agent can write."""

import contextlib
import os

from shallnot.files.text import decode_loosely
from shallnot.files.tree import os_errors
from shallnot.files.writing import write_atomically
from shallnot.model.settings import WORK_FOLDER
from shallnot.model.text import shorten

_MARKER = f"{WORK_FOLDER}/conceded"
_LONGEST_REASON = 1000


def leave_concession(root: str, reason: str) -> None:
    ignore_file = os.path.join(root, WORK_FOLDER, ".gitignore")
    with os_errors(_MARKER, "written"):
        if not os.path.exists(ignore_file):
            write_atomically(ignore_file, b"*\n")
        write_atomically(os.path.join(root, _MARKER), reason.encode(errors="replace"))


def take_concession(root: str) -> str | None:
    """Removes the project's marker, if it has one, and gives the reason in it."""
    marker = os.path.join(root, _MARKER)
    try:
        with open(marker, "rb") as file:
            reason = decode_loosely(file.read(2**16))
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.unlink(marker)
    return shorten(reason, _LONGEST_REASON) or "no reason was given"
