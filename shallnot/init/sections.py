"""Our part of a Markdown file that belongs to the user."""

import re

import pyromark

from shallnot.model.base import NoVerdictError

BEGIN, END = "<!-- shallnot:begin -->", "<!-- shallnot:end -->"
# Some harnesses read only the first 32 KiB of their instructions.
_SURELY_READ = 30_000
_FRONT_MATTER = re.compile(r"---\n.*?\n---\n", re.DOTALL)


def with_section(text: str, body: str, path: str) -> str:
    """The text with `body` between the markers, in place of what stood there."""
    section = f"{BEGIN}\n{body}\n{END}"
    markers = list(re.finditer(f"{BEGIN}|{END}", without_code(text)))
    if not markers:
        return with_paragraph(text, section)
    if [marker[0] for marker in markers] != [BEGIN, END]:
        line = text.count("\n", 0, markers[-1].start()) + 1
        cause = f"needs one {BEGIN} and, below it, one {END}; mend or remove the markers"
        raise NoVerdictError(cause, path, line)
    if _words(text[markers[0].start() : markers[1].end()]) == _words(section):
        # The project's formatter may have laid it out its own way.
        return text
    return text[: markers[0].start()] + section + text[markers[1].end() :]


def _words(markdown: str) -> list[str]:
    return re.findall(r"[^\W_]+", markdown)


def with_paragraph(text: str, paragraph: str) -> str:
    """Adds it at the end, or at the top where an agent would miss it there."""
    appended = f"{spaced(text)}{paragraph}\n"
    # After a fence that is never closed, it would be code.
    visible = without_code(appended).endswith(without_code(f"{paragraph}\n"))
    if visible and len(appended.encode()) <= _SURELY_READ:
        return appended
    front, rest = split_front_matter(text)
    return f"{front}{paragraph}\n\n{rest}"


def spaced(text: str) -> str:
    """The text with a blank line at its end, unless it is empty."""
    if not text or text.endswith("\n\n"):
        return text
    return text.removesuffix("\n") + "\n\n"


def split_front_matter(text: str) -> tuple[str, str]:
    front = _FRONT_MATTER.match(text)
    if front is None:
        return "", text
    return front[0], text[front.end() :]


def without_code(text: str) -> str:
    """The text with its code blanked out, since what is quoted there is only an example."""
    data = text.encode()  # the parser's offsets count bytes
    parts = []
    offset = 0
    for event, span in pyromark.events_with_range(text):
        match event:
            case {"Code": _} | {"Start": {"CodeBlock": _}}:
                code = data[span["start"] : span["end"]].decode()
                parts += [data[offset : span["start"]].decode(), " " * len(code)]
                offset = span["end"]
    return "".join((*parts, data[offset:].decode()))
