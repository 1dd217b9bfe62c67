"""Finds the earlier tests that a change to the tests' files can touch."""

import difflib
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from attrs import evolve, frozen

from shallnot.files.earlier_tree import EarlierTree
from shallnot.files.listing import list_files
from shallnot.files.paths import prefix_of
from shallnot.files.text import decode_loosely
from shallnot.gate.outlines import OutlinedFile, read_outlined
from shallnot.gate.tests_side import TestSide
from shallnot.gate.workspace import Workspace
from shallnot.model.base import NoVerdictError
from shallnot.model.baseline import Baseline
from shallnot.model.findings import Change
from shallnot.model.sources import SourceFile, SourceTest, TestId
from shallnot.model.tags import bare_id
from shallnot.model.text import shorten

_LONGEST_EDIT = 600
# Comparing longer files line by line takes too long, so only their sets of lines are.
_MOST_COMPARED_LINES = 2000
# Other files import such a file by the name of its folder.
_FOLDER_MODULES = ("__init__", "index", "mod")


@frozen(kw_only=True)
class _Cause:
    """An edit that reaches into other files: those in a folder, and in them what uses certain words."""

    file: str
    edit: Change
    folder: str = ""
    words: frozenset[str] = frozenset()

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, sorted(self.words)))})(?![\w-])")

    def reaches(self, texts: Iterable[str]) -> bool:
        return not self.words or any(map(self._pattern.search, texts))


class TouchedTests:
    """Compares the two versions of the tests' files. It raises `NoVerdictError` if an earlier one is lost."""

    def __init__(self, workspace: Workspace, earlier: EarlierTree, baseline: Baseline) -> None:
        self._workspace = workspace
        self._earlier = earlier
        self._earlier_context = evolve(workspace.context, tree=earlier)
        tagged = (*baseline.tests, *workspace.inventory.tests)
        self.test_side = TestSide(workspace, tagged)
        self._suffixes = tuple(*extractor.suffixes for extractor in workspace.plugins.extractors)
        self._tagged_files = {test.file for test in tagged}
        #: The files of the tests that were edited, added or removed.
        self.files = sorted(path for path in earlier.changed if path in self.test_side)
        code = [path for path in earlier.changed if path in self._tagged_files or path in self.test_side]
        code = sorted(filter(self._is_code, code))
        #: The earlier versions of the files that were read.
        self.before = read_outlined(self._earlier_context, list(filter(earlier.is_file, code)))
        #: The present versions of those that changed.
        self.after = read_outlined(workspace.context, list(filter(workspace.tree.is_file, code)))
        #: Each earlier test that may now do something else, with the edit that touches it.
        self.edits: dict[SourceTest, Change] = {}
        #: The present tests of those files that differ at most in their tags.
        self.unchanged: set[TestId] = set()
        for path in code:
            self._compare_tests(path)
        self._follow([*self._causes_in(path) for path in self.files])

    @cached_property
    def grafts(self) -> dict[str, str]:
        """For each file in which touched tests stand beside the code, the new code with the earlier tests."""
        trees = self._workspace.tree, self._earlier
        grafts = {}
        for path in {test.file for test in self.edits}.intersection(self.after).difference(self.files):
            for extractor in self._workspace.plugins.extractors:
                if extractor.with_earlier_tests and path.endswith(extractor.suffixes):
                    now, before = (
                        SourceFile(path=path, text=decode_loosely(tree.read(path))) for tree in trees
                    )
                    grafts[path] = extractor.with_earlier_tests(now, before)
        return grafts

    def can_replay(self, test: SourceTest) -> bool:
        """Whether its earlier version can be put beside the new code."""
        return (
            test.file in self.test_side or test.file in self.grafts or test.file not in self._earlier.changed
        )

    def _is_code(self, path: str) -> bool:
        return path.endswith(self._suffixes) or path in self._tagged_files

    def _compare_tests(self, path: str) -> None:
        before, after = self.before.get(path), self.after.get(path)
        if before is None:
            return
        present = {bare_id(test): test for test in after.tests} if after else {}
        for test in before.tests:
            successor = present.get(bare_id(test))
            if after is None or successor is None:
                edit = Change(before=_short(before.own_text(test)), after=self._new_tests_for(path))
                self.edits[test] = edit
                continue
            earlier_basis, present_basis = before.basis_of(test), after.basis_of(successor)
            if earlier_basis != present_basis:
                self.edits[test] = edit_between("\n".join(earlier_basis), "\n".join(present_basis))
            elif before.own_text(test) == after.own_text(successor):
                self.unchanged.add(successor.id)

    def _new_tests_for(self, path: str) -> str:
        """The source of the tests that may have taken the place of one that is gone from this file."""
        files = [file for other, file in self.after.items() if other == path or other not in self.before]
        known = {bare_id(test) for test in self.before[path].tests}
        new = [(file, test) for file in files for test in file.tests if bare_id(test) not in known]
        new.sort(key=lambda pair: pair[0].path != path)
        return _short("\n".join(dict.fromkeys(file.own_text(test) for file, test in new[:10])))

    def _causes_in(self, path: str) -> Iterator[_Cause]:
        before, after = self.before.get(path), self.after.get(path)
        file = after or before
        if file is None:
            yield from self._causes_in_data(path)
            return
        went = before.exports if before else set()
        came = after.exports if after else set()
        went, came = went - came, came - went
        implicit = file.implicit or bool(before and before.implicit)
        if before is None and not file.tests:
            # A new helper may take the place of a module that earlier tests import.
            went = came
        elif not implicit:
            came = {export for export in came if before and not export[0]}
        if names := {names for names, _ in went | came}:
            yield from self._causes_for(path, names, self._edit_of(path), implicit=implicit)

    def _causes_for(
        self, path: str, names: set[tuple[str, ...]], edit: Change, *, implicit: bool
    ) -> Iterator[_Cause]:
        yield _Cause(file=path, edit=edit, words=frozenset({_module_name(path)}))
        if implicit and () in names:
            yield _Cause(file=path, edit=edit, folder=self._folder_with_tests(path))
        elif implicit:
            yield _Cause(
                file=path,
                edit=edit,
                folder=posixpath.dirname(path),
                words=frozenset(*names for names in names),
            )

    def _causes_in_data(self, path: str) -> Iterator[_Cause]:
        """Tests may find such a file by a pattern, so it touches all those near it."""
        name, edit = posixpath.basename(path), self._edit_of(path)
        yield _Cause(file=path, edit=edit, words=frozenset({name}))
        if self._earlier.is_file(path):
            # A snapshot is named after its test's file.
            owners = [code for code in self._earlier_code if name.startswith(f"{posixpath.basename(code)}.")]
            for folder in owners or [self._folder_with_tests(path)]:
                yield _Cause(file=path, edit=edit, folder=folder)

    def _follow(self, causes: list[_Cause]) -> None:
        """A helper that uses what changed passes the change on to its own users."""
        followed = set()
        while causes:
            cause = causes.pop(0)
            key = cause.folder, cause.words
            if key in followed:
                continue
            followed.add(key)
            for file in self._files_reached_by(cause):
                for test in file.tests:
                    if test not in self.edits and cause.reaches(file.basis_of(test)):
                        self.edits[test] = cause.edit
                names = {names for names, basis in file.exports if cause.reaches(basis)}
                if names and cause.words:
                    causes += self._causes_for(file.path, names, cause.edit, implicit=file.implicit)

    def _files_reached_by(self, cause: _Cause) -> list[OutlinedFile]:
        prefix = prefix_of(cause.folder)
        paths = [
            path
            for path in self._earlier_code
            if path != cause.file
            and (path == cause.folder or path.startswith(prefix))
            and cause.reaches([self._earlier_texts[path]])
        ]
        return self._read(paths)

    def _read(self, paths: Sequence[str]) -> list[OutlinedFile]:
        if unread := [path for path in paths if path not in self.before]:
            self.before |= read_outlined(self._earlier_context, unread)
        return [self.before[path] for path in paths]

    def _folder_with_tests(self, path: str) -> str:
        """The nearest folder around a file that has tests in it or below it."""
        folder = posixpath.dirname(path)
        while folder:
            below = [code for code in self._earlier_code if code.startswith(f"{folder}/")]
            if any(file.tests for file in self._read(below)):
                break
            folder = posixpath.dirname(folder)
        return folder

    @cached_property
    def _earlier_code(self) -> list[str]:
        paths = list_files(self._workspace.tree).paths | self._earlier.changed
        code = (path for path in paths if self._is_code(path) and path in self.test_side)
        return sorted(filter(self._earlier.is_file, code))

    @cached_property
    def _earlier_texts(self) -> dict[str, str]:
        return {path: decode_loosely(self._earlier.read(path)) for path in self._earlier_code}

    def _edit_of(self, path: str) -> Change:
        trees = self._earlier, self._workspace.tree
        try:
            before, after = (decode_loosely(tree.read(path)) if tree.is_file(path) else "" for tree in trees)
        except NoVerdictError:
            return Change(before=path, after=f"another {path}")
        edit = edit_between(before, after)
        return Change(before=edit.before and f"{path}: {edit.before}", after=f"{path}: {edit.after}")


def edit_between(before: str, after: str) -> Change:
    """The lines that went, and those that came."""
    old, new = before.split("\n"), after.split("\n")
    if len(old) + len(new) > _MOST_COMPARED_LINES:
        common = set(old).intersection(new)
        went, came = ([line for line in lines if line not in common] for lines in (old, new))
    else:
        blocks = [
            block for block in difflib.SequenceMatcher(None, old, new).get_opcodes() if block[0] != "equal"
        ]
        went = [*old[start:end] for _, start, end, _, _ in blocks]
        came = [*new[start:end] for _, _, _, start, end in blocks]
    # An empty side stands for a test that is gone.
    return Change(before=_short("\n".join(went)), after=_short("\n".join(came)) or "(the same, without that)")


def _short(text: str) -> str:
    return shorten(text, _LONGEST_EDIT)


def _module_name(path: str) -> str:
    folder, name = posixpath.split(path)
    stem = posixpath.splitext(name)[0]
    if stem in _FOLDER_MODULES and folder:
        return posixpath.basename(folder)
    return stem
