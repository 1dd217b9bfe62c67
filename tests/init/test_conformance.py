"""Our own plugins pass the kit, and the kit can fail. The runners' turn is in tests/runners."""

import pytest

from shallnot.testing import check_harness, check_results_file, check_spec_reader
from tests.harnesses.support import NAMES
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


def test_a_results_file_is_held_to_the_xsd(project):
    with pytest.raises(AssertionError, match="<odd> is unknown"):
        check_results_file(project.write({"r.xml": junit(case("a", "<odd/>"))}).root / "r.xml")
