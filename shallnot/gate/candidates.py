"""Finds the untagged tests that may verify a requirement already."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property

from attrs import frozen

from shallnot.files.text import decode_loosely
from shallnot.gate.outlines import OutlinedFile, read_outlined
from shallnot.gate.tests_side import TestSide
from shallnot.gate.workspace import Workspace
from shallnot.model.sources import SourceTest
from shallnot.model.specs import Requirement
from shallnot.model.text import listed

_MOST = 5
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])|[^\W\d_a-zA-Z]{2,}")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|e)$")
# Specs are full of them, and among tests they are rare enough to seem telling.
_FILLERS = re.compile(r"and|are|for|from|given|has|must|scenario|shall|should|system|that|then?|when|with")
_COMMENT = re.compile(r"\s*(?:#|//|/?\*)")
# A mention outweighs any words. Many features share each ID, so one counts for far more beside its
# feature's name.
_OWN_MENTION, _MENTION_NEARBY, _FEATURE_NAMED, _ALL_WORDS = 4, 1, 3, 2
_LEAST_SHARE, _LEAST_WORDS = 0.3, 2


@frozen(kw_only=True, eq=False)
class _Untagged:
    test: SourceTest
    #: Its name and source, with the comment above it.
    text: str
    #: The titles and comments of its file and of the groups around it.
    around: str
    #: Its file's path and whole text, in lower case.
    file_text: str
    words: frozenset[str]
    name_words: frozenset[str]


class Candidates:
    """It only offers. Whether a test verifies a requirement is for a reader to say."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._mentions: dict[str, dict[_Untagged, tuple[int, str]]] = {}

    def for_requirement(self, requirement: Requirement) -> list[tuple[SourceTest, str]]:
        """The likeliest first, each with the reason."""
        scope, _, name = requirement.id.rpartition("/")
        if name not in self._mentions:
            self._mentions[name] = dict(self._mentioning(name))
        mentions, feature = self._mentions[name], _mention_of_feature(scope)
        names_feature = cache(lambda text: bool(feature and feature.search(text)))
        spellings = _words_of(requirement.text)
        weights = {word: self._weights[word] for word in spellings if word in self._weights}
        whole = sum(sorted(weights.values())[-10:]) or 1
        scored = []
        for each in self._untagged:
            shared = each.words.intersection(weights)
            share = min(sum(map(weights.__getitem__, shared)) / whole, 1)
            if each not in mentions and (share < _LEAST_SHARE or len(shared) < _LEAST_WORDS):
                continue
            # A test's name says what it is about, and its body only what it needs.
            share_of_name = min(sum(weights[word] for word in shared & each.name_words) / whole, 1)
            score = _ALL_WORDS * (share + 2 * share_of_name) / 3
            rarest_first = sorted(shared, key=lambda word: (-weights[word], word))
            why = f"shares the words {listed([spellings[word] for word in rarest_first], 4)}"
            if each in mentions:
                bonus, why = mentions[each]
                score += bonus
                if names_feature(each.file_text):
                    score += _FEATURE_NAMED + names_feature(each.text)
            scored.append((-round(score, 6), each.test.file, each.test.line, why, each.test))
        return [(test, why) for *_, why, test in sorted(scored, key=lambda entry: entry[:3])[:_MOST]]

    def _mentioning(self, name: str) -> Iterator[tuple[_Untagged, tuple[int, str]]]:
        """Each test that mentions an ID or stands under a mention, with its score and the reason."""
        # Most files can be ruled out by a plainer search, which is many times as fast.
        plain, exact = re.compile(_spelling_of(name.lower())), _mention_of(name)
        may_mention = cache(lambda text: plain.search(text) is not None)
        mentions = cache(lambda text: exact.search(text) is not None)
        for each in self._untagged:
            if not may_mention(each.file_text):
                continue
            if mentions(each.text):
                yield each, (_OWN_MENTION, f"mentions {name}")
            elif mentions(each.around):
                yield each, (_MENTION_NEARBY, f"stands under a mention of {name}")

    @cached_property
    def _weights(self) -> dict[str, float]:
        """The rarer a word is among the tests, the more it says."""
        counts = Counter(*each.words for each in self._untagged)
        return {word: math.log((1 + len(self._untagged)) / count) for word, count in counts.items()}

    @cached_property
    def _untagged(self) -> list[_Untagged]:
        inventory = self._workspace.inventory
        side = TestSide(self._workspace, inventory.tests)
        extractors = self._workspace.plugins.extractors
        suffixes = tuple(*extractor.suffixes for extractor in extractors)
        beside_code = tuple(*extractor.suffixes for extractor in extractors if extractor.with_earlier_tests)
        paths = [path for path in inventory.source_files if path.endswith(suffixes)]
        paths = [path for path in paths if path in side or path.endswith(beside_code)]
        context = self._workspace.context
        files = read_outlined(context, paths)

        def read_words(path: str, content: bytes) -> dict[str, tuple[str, ...]]:
            texts = _texts_in(files[path], decode_loosely(content))
            return {_key_of(test): tuple(_words_of(text)) for test, text, _ in texts}

        words = context.read_each("words", paths, read_words)
        return [*self._untagged_in(files[path], own) for path, own in zip(paths, words, strict=True)]

    def _untagged_in(self, file: OutlinedFile, words: Mapping[str, Sequence[str]]) -> Iterator[_Untagged]:
        whole = decode_loosely(self._workspace.tree.read(file.path))
        file_text = f"{file.path}\n{whole}".lower()
        for test, text, around in _texts_in(file, whole):
            yield _Untagged(
                test=test,
                text=text,
                around=around,
                file_text=file_text,
                words=frozenset(words.get(_key_of(test), ())),
                name_words=frozenset(_words_of(test.name)),
            )


def _texts_in(file: OutlinedFile, whole: str) -> Iterator[tuple[SourceTest, str, str]]:
    """Each untagged test, with its own text and the text around it."""
    lines = whole.split("\n")
    spans = {test: file.spans_of(test) for test in file.tests}
    head_ends = min((_with_comment(lines, way[0][0]) for way in spans.values() if way), default=0)
    for test, way in spans.items():
        if test.tags or test.dynamic or not way:
            continue
        *groups, (first, last) = way
        text = "\n".join((test.name, *lines[_with_comment(lines, first) : last]))
        around = [
            *lines[:head_ends],
            *(*lines[_with_comment(lines, start) : start + 3] for start, _ in groups),
        ]
        yield test, text, "\n".join(around)


def _key_of(test: SourceTest) -> str:
    return f"{test.line} {test.name}"


def _with_comment(lines: list[str], first: int) -> int:
    """The index at which the comment above a line starts."""
    index = first - 1
    while 0 < index <= len(lines) and _COMMENT.match(lines[index - 1]):
        index -= 1
    return index


def _words_of(text: str) -> dict[str, str]:
    """Each word's stem, with one way in which it is written."""
    words = {word.lower() for word in set(_WORD.findall(text))}
    return {_ENDING.sub("", word): word for word in sorted(words) if not _FILLERS.fullmatch(word)}


def _mention_of(name: str) -> re.Pattern[str]:
    """Matches an ID as people write it in names and comments: `FR-007`, `fr_7`, `TestFR007`."""
    if re.fullmatch(r"[\d.]+", name):
        # A bare number is an ID only behind such a word.
        return re.compile(
            rf"(?i)(?:\breq|\bac\b|criteri|validates)[^\n]{{0,60}}?(?<![\d.]){re.escape(name)}(?!\.?\d)"
        )
    return re.compile(rf"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:{_spelling_of(name)})(?![a-z]|\.?\d)")


def _spelling_of(name: str) -> str:
    parts = re.findall(r"\d+|[^\W\d_]+", name)
    return "[-_. ]?".join(f"0*{int(part)}" if part.isdecimal() else re.escape(part) for part in parts)


def _mention_of_feature(scope: str) -> re.Pattern[str] | None:
    """Matches a feature's name, or its number behind a word such as "spec"."""
    numbered = re.fullmatch(r"(\d+)-(.+)", scope)
    if numbered is None:
        return re.compile(rf"(?i){re.escape(scope).replace(r'\-', '[-_ ]?')}") if scope else None
    words = re.escape(numbered[2]).replace(r"\-", "[-_ ]?")
    return re.compile(rf"(?i)(?:specs?|feature)[-_ /#]*0*{int(numbered[1])}(?!\d)|{words}")
