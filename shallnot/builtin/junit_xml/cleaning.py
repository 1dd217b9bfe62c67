"""Makes what runners really write into what an XML parser takes, a chunk at a time."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import webencodings

_CHUNK_BYTES = 2**20
# XML forbids these, but runners copy them from messages, raw or as character references.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_FORBIDDEN_REFERENCE = re.compile(
    rb"&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])|x0*(?:[0-8bcef]|1[\da-f]|d[89a-f][\da-f]{2}|fff[ef]));",
    re.IGNORECASE,
)
_LONGEST_REFERENCE = 12
# Only a declaration that reads as ASCII can name a fallback, so it is never UTF-16.
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf-?16)([\w.-]+)""", re.IGNORECASE)


def clean_chunks(file: BinaryIO) -> Iterator[bytes]:
    """The file as UTF-8, without the characters that XML forbids."""
    head = file.read(_CHUNK_BYTES)
    declared = _DECLARED_ENCODING.match(head)
    encoding = (declared and webencodings.lookup(declared[1].decode())) or webencodings.UTF8
    texts, _ = webencodings.iter_decode(chain([head], iter(lambda: file.read(_CHUNK_BYTES), b"")), encoding)
    held = b""
    for text in texts:
        chunk = held + text.replace("\ufffe", "").replace("\uffff", "").encode().translate(None, _CONTROLS)
        # A reference may be cut in two by the end of the chunk.
        cut = chunk.rfind(b"&", -_LONGEST_REFERENCE)
        if cut < 0:
            cut = len(chunk)
        chunk, held = chunk[:cut], chunk[cut:]
        if b"&#" in chunk:
            chunk = _FORBIDDEN_REFERENCE.sub(b"", chunk)
        yield chunk
    yield held
