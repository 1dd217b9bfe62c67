"""What the results of JavaScript's runners have in common."""

import codecs
import posixpath
import re
from collections.abc import Callable, Iterable
from typing import BinaryIO

lazy import msgspec

from shallnot.api import NoVerdictError, Results, cut_message, too_deep

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_STACK_FRAME = re.compile(r"\n\s+at .*")
_LONE_SURROGATE = re.compile(rb"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w")


def read_json[Run](
    file: BinaryIO, path: str, writer: str, shape: type[Run], convert: Callable[[Run, str], Results]
) -> Results:
    """Decodes the fields that `shape` names, and passes over the rest. `writer` is named in errors."""
    try:
        return convert(msgspec.json.decode(_as_utf8(file.read()), type=shape), path)
    except RecursionError:
        raise too_deep(path) from None
    except msgspec.ValidationError, AttributeError, LookupError, TypeError:
        raise NoVerdictError(f"is not what `{writer}` writes; run the tests again", path) from None
    except ValueError as error:
        raise NoVerdictError(
            f"not valid JSON ({error}); if it was cut short, run the tests again", path
        ) from None


def plain(message: str) -> str:
    """A failure's message, without colours and stack frames."""
    return cut_message(_STACK_FRAME.sub("", _COLOUR_CODE.sub("", message)).strip())


def short_names(files: Iterable[str]) -> dict[str, str]:
    """For each absolute path, what tells it from the others. Reports hold no absolute path."""
    paths = {file: file.replace("\\", "/") for file in files if file}
    if not paths:
        return {"": ""}
    shared_folder = posixpath.commonpath(map(posixpath.dirname, paths.values()))
    return {"": ""} | {file: path[len(shared_folder) :].lstrip("/") for file, path in paths.items()}


def _as_utf8(data: bytes) -> bytes:
    """A title may hold half of a surrogate pair, which the decoder refuses."""
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\\ud" in data:
        return _LONE_SURROGATE.sub(lambda found: found[1] or rb"\ufffd", data)
    return data
