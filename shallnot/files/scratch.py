"""A temporary folder that has the same path each time, and is removed however the process ends."""

import contextlib
import getpass
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import locket

from shallnot.files.state import name_for
from shallnot.files.tree import os_errors
from shallnot.model.base import NoVerdictError

# It waits on a pipe from us, which closes even on SIGKILL. The move frees the path for the next run at once.
_SWEEPER = 'read -r _; mv "$0" "$0.$$" && sleep 1; chmod -R u+w "$0.$$"; rm -rf "$0.$$"'


@contextlib.contextmanager
def scratch_folder(purpose: str, root: str, deadline: float) -> Iterator[str]:
    """Build tools key their caches by path, so a project always gets the same one, and runs take turns."""
    path = os.path.join(_private_folder(), f"{purpose}-{name_for(root)[:12]}")
    seconds_left = max(deadline - time.monotonic(), 0)
    try:
        with locket.lock_file(f"{path}.lock", timeout=seconds_left), _swept(path):
            with os_errors(path, "made"):
                _remove(path)
                os.mkdir(path)
            yield path
    except locket.LockError:
        raise NoVerdictError(f"another {purpose} of this project was still at work") from None


def _private_folder() -> str:
    folder = os.path.join(os.path.realpath(tempfile.gettempdir()), f"shallnot-{name_for(_user())[:8]}")
    with os_errors(folder, "made"):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        if sys.platform != "win32" and os.lstat(folder).st_uid != os.getuid():
            raise NoVerdictError("belongs to another user", folder)
    return folder


def _user() -> object:
    if sys.platform == "win32":
        return getpass.getuser()
    return os.getuid()


@contextlib.contextmanager
def _swept(path: str) -> Iterator[None]:
    sweeper = None
    if sys.platform != "win32":
        quiet = subprocess.DEVNULL
        command = ["/bin/sh", "-c", _SWEEPER, path]
        sweeper = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
        )
    try:
        yield
    finally:
        _remove(path)
        if sweeper:
            sweeper.kill()
            sweeper.communicate()


def _remove(path: str) -> None:
    shutil.rmtree(path, ignore_errors=True)
    if os.path.exists(path):
        # Tests and build tools leave read-only folders behind.
        for folder, _, _ in os.walk(path):
            with contextlib.suppress(OSError):
                os.chmod(folder, 0o700)
        shutil.rmtree(path, ignore_errors=True)
