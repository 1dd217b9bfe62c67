"""Reads and judges a project that exists only in memory, so that a table of cases takes milliseconds."""

import io
import posixpath
import textwrap

from attrs import evolve

from shallnot.builtin.junit_xml.parser import parse
from shallnot.files.cache import Cache
from shallnot.files.tree import Tree, content_digest
from shallnot.judge.verdict import judge
from shallnot.model.baseline import Comparison, Edits, baseline_of
from shallnot.model.evidence import Evidence
from shallnot.plugins.registry import Registry
from shallnot.reading.config import parse_settings
from shallnot.reading.context import ReadContext
from shallnot.reading.inventory import read_inventory
from tests.support.conversation import COVERED, TEST
from tests.support.junit import junit

REGISTRY = Registry()
CONFIG = "version: 1\nspecs: [specs]\ntests: [tests]\nresults: [junit.xml]\n"
FIRST = "- REQ-1~1: THE SYSTEM SHALL add.\n"
#: One requirement, covered by one test.
GREEN = {"shallnot.yaml": CONFIG, "specs/a.md": FIRST, "tests/test_a.py": TEST, "junit.xml": junit(COVERED)}


class MemoryTree(Tree):
    def __init__(self, files):
        super().__init__("/project")
        self._files = {
            self.absolute(path): textwrap.dedent(text).removeprefix("\n").encode()
            for path, text in files.items()
            if text is not None
        }

    def is_file(self, path):
        return self.absolute(path) in self._files

    def is_dir(self, path):
        return bool(self._below(path))

    def entries(self, folder):
        below = self._below(folder)
        files = {path for path in below if "/" not in path}
        folders = {path.partition("/")[0] for path in below if "/" in path}
        return sorted(files), sorted(folders)

    def real(self, path):
        return self.absolute(path)

    def read(self, path):
        return self._files[self.absolute(path)]

    def digest(self, path):
        return content_digest(self.read(path))

    def _below(self, folder):
        prefix = posixpath.join(self.absolute(folder), "")
        return [path.removeprefix(prefix) for path in self._files if path.startswith(prefix)]


def inventory_of(files, settings=None):
    tree = MemoryTree(files)
    settings = settings or parse_settings("shallnot.yaml", tree.read("shallnot.yaml"))
    context = ReadContext(
        tree=tree, plugins=REGISTRY.load(settings.plugins), cache=Cache(tree.root, enabled=False)
    )
    return read_inventory(context, settings)


def comparison_with(files):
    return Comparison(baseline=baseline_of(inventory_of(files)))


def edits_between(before, after):
    paths = {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}
    return Edits(paths=frozenset(paths), code=frozenset(path for path in paths if path.endswith(".py")))


def report_of(files, *, before=None, settings=None):
    """Every XML file is taken for results. `before` are the files to compare with."""
    results = [
        parse(io.BytesIO(text.encode()), path) for path, text in files.items() if path.endswith(".xml")
    ]
    comparison = None
    if before:
        comparison = evolve(
            comparison_with(before), edits=edits_between(before, files), edits_start_features=True
        )
    return judge(inventory_of(files, settings), Evidence(results=tuple(results)), comparison)


def categories(report):
    return sorted(finding.category for finding in report.findings)


def blocking(report):
    return sorted(finding.category for finding in report.findings if finding.blocking)
