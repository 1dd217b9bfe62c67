"""One fault gives the agent one finding, and the user no more."""

import re

import pytest

from tests.replay.shops import PYTEST_SHOP, open_shop
from tests.support.conversation import Conversation
from tests.support.runners import spec

pytestmark = [pytest.mark.verifies("HOOK-1~1"), pytest.mark.slow]

HEAD = "import pytest, ship\n"
FAULTS = {
    "an import that fails": (
        {"ship.py": "import nowhere\n"},
        "failing_test",
        "| E   ModuleNotFoundError: No module named 'nowhere'",
    ),
    "a hollow test": (
        {
            "specs/a.md": spec(2),
            "tests/test_new.py": HEAD + "@pytest.mark.verifies('REQ-2~1')\ndef test_new(): pass\n",
        },
        "hollow_test",
        "assert what the statement demands",
    ),
    "a tag with the wrong revision": (
        {
            "specs/a.md": spec(2),
            "tests/test_new.py": HEAD
            + "@pytest.mark.verifies('REQ-2~2')\ndef test_new(): assert ship.fee(1) == 7\n",
        },
        "revision_mismatch",
        'Tag: @pytest.mark.verifies("REQ-2~1")',
    ),
    "a test that the command does not run": (
        {
            "specs/a.md": spec(2),
            "tests/new.py": HEAD
            + "@pytest.mark.verifies('REQ-2~1')\ndef test_new(): assert ship.fee(1) == 7\n",
        },
        "not_run_requirement",
        "no result shows that it ran",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_one_fault_gives_one_finding(project, fault):
    files, category, help_given = FAULTS[fault]
    chat = Conversation(open_shop(project, PYTEST_SHOP)).prompt()
    project.write(files)
    block = chat.stop().block
    assert re.findall(r"(?m)^- (\w+) at ", block) == [category]
    assert help_given in block
    project.run("concede", "It is hard.")
    [receipt] = chat.stop().notice.splitlines()
    assert re.findall(r"\((\w+)\)", receipt) == [category]
