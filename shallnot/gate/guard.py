"""The system's guard for code that may do harm: Landlock on Linux, and the sandbox on macOS."""

import contextlib
import os
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from attrs import frozen

from shallnot.files.tree import is_within

if sys.platform == "linux":
    lazy import py_landlock as landlock
    lazy from py_landlock.prctl import set_no_new_privs

    lazy from shallnot.gate import network

_SANDBOX_EXEC = "/usr/bin/sandbox-exec"
# Before this version of Landlock, a file can be emptied in spite of it.
_LEAST_LANDLOCK = 3
_SCOPES_SIGNALS = 6


@frozen(kw_only=True)
class Guard:
    """How to start a process under the guard. Its children inherit that."""

    #: The words that go before its command.
    prefix: tuple[str, ...] = ()
    #: What to call in the new process, before its command starts.
    enter: Callable[[], None] | None = None


def protecting(folders: Sequence[str]) -> Guard | None:
    """Forbids writes in these folders, and allows the rest. None if the system has no guard."""
    folders = list(map(os.path.realpath, folders))
    if sys.platform == "darwin":
        return _sandbox("(deny file-write* {})", folders)
    if _landlock_version() < _LEAST_LANDLOCK:
        return None
    # Landlock can only allow, so it gets everything that lies beside the way to those folders.
    return Guard(enter=partial(_enter_landlock, list(_beside("/", folders))))


def confining(folder: str) -> Guard | None:
    """Allows writes in this folder alone, and no network. None if the system has no guard."""
    if sys.platform == "darwin":
        rules = '(deny network*) (deny file-write*) (allow file-write* (literal "/dev/null") {})'
        return _sandbox(rules, [os.path.realpath(folder)])
    if _landlock_version() < _LEAST_LANDLOCK or not network.can_be_cut():
        return None

    def enter() -> None:
        has_own_network = network.enter_own()
        # Python's locks between processes are files in /dev/shm.
        _enter_landlock(
            [folder, os.devnull, "/dev/shm"], keeps_signals_in=_landlock_version() >= _SCOPES_SIGNALS
        )
        network.forbid_sockets(but_internet=has_own_network)

    return Guard(enter=enter)


def _sandbox(rules: str, folders: Sequence[str]) -> Guard | None:
    if not os.path.exists(_SANDBOX_EXEC):
        return None
    # As parameters, the paths need no quoting.
    parameters = [f"-DFOLDER{index}={folder}" for index, folder in enumerate(folders)]
    subpaths = " ".join(f'(subpath (param "FOLDER{index}"))' for index in range(len(folders)))
    profile = f"(version 1) (allow default) {rules.format(subpaths)}"
    return Guard(prefix=(_SANDBOX_EXEC, *parameters, "-p", profile))


@cache
def _landlock_version() -> int:
    if sys.platform != "linux":
        return 0
    try:
        return int(landlock.get_abi_version())
    except landlock.LandlockError, OSError:
        return 0


def _enter_landlock(writable: Sequence[str], *, keeps_signals_in: bool = False) -> None:
    access = landlock.AccessFs
    on_a_file = access.WRITE_FILE | access.TRUNCATE
    writes = ~(access.EXECUTE | access.READ_FILE | access.READ_DIR | access.IOCTL_DEV)
    scope = landlock.Scope.SIGNAL if keeps_signals_in else 0
    rules = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=writes, scoped=scope))
    for path in writable:
        # Another process may have removed it since.
        with contextlib.suppress(FileNotFoundError, PermissionError):
            opened = os.open(path, os.O_PATH)
            allowed = writes if stat.S_ISDIR(os.fstat(opened).st_mode) else on_a_file
            landlock.add_rule(rules, landlock.PathBeneathAttr(allowed_access=allowed, parent_fd=opened))
            os.close(opened)
    set_no_new_privs()
    landlock.restrict_self(rules, None)


def _beside(folder: str, protected: Sequence[str]) -> Iterator[str]:
    """The largest parts of a folder that hold nothing protected."""
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return
    for entry in entries:
        if entry.is_symlink() or entry.path in protected:
            continue
        if any(is_within(path, entry.path) for path in protected):
            yield from _beside(entry.path, protected)
        else:
            yield entry.path
