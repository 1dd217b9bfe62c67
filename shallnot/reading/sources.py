"""Finds the test sources, and gives each to the extractor that claims it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
lazy from pathlib import PurePosixPath

from attrs import evolve

from shallnot.files.paths import ProjectView, is_source, matcher, prefix_of, walk
from shallnot.files.text import decode_loosely, too_large
from shallnot.files.tree import Tree, os_errors
from shallnot.model.base import MAX_FILE_BYTES, NoVerdictError
from shallnot.model.hollow import Hollowness
from shallnot.model.inventory import Sources
from shallnot.model.settings import TOOL_FOLDERS, Settings
from shallnot.model.sources import (
    HOLE,
    Body,
    Extractor,
    Flaw,
    Helper,
    Helpers,
    SourceFile,
    SourceTest,
)
from shallnot.reading.context import ReadContext

_MENTIONS_TAG = rb"(?i)\[verifies[\s_]|verifies[\"']?[(,]\s*[\"']"

#: The name of an extractor, and the tests that it found in one file.
type _Extracted = tuple[str, tuple[SourceTest, ...]]


def find_sources(tree: Tree, roots: Sequence[str], settings: Settings) -> list[str]:
    """The source files below the roots, sorted, without what the settings exclude."""
    skipped = TOOL_FOLDERS if settings.default_excludes else ()
    found: set[str] = set()
    for root in roots:
        files = [root]
        if tree.is_dir(root):
            files, _ = walk(tree, root, skipped, skip_output=settings.default_excludes)
            files = list(filter(is_source, files))
        if settings.exclude:
            files = _without_excluded(tree, files, root, settings)
        found.update(files)
    return sorted(found)


def read_sources(
    context: ReadContext, paths: Sequence[str], *, with_untagged: bool = False
) -> tuple[Sources, ...]:
    """The tagged tests in the files, by extractor. `with_untagged` gives every test, and no helpers."""
    extractors = sorted(context.plugins.extractors, key=_rank)
    ranks = [list(peers) for _, peers in groupby(extractors, key=_rank)]

    def read(path: str, content: bytes) -> _Extracted | None:
        text = _source_text(context.tree, path, content)
        if with_untagged or "erifies" in text or "ERIFIES" in text:
            return _extract(SourceFile(path=path, text=text, with_untagged=with_untagged), ranks)
        return None

    shelf = "all-tests" if with_untagged else "tagged-tests"
    tests_by_extractor: dict[str, list[SourceTest]] = defaultdict(list)
    for name, file_tests in filter(None, context.read_each(shelf, paths, read)):
        tests_by_extractor[name] += file_tests
    everything = []
    for extractor in extractors:
        if tests := _with_labels_read(tests_by_extractor[extractor.name], extractor, context):
            helpers = {} if with_untagged else _needed_helpers(context, extractor, tests, paths)
            everything.append(Sources(extractor=extractor, tests=tuple(tests), helpers=helpers))
    return tuple(everything)


def _with_labels_read(
    tests: list[SourceTest], extractor: Extractor, context: ReadContext
) -> list[SourceTest]:
    project = ProjectView(context.tree)
    for runner in context.plugins.runners:
        if runner.apply_labels and runner.extractor.name == extractor.name:
            tests = [runner.apply_labels(test, project) if test.labels else test for test in tests]
    return tests


def _rank(extractor: Extractor) -> tuple[bool, bool, bool]:
    """Those that know a file by its text come first, then those that go by suffix, and the scan last."""
    return not extractor.exact, not extractor.signature, not extractor.suffixes


def _extract(file: SourceFile, ranks: Sequence[Sequence[Extractor]]) -> _Extracted | None:
    """The file belongs to the first rank that finds tests in it, and two of one rank are refused."""
    is_understood = is_unreadable = False
    for peers in ranks:
        # The scan would take a comment for a test, in a file where a parser has seen none.
        if is_understood and not is_unreadable and not peers[0].exact:
            break
        found = []
        for extractor in peers:
            try:
                tests = _tests_in(file, extractor)
            except SyntaxError:
                is_unreadable = True
                continue
            is_understood |= tests is not None
            if tests:
                found.append((extractor.name, tests))
        if len(found) > 1:
            names = " and ".join(name for name, _ in found)
            cause = f"the extractors {names} both find tests in it; keep one of their plugins in `plugins`"
            raise NoVerdictError(cause, file.path)
        if found:
            [(name, tests)] = found
            if is_unreadable:
                tests = tuple(evolve(test, body=Body(flaw=Flaw.UNREADABLE)) for test in tests)
            return name, tests
    return None


def _tests_in(file: SourceFile, extractor: Extractor) -> tuple[SourceTest, ...] | None:
    """None if the file is not this extractor's."""
    if not (file.path.endswith(extractor.suffixes or "") and extractor.signature in file.text):
        return None
    tests = extractor.extract(file)
    if tests is None:
        return None
    return tuple(tests)


def _needed_helpers(
    context: ReadContext, extractor: Extractor, tests: Sequence[SourceTest], paths: Sequence[str]
) -> Helpers:
    """Looks in the doubtful tests' own files first, and in every file only if a doubt remains."""
    in_doubt = [test for test in tests if test.body and test.body.calls]
    if not in_doubt:
        return {}
    helpers = _read_helpers(context, extractor, sorted({test.file for test in in_doubt}))
    if all(map(Hollowness(helpers, whole=False).asserts, in_doubt)):
        return helpers
    folders = {*PurePosixPath(test.file).parents for test in in_doubt}
    shared = {str(folder / name) for folder in folders for name in extractor.shared_files}
    own = {path for path in paths if path.endswith(extractor.suffixes)}
    return _read_helpers(context, extractor, sorted(own.union(filter(context.tree.is_file, shared))))


def _read_helpers(context: ReadContext, extractor: Extractor, paths: Sequence[str]) -> Helpers:
    def read(path: str, content: bytes) -> tuple[Helper, ...]:
        if extractor.helpers is None:
            return ()
        return tuple(extractor.helpers(SourceFile(path=path, text=_source_text(context.tree, path, content))))

    return dict(zip(paths, context.read_each(f"helpers-{extractor.name}", paths, read), strict=True))


def _source_text(tree: Tree, path: str, content: bytes) -> str:
    if len(content) > MAX_FILE_BYTES:
        _refuse_if_tagged(tree, path)
        return ""
    # A source's encoding is its compiler's business, and a stray byte cannot make a tag.
    return decode_loosely(content).replace(HOLE, "\ufffd")


def _refuse_if_tagged(tree: Tree, path: str) -> None:
    """Large fixtures may lie among the tests, but a tag in one must not be lost in silence."""
    with os_errors(path), open(tree.absolute(path), "rb") as file:
        overlap = b""
        while chunk := file.read(2**20):
            if re.search(_MENTIONS_TAG, overlap + chunk):
                raise too_large(path)
            overlap = chunk[-64:]


def _without_excluded(tree: Tree, files: Iterable[str], root: str, settings: Settings) -> list[str]:
    globs = []
    for pattern in settings.exclude:
        glob = posixpath.normpath(pattern.replace("\\", "/"))
        below_glob = f"{glob}/**" if "/" in glob else f"**/{glob}/**"
        globs += [glob, below_glob]
    fits = matcher(globs, anywhere=True)
    root_from_base = tree.relative(root, settings.exclude_from)
    prefix = prefix_of(root)

    def is_excluded(path: str) -> bool:
        below_root = path[len(prefix) :]
        return fits(posixpath.normpath(f"{root_from_base}/{below_root}")) or fits(below_root) or fits(path)

    return [path for path in files if not is_excluded(path)]
