"""Our own plugins pass the kit, and the kit can fail. The runners' turn is in tests/runners."""

import sys

import pytest

from shallnot.testing import check_harness, check_results_file, check_spec_reader
from tests.harnesses.support import NAMES
from tests.kernel.test_plugins import with_plugin
from tests.support.junit import case, junit

pytestmark = pytest.mark.verifies("PLUGIN-3~1")

SPECS = {
    "markdown": ("a.md", "- REQ-1: It SHALL\n  add.", "REQ-1~1"),
    "yaml": ("a.yaml", "requirements:\n  - id: REQ-1\n    statement: It SHALL add.", "REQ-1~1"),
    "speckit": ("specs/001-a b/spec.md", "- **FR-001**: It SHALL add.", "001-a-b/FR-001~1"),
    "kiro": (".kiro/specs/a/requirements.md", "### Requirement 1\n1. It SHALL add.", "a/1.1~1"),
    "openspec": ("openspec/specs/a/spec.md", "### Requirement: Sums\nIt SHALL add.", "a/sums~1"),
}


@pytest.mark.parametrize("name", SPECS)
def test_each_spec_reader_conforms(name):
    path, text, ref = SPECS[name]
    check_spec_reader(name, {path: text}, {ref: "It SHALL add."})
    with pytest.raises(AssertionError, match="it read"):
        check_spec_reader(name, {path: text}, {})


@pytest.mark.parametrize("name", [*NAMES, "stop"])
def test_each_harness_conforms(name):
    check_harness(name, {"session_id": "s", "cwd": "/p", "stop_hook_active": False})
    with pytest.raises(AssertionError, match="must name its conversation"):
        check_harness(name, {})


ADAPTER = """
from pathlib import Path
from shallnot.api import Command, Extractor, Runner, RunnerSetup, SourceTest, hookimpl, tags_in

def extract(file):
    if file.path.startswith({start!r}):
        yield SourceTest(name="a", file=file.path, line=1, tags=tags_in(file.text, 1), title=file.text)

def detect(project):
    if project.glob({pattern!r}):
        return RunnerSetup(commands=(Command(run="a", results=("r.xml",)),), tests=(".",))

def correct(results):
    if {reads} and Path("test/a.odd").exists():
        Path("test/a.odd").read_text()
    return results

@hookimpl
def shallnot_runners():
    extractor = Extractor(name="odd", suffixes=(".odd",), extract=extract, identify=lambda case: [(case.name, ())])
    yield Runner(name="odd", extractor=extractor, tag_form="{{ref}}", detect=detect, correct=correct)
"""
CHECK = """
from shallnot.testing import check_runner
check_runner("odd", {"test/a.odd": "[verifies REQ-1~1]"}, "r.xml", {"REQ-1": "covered"})
"""


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({}, ""),
        ({"start": "test/"}, "not at the root: its extractor found no test"),
        ({"pattern": "test/*.odd"}, "not at the root: `detect` must find it there too"),
        ({"reads": True}, "from the results file alone, and it read test/a.odd"),
    ],
)
def test_an_adapter_must_work_below_the_root_and_take_no_result_from_a_source(project, fault, complaint):
    source = ADAPTER.format(**{"start": "", "pattern": "**/*.odd", "reads": False} | fault)
    with_plugin(project, source).write({"r.xml": junit(case("[verifies REQ-1~1]"))})
    run = project.call(sys.executable, "-c", CHECK)
    assert complaint in run.err
    assert run.code == bool(fault)


def test_a_results_file_is_held_to_the_xsd(project):
    with pytest.raises(AssertionError, match="<odd> is unknown"):
        check_results_file(project.write({"r.xml": junit(case("a", "<odd/>"))}).root / "r.xml")
