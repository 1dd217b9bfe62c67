"""The grammar of a line that starts with an ID. Every repetition is bounded or never given back."""

import re
import unicodedata
from enum import Enum, auto
from typing import NamedTuple

from shallnot.api.specs.markdown.blocks import CROSS_LINK, EMPHASIS, END_EMPHASIS, STRUCK, Head, unmarked
from shallnot.api.specs.markdown.phrases import STANDARD_NAME, says_retired
from shallnot.model.text import fold

_MARKS = r"[\x01-\x04*_`]"
_NAME = r"[^\W_](?:[^\W_]|[-‐‑‒−－._/#]++(?=[^\W_])|(?<=[A-Z])[–—](?=[A-Z0-9])){0,120}+"
_LABEL = (
    r"\((?:[^()]|\([^()]{0,200}+\)){0,400}+\)|\[[^\[\]]{0,200}+\]|（[^（）]{0,200}+）|【[^【】]{0,200}+】"
)
_SYMBOL = r"[\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f300-\U0001faff]"
_START = re.compile(
    r"(?:[^\w(\[\n\x05]|_){0,24}+(?P<bracket>\[[\x01`]?)?"
    rf"(?P<name>{_NAME})"
    rf"(?:{_MARKS}{{0,4}}+(?: ?[~～∼˜](?= ?\d)|[~～∼˜](?!~))(?P<revision> ?(?:[\w+-]|[.,~](?=\w)){{0,40}}+))?"
)
# What may stand before the ID: a label, an odd checkbox, the number of a section, Word's and Jira's bullets.
_PREFIX = re.compile(
    r"(?:[^\w(\[\n]|_){0,24}+(?:\[[^\[\]\n]{0,40}+\]|\(\w{1,12}\)|\d[\d.]{0,12}+\)?(?=[ \t])"
    r"|(?:(?:[a-zA-Z]|[ivx]{2,4}|h[1-6])[.)]|o)(?=[ \t]))"
)
_AFTER = re.compile(
    rf"(?P<closers>(?:{_MARKS}|[\]\"”'’]){{0,8}}+)"
    rf"(?P<labels>(?:(?:\s|{_MARKS}){{0,8}}+(?:{_LABEL}|{_SYMBOL}|\x05[^\x06]*+\x06)){{0,6}}+)"
    rf"(?P<gap>(?:\s|{_MARKS}|\.(?!\.)){{0,80}}+)"
    r"(?:(?P<colon>[:：꞉])|(?P<dash>[—–―]++|(?<=\s)[-‐‑−]{1,3}+(?=\s|\x02)))?"
)
_NEXT = re.compile(r"(?:\s|[\x01-\x04*_]){0,12}+(.{0,40})")
_ANOTHER_ID = re.compile(
    r"`?[A-Z]++(?:-[A-Z]++)*+-[A-Z]*+\d++[a-z]?[\x02`]?\s*+(?:[:：,/(—–]|$)|\d++\x02?\s*+(?:[:：]|$)"
)
_LABELS = re.compile(_LABEL)
_HYPHENS = str.maketrans(dict.fromkeys("‐‑‒−–—", "-"))


class Form(Enum):
    """What follows the ID."""

    COLON = auto()
    DASH = auto()
    #: A new sentence, after an ID that emphasis or code marks set off.
    SET_OFF = auto()
    #: A new sentence, after a bare ID. Also anything after an ID in square brackets.
    LOOSE = auto()
    NOTHING = auto()
    #: More of the sentence that the ID starts.
    SENTENCE = auto()
    #: It is a link to the requirement, or the start of a range.
    REFERENCE = auto()


class Opening(NamedTuple):
    """A name at the start of a line."""

    name: str
    revision: str | None
    form: Form
    labels: list[str]
    retired: bool
    #: From the start of the line to the text after the separator.
    length: int


class Grammar:
    """Finds the names that are IDs under one pattern, or that look like IDs."""

    def __init__(self, id_pattern: str) -> None:
        self.is_id = re.compile(id_pattern).fullmatch
        # A pattern that lists its prefixes has said by itself whether `ADR-1` is a requirement.
        self._takes_any_prefix = bool(self.is_id("ZQX-256"))

    def opening(self, text: str, start: int = 0) -> Opening | None:
        at, retired = start, False
        for _ in range(4):
            match = _START.match(text, at)
            prefix = _PREFIX.match(text, at)
            if match and (opening := self._opening(match, start, retired, sure=bool(prefix))):
                return opening
            if not prefix:
                break
            at, retired = prefix.end(), retired or says_retired(prefix[0])
        return None

    def is_standard(self, name: str) -> bool:
        return bool(STANDARD_NAME.fullmatch(name)) and (self._takes_any_prefix or not self.is_id(name))

    def _opening(self, match: re.Match[str], start: int, retired: bool, *, sure: bool) -> Opening | None:
        name, revision = match["name"], match["revision"]
        if not name.isascii():
            name = unicodedata.normalize("NFKC", name).translate(_HYPHENS)
        if not self.is_id(name):
            only_a_word = name.isalpha() or not name[0].isalpha() or sure
            if only_a_word and (revision is None or not name[0].isalpha()):
                return None
        after = _AFTER.match(match.string, match.end())
        assert after  # every part of it is optional
        labels = [fold(unmarked(label[1:-1])) for label in _LABELS.findall(after["labels"])]
        retired = retired or any(map(says_retired, labels))
        revision = revision and unicodedata.normalize("NFKC", revision.strip().rstrip("_"))
        return Opening(name, revision, _form(match, after), labels, retired, after.end() - start)


def _form(match: re.Match[str], after: re.Match[str]) -> Form:
    before = match.string[match.pos : match.start("name")]
    following = _NEXT.match(match.string, after.end())
    assert following
    word, revision = following[1], match["revision"]
    is_range = (after["dash"] and _ANOTHER_ID.match(word)) or (
        revision and _ANOTHER_ID.match(revision) and not revision.isdigit()
    )
    if CROSS_LINK in before or is_range:
        return Form.REFERENCE
    bracketed = match["bracket"] and revision is None
    if after["colon"] or after["dash"]:
        if bracketed:
            return Form.LOOSE
        if after["colon"]:
            return Form.COLON
        return Form.DASH
    if not word:
        return Form.NOTHING
    starts_sentence = (word[0].isalnum() or word[0] in '`"“') and not word[0].islower()
    if not (starts_sentence and after["gap"].strip("\x01\x02*_`.")) or _ANOTHER_ID.match(word):
        return Form.SENTENCE
    if not bracketed and any(mark in before for mark in (EMPHASIS, "`", "**")):
        return Form.SET_OFF
    return Form.LOOSE


def head_of(opening: Opening, marked: str, *, heading: bool) -> Head:
    """The requirement that a block starts, given the opening of its text."""
    lead, rest = marked[: opening.length], marked[opening.length :]
    title = ""
    for literal in ("`", "**"):
        if lead.count(literal) % 2:
            rest = rest.replace(literal, "", 1)
    if heading:
        title, rest = rest, ""
    elif lead.count(EMPHASIS) > lead.count(END_EMPHASIS):
        title, rest = _split_emphasis(rest)
    title, statement = fold(unmarked(title)), fold(unmarked(rest))
    trailing = []
    if title.endswith((")", "]")):
        trailing = _LABELS.findall(title[-60:])[-1:]
    struck = STRUCK in marked and not (statement or title).strip(" .")
    retired = opening.retired or struck or any(map(says_retired, trailing))
    return Head(
        opening.name, opening.revision, " ".join([*opening.labels, title]).strip(), statement, retired=retired
    )


def _split_emphasis(text: str) -> tuple[str, str]:
    """The title in `**ID: Title** statement`, and the statement."""
    depth = 1
    for mark in re.finditer(f"[{EMPHASIS}{END_EMPHASIS}]", text):
        depth += 1 if mark[0] == EMPHASIS else -1
        if not depth:
            title, rest = text[: mark.start()], text[mark.end() :]
            if title.strip():
                rest = re.sub(r"^\s*+(?:[:：—–]|- )", "", rest)
            return title, rest
    return "", text
