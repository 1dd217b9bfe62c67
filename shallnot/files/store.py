"""Records on disk between runs. A file that is missing, damaged or another version's reads as nothing."""

import contextlib
import enum
import functools
import importlib
import io
import mmap
import os
import pickle
import sys
import zlib
from collections.abc import Iterable
from typing import Any

import attrs

from shallnot.files.writing import write_atomically


def freeze(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def thaw(data: bytes) -> Any:
    return _RecordUnpickler(io.BytesIO(data)).load()


def load(path: str, version: str) -> Any:
    """What `save` stored under this version, or None."""
    try:
        with open(path, "rb") as file:
            check, data = file.read(4), file.read()
    except OSError:
        return None
    if check != _checksum(data, version):
        return None
    return thaw(data)


def is_sound(path: str, version: str) -> bool:
    """Checks a stored file without copying it into memory, as it may be large."""
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return content[:4] == _checksum(memoryview(content)[4:], version)
    except OSError, ValueError:
        return False


def save(path: str, version: str, value: object) -> None:
    data = freeze(value)
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    write_atomically(path, _checksum(data, version) + data)


def prune(folder: str, most_bytes: int) -> None:
    """Removes the files written longest ago until the folder is within its bound."""
    with contextlib.suppress(OSError):
        files = [(entry.stat(), entry.path) for entry in os.scandir(folder) if entry.is_file()]
        for status, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
            # A small file still takes a block.
            most_bytes -= max(status.st_size, 4096)
            if most_bytes < 0:
                os.unlink(path)


def code_version(modules: Iterable[str] = ()) -> str:
    """Changes with the code of the kernel, of the packages of these modules, and of any library.

    Version numbers would not do: an install from git or a checkout changes without them.
    """
    packages = sorted({"shallnot", *(module.partition(".")[0] for module in modules)})
    libraries = os.stat(os.path.dirname(os.path.dirname(attrs.__file__))).st_mtime_ns
    return f"{sys.version} {libraries} {[_package_stamps(package) for package in packages]}"


def kernel_version() -> str:
    """Changes with the code of the kernel alone, and so of the records."""
    return str(_package_stamps("shallnot"))


@functools.cache
def _package_stamps(package: str) -> list[tuple[str, int, int]]:
    module = importlib.import_module(package)
    paths = []
    if not hasattr(module, "__path__"):
        paths.append(module.__file__ or sys.executable)
    for top in getattr(module, "__path__", ()):
        for folder, folders, names in os.walk(top):
            if "__pycache__" in folders:
                folders.remove("__pycache__")
            paths += [os.path.join(folder, name) for name in names]
    stamps = []
    for path in sorted(paths):
        status = os.stat(path)
        stamps.append((path, status.st_mtime_ns, status.st_size))
    return stamps


def _checksum(data: bytes | memoryview, version: str) -> bytes:
    return zlib.crc32(data, zlib.crc32(os.fsencode(version))).to_bytes(4)


@functools.cache
def _record_class(module: str, name: str) -> type:
    found = getattr(importlib.import_module(module), name)
    if isinstance(found, type) and (attrs.has(found) or issubclass(found, enum.Enum)):
        return found
    raise pickle.UnpicklingError(f"{module}.{name} is neither a record nor an enum")


class _RecordUnpickler(pickle.Unpickler):
    """Builds records and enums only, so that a stored file cannot call a function."""

    find_class = staticmethod(_record_class)
