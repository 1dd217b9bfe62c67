"""Finds, for a result, the test in the source that gave it, in time that does not grow with their number."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from attrs import define

from shallnot.judge.citations import Citation
from shallnot.model.sources import HOLE, Identity, SourceTest

_WORD = re.compile(r"[^\W_]+")
# A word that touches a hole may be part of a longer one.
_WHOLE_WORD = re.compile(rf"(?<![^\W_]|{HOLE})[^\W_]++(?!{HOLE})")
# Up to this many namesakes, going through them is quicker than an index.
_FEW = 4

type _Place = tuple[str, ...]
#: A reference, and the title of a test that cites it.
type _Key = tuple[str, str]


@define(eq=False)
class SourceTag:
    """One reference, as one test in the source cites it."""

    test: SourceTest
    citation: Citation
    line: int
    #: Why the test cannot fail, if it cannot.
    hollow: str | None
    #: A parser found it, and not the scan.
    exact: bool
    #: A result of this very test cites it.
    carried: bool = False


class TagIndex:
    """Tags by their reference, then by their test's title, then by its place."""

    def __init__(self, tags: Iterable[SourceTag]) -> None:
        self._by_title: dict[_Key, list[SourceTag]] = {}
        for tag in tags:
            self._by_title.setdefault((tag.citation.ref, tag.test.title), []).append(tag)
        self._templates = _by_rarest_word([key for key in self._by_title if HOLE in key[1]])
        self._place_indexes: dict[_Key, _PlaceIndex] = {}

    def find(self, ref: str, identity: Identity, results_file: str) -> Sequence[SourceTag]:
        """Those that fit best. There are several only where results cannot tell the tests apart."""
        title, place = identity
        found: Sequence[SourceTag] = self._by_title.get((ref, title), ())
        # Nearly every result is settled here.
        if len(found) == 1 and (own := found[0].test.place) == place[-len(own) :]:
            return found
        found = self._at_place((ref, title), place)
        if not found and ref in self._templates:
            found = self._by_template(ref, title, place)
        if 1 < len(found) <= _FEW:
            return _beside(found, results_file)
        return found

    def _by_template(self, ref: str, title: str, place: _Place) -> Sequence[SourceTag]:
        by_word = self._templates[ref]
        templates = [*by_word.get(word, ()) for word in ("", *set(_WORD.findall(title)))]
        candidates: list[SourceTag] = []
        for template in sorted(templates):
            if _fills(title, template):
                candidates += self._at_place((ref, template), place)
        return _closest(candidates, place)

    def _at_place(self, key: _Key, place: _Place) -> Sequence[SourceTag]:
        namesakes = self._by_title.get(key, ())
        if not namesakes or not place:
            return namesakes
        if len(namesakes) <= _FEW:
            return _closest(namesakes, place)
        if key not in self._place_indexes:
            self._place_indexes[key] = _PlaceIndex(namesakes)
        return self._place_indexes[key].closest(place)


class _PlaceIndex:
    """Many namesakes, of which it finds the `_closest` without going through them."""

    def __init__(self, tags: Iterable[SourceTag]) -> None:
        self._at: dict[_Place, list[SourceTag]] = defaultdict(list)
        self._ending_in: dict[_Place, list[SourceTag]] = defaultdict(list)
        for tag in tags:
            place = tag.test.place
            self._at[place].append(tag)
            for start in range(len(place)):
                self._ending_in[place[start:]].append(tag)

    def closest(self, place: _Place) -> Sequence[SourceTag]:
        for start in range(len(place)):
            # A source's place may go on where the result's is used up, or where its beginning tells nothing.
            if start == 0 or place[0] == "":
                found = self._ending_in.get(place[start:])
            else:
                found = self._at.get(place[start:])
            if found:
                return found
        return self._at.get((), ())


def _by_rarest_word(keys: Sequence[_Key]) -> dict[str, dict[str, list[str]]]:
    """Files each template under its reference, and a word that any title which fills it must hold."""
    words = {(ref, template): _WHOLE_WORD.findall(template) for ref, template in keys}
    counts: Counter[tuple[str, str]] = Counter()
    for (ref, _), found in words.items():
        counts.update((ref, word) for word in found)
    templates: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for (ref, template), found in words.items():
        _, rarest = min(((counts[ref, word], word) for word in found), default=(0, ""))
        templates[ref].setdefault(rarest, []).append(template)
    return templates


def _fills(title: str, template: str) -> bool:
    first, *middle, last = template.split(HOLE)
    if not title.startswith(first):
        return False
    offset = len(first)
    for part in middle:
        offset = title.find(part, offset)
        if offset < 0:
            return False
        offset += len(part)
    return title.endswith(last, offset)


def _closest(tags: Sequence[SourceTag], place: _Place) -> list[SourceTag]:
    scores = [_agreement(tag.test.place, place) for tag in tags]
    best = max([0, *scores])
    return [tag for tag, score in zip(tags, scores, strict=True) if score == best]


def _agreement(source: _Place, result: _Place) -> int:
    """How many last parts two places share, or -1 if they are different places."""
    shorter = min(len(source), len(result))
    shared = 0
    while shared < shorter and source[-1 - shared] == result[-1 - shared]:
        shared += 1
    if shared == shorter or (shared and result[0] == ""):
        return shared
    return -1


def _beside(tags: Sequence[SourceTag], results_file: str) -> Sequence[SourceTag]:
    """Of namesakes in several projects, those in the project that the results lie in."""
    folder = results_file
    while folder := folder.rpartition("/")[0]:
        if inside := [tag for tag in tags if tag.test.file.startswith(f"{folder}/")]:
            return inside
    return tags
