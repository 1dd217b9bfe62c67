"""Bytes into text."""

lazy import webencodings

from shallnot.model.base import MAX_FILE_BYTES, NoVerdictError


def decode(data: bytes, path: str) -> str:
    """Reads a file that must be read whole and exactly, such as a spec or the config.

    It is UTF-8, or in the encoding that its byte order mark names. The text has `\\n` line ends.
    """
    if len(data) > MAX_FILE_BYTES:
        raise too_large(path)
    try:
        text, _ = webencodings.decode(data, "utf-8", "strict")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise NoVerdictError("this is not UTF-8 text; save the file as UTF-8", path, line) from None
    if "\0" in text:
        cause = "holds NUL characters, as UTF-16 without a byte order mark does; save the file as UTF-8"
        raise NoVerdictError(cause, path, text.count("\n", 0, text.index("\0")) + 1)
    return _with_plain_line_ends(text)


def decode_loosely(data: bytes) -> str:
    """Reads like `decode`, but puts U+FFFD in place of what is no text."""
    text, _ = webencodings.decode(data, "utf-8", "replace")
    return _with_plain_line_ends(text)


def too_large(path: str) -> NoVerdictError:
    return NoVerdictError(f"larger than the limit of {MAX_FILE_BYTES // 2**20} MiB; split it", path)


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
