"""Writing a file so that readers see the old content or the new, never a part."""

import contextlib
import os


def write_atomically(path: str, data: bytes) -> None:
    """Writes through a link, keeps the file's permissions, and makes the folders above it."""
    target = os.path.realpath(path)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    draft = os.path.join(os.path.dirname(target), f".shallnot-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
        with contextlib.suppress(FileNotFoundError):
            os.chmod(draft, os.stat(target).st_mode)
        os.replace(draft, target)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(draft)
        raise
