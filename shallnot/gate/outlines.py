"""What each test in a file rests on: its own source, the set-up around it, and what those name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from shallnot.files.text import decode_loosely
from shallnot.model.sources import Outline, Section, SourceFile, SourceTest
from shallnot.model.tags import without_tags
from shallnot.reading.context import ReadContext
from shallnot.reading.sources import read_sources

_WORD = re.compile(r"[\w$]+")


class OutlinedFile:
    """One version of a file of the tests. A file that no adapter can split is one section."""

    def __init__(self, path: str, outline: Outline, tests: Sequence[SourceTest]) -> None:
        self.path = path
        self.implicit = outline.implicit
        self.tests = tests
        self._top = Section(text="", lines=(0, 0), sections=outline.sections)
        self._ways = {test.line: self._way_to(test.line) for test in tests}
        self._holding_tests = {id(section) for way in self._ways.values() for section in way}

    def own_text(self, test: SourceTest) -> str:
        """The test's source with all that is in it, and without its tags."""
        for section in reversed(self._ways[test.line]):
            # A tag may be a statement of its own.
            if text := "\n".join(_texts(_with_descendants(section))):
                return text
        return ""

    def spans_of(self, test: SourceTest) -> list[tuple[int, int]]:
        """The first and last lines of each group around the test, and then of the test."""
        return [section.lines for section in self._ways[test.line][1:]]

    def basis_of(self, test: SourceTest) -> tuple[str, ...]:
        """The texts in this file that can change what the test does."""
        way = self._ways[test.line]
        inherited = [*self._named_in[id(self._top)].get(name, ()) for name in test.path]
        return self._closure(way, [group for group in inherited if all(group is not step for step in way)])

    @cached_property
    def exports(self) -> set[tuple[tuple[str, ...], tuple[str, ...]]]:
        """The names and the basis of each section that other files can use, or that acts on them."""
        return {
            (section.names, self._closure([self._top], [section]))
            for section in self._top.sections
            if section.shared and (section.names or id(section) not in self._holding_tests)
        }

    def _way_to(self, line: int) -> list[Section]:
        """The file, the groups around a line, and the section on it."""
        way = [self._top]
        groups = [self._top]
        while groups:
            # Several sections may share a line.
            found = [
                section
                for group in groups
                for section in group.sections
                if section.lines[0] <= line <= section.lines[1]
            ]
            way += found
            groups = found
        return way

    def _closure(self, way: Sequence[Section], used: Sequence[Section]) -> tuple[str, ...]:
        scopes = list(way)
        found = {id(section): section for section in way}
        pending = [*used, *(*self._set_up_in(group) for group in way)]
        unread = list(way)
        while pending or unread:
            if pending:
                section = pending.pop()
                if id(section) not in found:
                    found[id(section)] = section
                    unread.append(section)
                    pending += [inner for inner in section.sections if id(inner) not in self._holding_tests]
                continue
            section = unread.pop()
            for word in set(_WORD.findall(section.text)).difference(section.names):
                pending += [*self._named_in[id(scope)].get(word, ()) for scope in scopes]
        return tuple(_texts(sorted(found.values(), key=lambda section: (section.lines[0], section.text))))

    def _set_up_in(self, group: Section) -> list[Section]:
        return [
            inner for inner in self._named_in[id(group)].get("", ()) if id(inner) not in self._holding_tests
        ]

    @cached_property
    def _named_in(self) -> dict[int, dict[str, list[Section]]]:
        """For each group, its sections by name. Those with no name are under the empty one."""
        named: dict[int, dict[str, list[Section]]] = defaultdict(lambda: defaultdict(list))
        for group in _with_descendants(self._top):
            for section in group.sections:
                for name in section.names or ("",):
                    named[id(group)][name].append(section)
        return named


def read_outlined(
    context: ReadContext, paths: Sequence[str], known: Iterable[SourceTest] = ()
) -> dict[str, OutlinedFile]:
    """Reads each file with all its tests, tagged or not, and with those of the `known` that stand in it."""
    tests = defaultdict(list)
    for sources in read_sources(context, paths, with_untagged=True):
        for test in sources.tests:
            tests[test.file].append(test)

    for test in known:
        tests[test.file].append(test)

    def read(path: str, content: bytes) -> Outline:
        file = SourceFile(path=path, text=decode_loosely(content))
        for extractor in context.plugins.extractors:
            if extractor.outline and path.endswith(extractor.suffixes):
                try:
                    return extractor.outline(file)
                except SyntaxError, RecursionError:
                    break
        return Outline(sections=(Section(text=file.text, lines=(1, file.text.count("\n") + 1)),))

    outlines = context.read_each("outlines", paths, read)
    return {
        path: OutlinedFile(path, outline, tests[path]) for path, outline in zip(paths, outlines, strict=True)
    }


def _with_descendants(section: Section) -> Iterator[Section]:
    yield section
    for inner in section.sections:
        yield from _with_descendants(inner)


def _texts(sections: Iterable[Section]) -> Iterator[str]:
    return filter(None, (without_tags(section.text) for section in sections))
