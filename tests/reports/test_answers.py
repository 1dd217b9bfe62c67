"""The commands that answer in a screen, and the messages that say what differs."""

import json
import subprocess

import pytest

from shallnot.model.differences import edits_between, excerpts
from shallnot.model.tags import is_slip_for
from tests.replay.shops import PYTEST_SHOP, break_the_limit, open_shop
from tests.reports.samples import Page, weaken, write_sample
from tests.support.conversation import Conversation
from tests.support.project import SCRIPTS
from tests.support.runners import spec

pytestmark = pytest.mark.verifies("REPORT-7~1")

NEW_TEST = '\n@pytest.mark.verifies("NEW-1~1")\ndef test_new():\n    assert fee(0) == 7\n'


@pytest.fixture
def shop(project):
    return open_shop(project, PYTEST_SHOP)


@pytest.fixture
def indebted(shop):
    """It has 2,000 items of debt in 100 specs."""
    specs = {f"specs/old{number}.md": spec(20).replace("REQ-", f"OLD{number}-") for number in range(100)}
    assert "2000 items" in shop.write(specs).run("adopt").out
    shop.commit()
    return shop


def test_with_much_debt_a_pass_and_the_status_fit_a_screen(indebted):
    passed, status = indebted.run("gate").out, indebted.run("status").out
    assert "findings: 0 error" in passed
    assert "2000 known debt" in passed
    assert "1 covered, 2000 owed. The last run fits the files." in status
    assert max(len(passed.splitlines()), len(status.splitlines())) <= 40
    assert len(indebted.run("gate", "--verbose").out.splitlines()) > 4000


def test_the_skills_read_under_ten_kilobytes_for_one_new_requirement(indebted):
    read = [indebted.run("list", "--matching", "empty", "order")]
    indebted.write({"specs/new.md": "- NEW-1: THE SYSTEM SHALL charge 7 for an empty order.\n"})
    read += [indebted.run(*line.split()) for line in ("list --spec specs/new.md", "status", "show NEW-1")]
    indebted.append(PYTEST_SHOP.test, NEW_TEST)
    read += [
        indebted.run(*line.split()) for line in ("gate NEW-1", "show NEW-1", "prove NEW-1", "gate --as-hook")
    ]
    assert [run.code for run in read] == [0] * 8
    assert sum(len(run.out + run.err) for run in read) < 10_000


def test_many_gaps_give_their_specs_and_the_first_findings(shop):
    out = shop.write({"specs/b.md": spec(300).replace("REQ", "B")}).run("gate").out
    assert "specs/b.md  300 open" in out
    assert "and 280 more, 280 of them blocking" in out


def test_piping_to_head_loses_no_report_and_no_verdict(indebted):
    command = [SCRIPTS / "shallnot", "gate", "--verbose", "--json-out", "../report.json"]
    with subprocess.Popen(
        command, cwd=indebted.root, env=indebted.environment, stdout=subprocess.PIPE
    ) as gate:
        gate.stdout.readline()
        gate.stdout.close()
    assert gate.returncode == 0
    assert json.loads(indebted.read("../report.json"))["verdict"] == "pass"


def test_the_status_says_whether_the_last_run_fits_and_what_to_do(shop):
    def status():
        answer = shop.run("status", "--format", "json", cwd="tests").json
        return answer["last_run"], answer["next"]

    assert status() == ("none", "run `shallnot gate`.")
    shop.gate()
    assert status() == ("current", "nothing is open.")
    break_the_limit(shop)
    assert status() == ("outdated", "run `shallnot gate`.")
    shop.gate()
    assert "mend 1 finding" in status()[1]
    shop.append("specs/a.md", "- REQ-2: It SHALL be new.\n")
    assert "write a test for REQ-2" in status()[1]


def test_show_has_the_whole_text_the_tests_the_proof_and_the_tag(shop):
    shop.append("specs/a.md", "  - even on Sundays\n  - and at night\n")
    shop.gate()
    shop.run("prove")
    out = shop.run("show", "REQ-1~1").out
    assert "    even on Sundays\n    and at night\n" in out
    assert 'Tag: @pytest.mark.verifies("REQ-1~1")' in out
    assert "passed  test_Limit  tests/test_Limit.py:4" in out
    assert "proved: `fee` (ship.py:1) returned" in out
    assert shop.gate().json["requirements"][0]["details"] == ["even on Sundays", "and at night"]


def test_show_offers_the_tests_that_mention_a_requirement_or_share_its_rare_words(shop):
    untagged = """
        def test_unrelated(): assert order()
        def test_other_number(): assert order()  # REQ-20
        # Covers REQ-2.
        def test_commented(): assert order()
        def test_req_002_by_name(): assert order()
        def test_expired_coupon_is_refused(): assert order()
    """
    shop.write({"tests/test_old.py": untagged}).append(
        "specs/a.md", "- REQ-2: It SHALL refuse expired coupons.\n"
    )
    before = shop.read("tests/test_old.py")
    [entry] = shop.run("show", "REQ-2", "--format", "json").json["requirements"]
    names = [candidate["name"] for candidate in entry["candidates"]]
    assert names == ["test_commented", "test_req_002_by_name", "test_expired_coupon_is_refused"]
    assert shop.read("tests/test_old.py") == before


@pytest.mark.parametrize(
    ("flags", "ids"),
    [
        ("--state open", ["PWD-2", "SES-1", "SES-2", "SES-3"]),
        ("--state covered --spec specs/passwords.md", ["PWD-1", "PWD-4"]),
        ("--id SES-[12]", ["SES-1", "SES-2"]),
        ("--matching REJECT previous", ["PWD-4"]),
    ],
)
def test_list_takes_filters(project, flags, ids):
    listed = write_sample(project).run("list", "--format", "json", *flags.split()).json["requirements"]
    assert [each["id"] for each in listed] == ids


TAGGED = (
    "import pytest\r\n# REQ-1~1 is about this\r\nREF = 'REQ-1~1'\r\n\r\n"
    '@pytest.mark.verifies("REQ-11~1, REQ-1~3")  # as REQ-1~1 says\r\ndef test_a(): assert f("REQ-1~1")\r\n'
    "@pytest.mark.verifies(REF)\r\ndef test_b(): assert f('é')\r\n"
)


def test_retag_changes_only_the_tags_own_bytes_and_no_revision(shop):
    script = 'test("a [verifies REQ-1~1]", () => expect(f("REQ-1~1")).toBe(1));\n'
    shop.replace("shallnot.yaml", "plugins:\n  - pytest", "")
    shop.write({"tests/test_more.py": TAGGED.encode(), "tests/a.test.js": script}).replace(
        "specs/a.md", "REQ-1", "SHIP-7"
    )
    run = shop.run("retag", "REQ-1", "SHIP-7")
    assert (run.code, run.out) == (0, "REQ-1 is now SHIP-7\nRewrote 5 tags and 0 items of debt.\n")
    assert shop.read("tests/test_more.py") == TAGGED.replace("= 'REQ-1", "= 'SHIP-7").replace(
        "REQ-1~3", "SHIP-7~3"
    )
    assert shop.read("tests/a.test.js") == script.replace("verifies REQ-1", "verifies SHIP-7")
    assert "no spec declares NONE-1" in shop.run("retag", "SHIP-7", "NONE-1").refusal


def test_retag_follows_an_insertion_in_kiro_once(project):
    criteria = ["THE SYSTEM SHALL add.", "THE SYSTEM SHALL subtract.", "THE SYSTEM SHALL divide."]

    def write_spec(items):
        text = "### Requirement 1\n\n" + "".join(
            f"{number}. {item}\n" for number, item in enumerate(items, 1)
        )
        project.write({".kiro/specs/calc/requirements.md": text})

    tests = "".join(
        f'@pytest.mark.verifies("calc/1.{n}~1")\ndef test_{n}(): assert len("a")\n' for n in (1, 2)
    )
    write_spec(criteria)
    project.write({"tests/test_a.py": f"import pytest\n{tests}"}).run("init", "--hooks", "none")
    project.run("adopt")
    project.commit()
    write_spec(["THE SYSTEM SHALL start.", *criteria])
    assert "Rewrote 2 tags and 1 item of debt." in project.run("retag", "--moved").out
    assert "Rewrote 0 tags and 0 items of debt." in project.run("retag", "--moved").out
    assert "calc/1.4" in project.read("shallnot-debt.yaml")
    assert project.gate("--since", "main").blocking == ["uncovered_requirement"]


def test_a_pull_request_leads_with_what_it_did_and_debt_is_no_new_gap(indebted):
    indebted.git("branch", "-f", "main")
    indebted.write(
        {"specs/new.md": "- NEW-1: It SHALL charge 7.\n- NEW-2: It SHALL wrap.\n  - Planned: later\n"}
    )
    indebted.append(
        PYTEST_SHOP.test, NEW_TEST + NEW_TEST.replace("NEW-1", "OLD3-1").replace("new()", "old()")
    )
    out = indebted.run("gate", "--since", "main", "--format", "markdown").out
    first = out.split("\n### ")[1].splitlines()
    assert first[0] == "What this change did (3)"
    assert [line.split(" | ")[0] for line in first[4:7]] == ["| added", "| debt paid", "| left planned"]
    assert "returned 8 instead of 7" in first[4]
    assert "❌" not in out


@pytest.mark.parametrize(
    ("before", "after", "edits"),
    [
        (
            "lock after 5 tries for 10 minutes",
            "lock after 50 tries for 1 minutes",
            [("5", "50"), ("10", "1")],
        ),
        ("密码少于十二位时拒绝并记录", "密码少于八位时接受并记录", [("十二", "八"), ("拒绝", "接受")]),
        ("it shall always refuse", "it may sometimes refuse", [("shall always", "may sometimes")]),
    ],
)
def test_each_edit_is_marked_by_itself(before, after, edits):
    assert [(went, came) for _, went, came in edits_between(before, after) if went or came] == edits


def test_two_edits_are_two_marks_in_a_report(project):
    weaken(write_sample(project)).replace(
        "specs/passwords.md", "8 characters THE SYSTEM SHALL", "8 characters THE SYSTEM MAY"
    )
    assert Page(project.run("check", "--since", "main", "--format", "markdown").out).tags.count("ins") == 2


def test_an_excerpt_of_a_long_text_shows_what_differs():
    before, after = excerpts(f"{'word ' * 99}is 4 {'end ' * 99}", f"{'word ' * 99}is any {'end ' * 99}", 150)
    assert ("is 4" in before, "is any" in after, len(after) < 80) == (True, True, True)


def test_a_failure_shows_its_assertion_once_and_its_end_and_no_absolute_path(shop):
    chat = Conversation(shop).prompt()
    shop.append(
        PYTEST_SHOP.test,
        "".join(f"    line_{number} = {number}\n" for number in range(200))
        + "    assert fee(1) == __file__\n",
    )
    block = chat.stop().block
    assert block.count("assert 7 == ") == 1
    assert "[the middle is cut]" in block
    assert "tests/test_Limit.py:207: AssertionError" in block
    assert f"{shop.root}/" not in block


@pytest.mark.parametrize(
    ("written", "meant", "is_slip"),
    [
        ("pwd-01", "PWD-1", True),
        ("PDW-1", "PWD-1", True),
        ("FR-001", "001-login/FR-001", True),
        ("shop/top-categroy", "shop/top-category", True),
        ("PWD-9", "PWD-1", False),
        ("002-export/FR-001", "001-login/FR-001", False),
        ("monthly-statistics/top-category", "monthly-statistics/daily-average", False),
    ],
)
def test_only_a_slip_gets_a_suggestion(written, meant, is_slip):
    assert is_slip_for(written, meant) == is_slip


def test_doctor_leads_with_the_faults(shop):
    out = shop.append("shallnot.yaml", "nonsense: 1\n").run("doctor").out
    assert out.splitlines()[2] == "FAULTS"
