"""The language-neutral scan, for files that no adapter claims. It cannot tell a comment from code."""

import re
from collections.abc import Iterator, Sequence

from shallnot.api import HOLE, Case, Extractor, Identity, Runner, SourceFile, SourceTest, Tag, hookimpl
from shallnot.api.reporters import shorten
from shallnot.api.runners import has_dynamic_tag, tags_in

_QUOTED = r"""(?:"((?:\\.|[^"\\])*+)"|'((?:\\.|[^'\\])*+)'|`([^`]*+)`)"""
# What a language may fill in or unescape: `${x}`, `#{x}`, `{0}`, `$x`, `%s`, `\n`.
_VARIABLE = r"[$#]?\{[^{}]*\}|\$[\w.]+|%[\w#]|\\."
_LONGEST_LINE = 2000


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    extractor = Extractor(name="scan", suffixes=(), extract=_extract, identify=_identify, exact=False)
    yield Runner(name="scan", extractor=extractor, tag_form="a test name that holds [verifies {ref}]")


def _extract(file: SourceFile) -> Iterator[SourceTest]:
    lines = file.text.split("\n")
    for index, line in enumerate(lines):
        if "verifies" in line.lower() and len(line) <= _LONGEST_LINE:
            yield from _tests_on(line, index + 1, lines[index + 1 : index + 4], file.path)


def _tests_on(line: str, number: int, following: Sequence[str], path: str) -> Iterator[SourceTest]:
    def test(name: str, title: str, tags: tuple[Tag, ...], *, dynamic: bool = False) -> SourceTest:
        return SourceTest(
            name=shorten(name, 200), file=path, line=number, tags=tags, title=title, dynamic=dynamic
        )

    literals = ["".join(groups) for groups in re.findall(_QUOTED, line)]
    # Where the tag stands outside quotes, or quotes are not what they seem, any title may be its own.
    titles = [literal for literal in literals if "verifies" in literal.lower() and "[" in literal]
    for title in titles or [line]:
        template = re.sub(_VARIABLE, HOLE, title)
        if (tags := tags_in(template, number)) or has_dynamic_tag(template):
            pattern = HOLE
            if titles:
                pattern = f"{HOLE}{_spaced(template)}{HOLE}"
            yield test(title, pattern, tags, dynamic=has_dynamic_tag(template))
    # A property, such as `verifies("REQ-1~1")` or `RecordProperty("verifies", "REQ-1~1")`.
    if re.search(r"""(?<!\[)verifies["']?\s*[(,)]""", line):
        references = (literal for literal in literals if re.fullmatch(r"[^\[\]{}$%]+~\d+", literal))
        if tags := tuple(Tag(text=text, line=number) for text in references):
            is_decorator = line.lstrip().startswith(("@", "["))
            if is_decorator and (function := re.search(r"\b([Tt]est\w*)\(", "\n".join(following))):
                yield test(function[1], f"{HOLE}{_spaced(function[1])}{HOLE}", tags)
            else:
                yield test(line, HOLE, tags)


def _identify(case: Case) -> Iterator[Identity]:
    yield _spaced(f"{case.classname} {case.name}"), ()


def _spaced(title: str) -> str:
    """Only the words, with a space on either side, since each runner rewrites and joins titles its way."""
    return re.sub(rf"(?:[^\w{HOLE}]|_)+", " ", f" {title} ")
