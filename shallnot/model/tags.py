"""The grammar of tags and references."""

import re
import unicodedata
from functools import cache
lazy import difflib

from shallnot.model.sources import HOLE, SourceTest, Tag, TestId

# The second form is loose on purpose: what only looks like a tag must be reported, not passed over.
_TAG = re.compile(r"\[verifies(?=[^\[\]]*+\])[\s_]+([^\[\]]+)\]|((?i:\[\s*verifies)(?![^\W_])[^\[\]]*\]?)")
_TAG_IN_SOURCE = (
    r"""(?<![\s_])[\s_]*\[verifies[^\[\]]*\]"""
    r"""|(?<!\s)\s*(?<![@\w.])[@\w.]*(?:\bverifies\(|\(["']verifies["'],)[^()]*\)"""
)
_CLOSE = 0.85
_REFERENCE = re.compile(r"([^\s~,\[\]]+)~(0*[1-9][0-9]{0,17})")
_PADDING = re.compile(r"^[\s_]+|(?<![\s_])[\s_]+$")


def tag_texts(name: str) -> list[str]:
    """What each `[verifies ...]` in a name holds. A malformed one comes whole, bracket and all."""
    return list(map("".join, _TAG.findall(name)))


def tags_in(title: str, line: int) -> tuple[Tag, ...]:
    """The tags in a title as written at `line`, without those that are built at run time."""
    return tuple(Tag(text=text, line=line) for text in tag_texts(title) if HOLE not in text)


def has_dynamic_tag(title: str) -> bool:
    """Whether a tag in the title is built at run time."""
    return HOLE in title and any(HOLE in text for text in tag_texts(title))


def without_tags(text: str) -> str:
    """A title or a piece of source, as it would stand with no tag."""
    if "verifies" not in text:
        return text
    return re.sub(_TAG_IN_SOURCE, "", text).strip()


def bare_id(test: SourceTest) -> TestId:
    """A test's identity apart from its tags, which may be part of its titles."""
    return TestId(file=test.file, path=tuple(map(without_tags, test.id.path)))


def split_tag(text: str) -> list[str]:
    """The references in a tag's text, trimmed but not yet checked."""
    if text.startswith("["):
        return [text]
    # `go test` writes each space as an underscore.
    return [unicodedata.normalize("NFC", _PADDING.sub("", part)) for part in text.split(",")]


def parse_reference(text: str) -> tuple[str, int] | None:
    """The ID and revision of `ID~REVISION`, or None if that is not its form."""
    reference = _REFERENCE.fullmatch(text)
    if reference is None:
        return None
    return reference[1], int(reference[2].lstrip("0"))


def references_of(test: SourceTest) -> list[tuple[str, int]]:
    """The ID and revision of each well-formed reference in a test's tags."""
    references = []
    for tag in test.tags:
        references += references_in(tag.text)
    return references


def ids_cited_by(test: SourceTest) -> list[str]:
    """The IDs that a test cites, at whatever revision, each once."""
    return list(dict(references_of(test)))


@cache
def references_in(text: str) -> list[tuple[str, int]]:
    """The ID and revision of each well-formed reference in one tag's text."""
    return list(filter(None, map(parse_reference, split_tag(text))))


def is_slip_for(written: str, meant: str) -> bool:
    """Whether an unknown ID may be a slip for this one. Another number or name is another requirement."""
    scope, _, name = written.lower().rpartition("/")
    meant_scope, _, meant_name = meant.lower().rpartition("/")
    if scope and not _is_close(scope, meant_scope):
        return False
    return _is_close(name, meant_name)


def _is_close(one: str, other: str) -> bool:
    numbers, words = [], []
    for text in (one, other):
        numbers.append([number.lstrip("0") for number in re.findall(r"\d+", text)])
        words.append(re.sub(r"[\W\d_]", "", text))
    is_transposed = sorted(words[0]) == sorted(words[1])
    return numbers[0] == numbers[1] and (
        is_transposed or difflib.SequenceMatcher(None, words[0], words[1]).ratio() >= _CLOSE
    )


def scope_name(name: str) -> str:
    """A folder's name as part of an ID: with a `-` for what a tag cannot hold."""
    return re.sub(r"[\s~,\[\]]+", "-", unicodedata.normalize("NFC", name)).strip("_")


def either_pattern(*patterns: str) -> str:
    """An ID pattern that takes what any of these takes. A flag such as `(?i)` stays with its own."""
    groups = []
    for pattern in dict.fromkeys(patterns):
        groups.append(re.sub(r"^(?:\(\?([a-z]+)\))?", r"(?\1:", pattern, count=1) + ")")
    return "|".join(groups)
