"""What is done to the text before it is parsed. Each step keeps every line where it is."""

import re
import unicodedata

from shallnot.model.text import fold

_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x01-\x06\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)
_ODD_SPACE = re.compile("[\v\f\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_ODD_BREAK = re.compile("[\x85\u2028\u2029]")
# A rule at the top is no front matter: that starts with a key, after any comments.
_FRONT_MATTER = re.compile(
    r"\s*+(?:---[ \t]*\n(?:#.*\n)*+[\w\"'$][^\n:]*+:(?s:.*?)\n(?:---|\.\.\.)"
    r"|\+\+\+\n(?s:.*?)\n\+\+\+)[ \t]*$",
    re.MULTILINE,
)
_MDX_COMMENT = re.compile(r"(`++[^`\n]*+`++)|\{/\*((?:(?!\{/\*|\*/\}).)*+)\*/\}", re.DOTALL)
_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_TAG = re.compile(r"</?[A-Za-z][^<>]*+>")
_REVISION = re.compile(r"\s*+rev(?:ision)?\s*+[:=]\s*+(\S{0,40})\s*+", re.IGNORECASE)

_PLANNED = re.compile(r"\s*+planned\s*+(?:[:=](.*))?", re.IGNORECASE | re.DOTALL)


def prepare(text: str, *, mdx: bool) -> str:
    """The text as it looks: one kind of space, one spelling of each accent, and no front matter."""
    text = _ODD_BREAK.sub("<br>", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))
    text = unicodedata.normalize("NFC", text)
    if front_matter := front_matter_of(text):
        text = _line_ends(front_matter) + text.removeprefix(front_matter)
    if mdx:
        return _MDX_COMMENT.sub(lambda match: match[1] or f"<!--{match[2]}-->", text)
    return text


def front_matter_of(text: str) -> str:
    front_matter = _FRONT_MATTER.match(text)
    if front_matter is None:
        return ""
    return front_matter[0]


def marker_in(comment: str) -> str | None:
    """`revision:N` or `planned:REASON`, for a comment that says one of these."""
    start, end = len("<!--"), len(comment) - len("-->")
    if revision := _REVISION.fullmatch(comment, start, end):
        return f"revision:{revision[1]}"
    if planned := _PLANNED.fullmatch(comment, start, end):
        return f"planned:{fold(planned[1] or '')}"
    return None


def without_html(html: str) -> tuple[str, str]:
    """The Markdown inside a block of HTML, and what follows a comment that is never closed."""
    unclosed = ""

    def comment(match: re.Match[str]) -> str:
        nonlocal unclosed
        if not match[0].endswith("-->"):
            unclosed = match[1]
            return _line_ends(match[0])
        marker = marker_in(match[0])
        if marker is None:
            return _line_ends(match[0])
        # The entity keeps a marker from starting a block of HTML again.
        return f"&#32;<!--{marker}-->{_line_ends(match[0])}"

    return _TAG.sub(lambda tag: _line_ends(tag[0]) or " ", _COMMENT.sub(comment, html)), unclosed


def _line_ends(text: str) -> str:
    return "\n" * text.count("\n")
