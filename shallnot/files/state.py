"""The user's state folder, which is out of git's sight and may be deleted at any time."""

import contextlib
import hashlib
import os
import time
from collections.abc import Iterable, Iterator
from typing import Any

import locket
import platformdirs

from shallnot.files import store
from shallnot.files.tree import content_digest

_MOST_BYTES = 256 * 2**20


def name_for(*parts: object) -> str:
    """Makes a short name that stands for these values."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


class StateFolder:
    """Records by name. If the folder cannot be written, nothing is kept and `fault` says why."""

    def __init__(self) -> None:
        self._folder = platformdirs.user_state_dir("shallnot", appauthor=False)
        self.version = store.kernel_version()
        self.fault: str | None = None

    def load(self, name: str) -> Any:
        return store.load(os.path.join(self._folder, name), self.version)

    def save(self, name: str, value: object) -> None:
        with self._noting_faults():
            store.save(os.path.join(self._folder, name), self.version, value)

    def refresh(self, name: str) -> bool:
        """Tells whether a sound record is stored under this name. If so, it is now the last to be pruned."""
        path = os.path.join(self._folder, name)
        if not store.is_sound(path, self.version):
            return False
        with contextlib.suppress(OSError):
            os.utime(path)
        return True

    def has_content(self, digest: str) -> bool:
        return os.path.exists(self._content_path(digest))

    def load_content(self, digest: str) -> bytes | None:
        content: bytes | None = store.load(self._content_path(digest), "")
        return content

    def save_contents(self, contents: Iterable[bytes]) -> None:
        """Keeps the contents of files by their digests, apart from the records."""
        with self._noting_faults():
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            for content in contents:
                store.save(self._content_path(content_digest(content)), "", content)
        store.prune(os.path.dirname(self._content_path("any")), _MOST_BYTES)

    def _content_path(self, digest: str) -> str:
        return os.path.join(self._folder, "contents", digest)

    def prune(self) -> None:
        store.prune(self._folder, _MOST_BYTES)

    @contextlib.contextmanager
    def locked(self, name: str, deadline: float) -> Iterator[None]:
        """Waits for any other holder of this lock. Past that `time.monotonic`, it raises `TimeoutError`."""
        with contextlib.ExitStack() as held:
            with self._noting_faults():
                os.makedirs(self._folder, mode=0o700, exist_ok=True)
                path = os.path.join(self._folder, f"{name}.lock")
                seconds_left = max(deadline - time.monotonic(), 0)
                try:
                    held.enter_context(locket.lock_file(path, timeout=seconds_left, retry_period=0.02))
                except locket.LockError:
                    raise TimeoutError("another run of the hook was still at work at the deadline") from None
            yield

    @contextlib.contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            raise
        except OSError as error:
            self.fault = f"the hook cannot keep its state in {self._folder}: {error.strerror}"
