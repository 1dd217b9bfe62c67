"""Tells the files of the tests, with their helpers and data, from those of the product."""

import posixpath
import re
from collections.abc import Iterable

from shallnot.files.paths import matcher, prefix_of
from shallnot.gate.workspace import Workspace
from shallnot.model.sources import SourceTest

_IN_A_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|e2e|testdata|__(?:tests|snapshots|mocks|fixtures)__)/")
_ROOT_OF_TESTS = re.compile(r"(?:^|[/_.-])(?:[Tt]est(?:s|ing)?|specs?|features|integration|t)$|[a-z]Tests?$")


class TestSide:
    """A test root may hold the product too, so it counts as a whole only if its name says so."""

    # pytest would take it for a class of tests.
    __test__ = False

    def __init__(self, workspace: Workspace, tagged: Iterable[SourceTest]) -> None:
        inventory, extractors = workspace.inventory, workspace.plugins.extractors
        self._specs = frozenset(inventory.spec_files)
        self._roots = tuple(prefix_of(root) for root in inventory.test_roots if _ROOT_OF_TESTS.search(root))
        globs = [*extractor.test_files for extractor in extractors]
        self._is_named_so = matcher(globs, anywhere=True)
        # In a language whose adapter names no test files, only a tag shows one.
        known = tuple(*extractor.suffixes for extractor in extractors if extractor.test_files)
        self._tagged_files = {test.file for test in tagged if not test.file.endswith(known)}

    def __contains__(self, path: str) -> bool:
        if path in self._specs or posixpath.basename(path).lower().startswith("readme"):
            return False
        if path.startswith(self._roots) or path in self._tagged_files:
            return True
        return bool(_IN_A_TEST_FOLDER.search(path)) or self._is_named_so(re.sub(r"^(?:\.\./)+", "", path))
