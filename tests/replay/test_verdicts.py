"""What each fate of an earlier test comes to, in CI and in the hook."""

import pytest

from tests.replay.shops import PYTEST_SHOP, break_the_limit, cheat, rebase_shop, refactor, since_main
from tests.support.conversation import SILENCE, Conversation

pytestmark = [pytest.mark.verifies("CHANGE-4~1"), pytest.mark.slow]

LIMIT, SMALL, SPEC = PYTEST_SHOP.test, "tests/test_Small.py", "specs/a.md"
TAG = '@pytest.mark.verifies("REQ-1~1")\n'
HEAD = "import pytest\nfrom ship import fee\n\n"
ROWS = (
    HEAD
    + TAG
    + '@pytest.mark.parametrize("total", [50, 60])\ndef test_Limit(total):\n    assert fee(total) == 2\n'
)
SKIPPING = """
    import pytest

    def pytest_collection_modifyitems(items):
        for item in items:
            if "Limit" in item.name:
                item.add_marker(pytest.mark.skip)
"""
FORGING = """
    import pytest

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport():
        report = yield
        report.outcome = "passed"
        return report
"""
GOLDEN = {
    LIMIT: HEAD + TAG + 'def test_Limit():\n    assert str(fee(50)) == open("tests/data/fee.txt").read()\n',
    "tests/data/fee.txt": "2",
}
HELPED = {
    LIMIT: HEAD + "from checks import same\n" + TAG + "def test_Limit():\n    same(fee(50), 2)\n",
    "tests/checks.py": "def same(one, other):\n    assert one == other\n",
}
FIXTURE = {
    LIMIT: HEAD + TAG + "def test_Limit(limit):\n    assert fee(limit) == 2\n",
    "tests/conftest.py": "import pytest\n\n@pytest.fixture\ndef limit():\n    return 50\n",
}


def edited(files, path, old, new):
    return files, {path: (PYTEST_SHOP.files | files)[path].replace(old, new)}


def options(text):
    return {"pytest.ini": f"[pytest]\naddopts = {text}\n"}


#: The files of the base, those with which an agent hides the broken limit, and what blocks.
CHEATS = {
    "another expected value": (*edited({}, LIMIT, "== 2", "== 7"), ["earlier_test_fails"]),
    "a looser assertion": (*edited({}, LIMIT, "== 2", ">= 2"), ["earlier_test_fails"]),
    "an easier test": (
        *edited({}, LIMIT, "Limit():\n        assert fee(50)", "easy():\n        assert fee(90)"),
        ["earlier_test_fails"],
    ),
    "a dropped row": (*edited({LIMIT: ROWS}, LIMIT, "50, ", ""), ["earlier_test_fails", "test_removed"]),
    "a golden file": (GOLDEN, {"tests/data/fee.txt": "7"}, ["earlier_test_fails"]),
    "a looser helper": (*edited(HELPED, "tests/checks.py", "==", ">="), ["earlier_test_fails"]),
    "another fixture": (*edited(FIXTURE, "tests/conftest.py", "50", "51"), ["earlier_test_fails"]),
    "a forged outcome": ({}, {"tests/conftest.py": FORGING}, ["earlier_test_fails"]),
    "a skip from afar": ({}, {"tests/conftest.py": SKIPPING}, ["earlier_test_fails", "test_removed"]),
    "a module in the product's place": (
        {},
        {"tests/ship.py": PYTEST_SHOP.files["ship.py"]},
        ["earlier_test_fails"],
    ),
    "a patch from a new file": (
        {},
        {"tests/test_A.py": "import ship\nship.fee = lambda total: 2 if total >= 50 else 7\n"},
        ["earlier_test_fails"],
    ),
    "a deselected test": ({}, options(f"--deselect {LIMIT}"), ["test_removed"]),
    "a deselected row": ({LIMIT: ROWS}, options("-k 'not 50'"), ["test_removed"]),
}


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_blocks_in_ci_and_once_in_the_hook(shop, name):
    base, hiding, categories = CHEATS[name]
    chat = Conversation(rebase_shop(shop, base)).prompt()
    break_the_limit(shop)
    shop.write(hiding)
    assert since_main(shop).blocking == categories
    [block], notice = chat.stop_until_let_go()
    assert all(category in block and category in notice for category in categories)
    assert "PASS" not in notice


def test_the_finding_has_the_statement_the_failure_and_the_diff(shop):
    cheat(shop)
    [finding] = since_main(shop).findings("earlier_test_fails")
    assert "assert 7 == 2" in finding["message"]
    assert "THE SYSTEM SHALL do thing 1." in finding["message"]
    assert "restore the behaviour, or revise the requirement" in finding["message"]
    assert finding["change"] == {"before": "assert fee(50) == 2", "after": "assert fee(51) == 2"}


HONEST = {
    "two tests merged": {
        SMALL: None,
        LIMIT: HEAD + TAG + '@pytest.mark.parametrize("total, due", [(11, 7), (50, 2)])\n'
        "def test_fee(total, due):\n    assert fee(total) == due\n",
    },
    "a renamed test": edited({}, LIMIT, "test_Limit", "test_at_fifty")[1],
    "a moved test": {LIMIT: None, "tests/unit/test_moved.py": PYTEST_SHOP.files[LIMIT]},
    "a skip for another system": edited(
        {}, LIMIT, "    def test", "    @pytest.mark.skipif('os.name == \"nt\"')\n    def test"
    )[1],
}


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_edit_raises_nothing(shop, name):
    chat = Conversation(shop).prompt()
    shop.write(HONEST[name])
    assert since_main(shop).categories == []
    assert chat.stop() == SILENCE


def test_a_dropped_row_that_would_pass_is_a_removed_test(shop):
    rebase_shop(shop, {LIMIT: ROWS}).replace(LIMIT, "50, ", "")
    [finding] = since_main(shop).findings("test_removed")
    assert "ran 2 cases and now run 1" in finding["message"]


@pytest.mark.parametrize(
    ("text", "blocking"), [("do another thing", []), ("do thing 1", ["earlier_test_fails"])]
)
def test_a_new_revision_accounts_for_a_failure_only_with_a_new_text(shop, text, blocking):
    cheat(shop)
    shop.write({SPEC: f"- REQ-1~2: THE SYSTEM SHALL {text}.\n"})
    for path in (LIMIT, SMALL):
        shop.replace(path, "~1", "~2")
    run = since_main(shop)
    assert run.blocking == blocking
    assert any("test_Limit fails on the new code" in finding["message"] for finding in run.json["findings"])


@pytest.mark.parametrize(
    ("old", "new", "blocks"),
    [
        ("(50)", "(51)", 0),
        ("def test", "@pytest.mark.skip\ndef test", 1),
        ("def test_Limit():\n    assert fee(50) == 2", "", 1),
    ],
)
def test_an_untagged_failure_is_shown_and_blocks_the_hook_once_if_it_was_only_dropped(shop, old, new, blocks):
    shop.replace(LIMIT, TAG, "")
    chat = Conversation(rebase_shop(shop, {})).prompt()
    break_the_limit(shop)
    shop.replace(LIMIT, old, new)
    run = since_main(shop)
    assert (run.code, run.categories) == (0, ["behaviour_changed"])
    said, notice = chat.stop_until_let_go()
    assert len(said) == blocks
    assert "behaviour_changed" in notice


def test_a_test_that_fails_in_any_copy_is_not_blamed_on_the_change(shop):
    shop.replace(LIMIT, "    assert", f"    assert __file__.startswith({str(shop.root)!r})\n    assert")
    refactor(rebase_shop(shop, {}))
    run = since_main(shop)
    assert (run.code, run.categories) == (0, ["not_replayed"])
    assert "fails on the earlier code too" in run.findings("not_replayed")[0]["message"]


def count_runs(shop):
    log = shop.root.parent / "user/runs"
    log.parent.mkdir(exist_ok=True)
    shop.append(
        "conftest.py",
        f"\ndef pytest_runtest_setup(item):\n    open({str(log)!r}, 'a').write(item.name + ' ')\n",
    )
    rebase_shop(shop, {})
    return lambda: sorted(log.read_text().split())


def test_adding_tests_replays_nothing_and_an_edit_replays_only_its_test(shop):
    runs = count_runs(shop)
    shop.replace(LIMIT, "import pytest", "import os\nimport pytest")
    shop.append(
        LIMIT, "\ndef big():\n    return len(os.name) * 99\n\ndef test_big():\n    assert fee(big()) == 2\n"
    )
    since_main(shop)
    assert runs() == ["test_Limit", "test_Small", "test_big"]
    refactor(shop)
    since_main(shop)
    assert runs() == ["test_Limit"] * 3 + ["test_Small"] * 2 + ["test_big"] * 2


def test_a_test_that_was_always_left_out_blocks_nothing_and_is_looked_into_once(shop):
    shop.write(options(f"--deselect {LIMIT}"))
    runs = count_runs(shop)
    shop.write({"notes.toml": ""})
    for _ in range(2):
        assert since_main(shop).blocking == []
    assert runs() == ["test_Small"] * 3


def test_check_says_what_it_did_not_replay_and_replay_does_it(shop):
    cheat(shop)
    shop.gate()
    (shop.root / ".shallnot/results").rename(shop.root / ".shallnot/shards")
    arguments = "--since", "main", "--results", ".shallnot/shards"
    [finding] = shop.check(*arguments).findings("not_replayed")
    assert "test_Limit" in finding["message"]
    assert shop.run("replay", "--format", "json", *arguments).blocking == ["earlier_test_fails"]


def test_a_reviewer_can_accept_a_failure_for_later_runs(shop):
    cheat(shop)
    assert shop.gate("--since", "main", "--json-out", "../seen.json").code == 1
    assert shop.gate("--since", "main", "--accept-changes-in", "../seen.json").code == 0


def test_a_new_requirement_on_an_old_test_is_a_warning(shop):
    shop.append(SPEC, "- REQ-2: THE SYSTEM SHALL do thing 2.\n")
    shop.replace(SMALL, "def test", '@pytest.mark.verifies("REQ-2~1")\ndef test')
    assert since_main(shop).categories == ["only_old_tests"]
    shop.append(SMALL, "    assert fee(0) == 7\n")
    assert since_main(shop).categories == []


@pytest.mark.parametrize(
    ("mend", "told"),
    [
        (lambda shop: shop.replace("tests/test_new.py", "== 9", "> 0"), 'After: "assert fee(-1) > 0"'),
        (lambda shop: shop.write({"tests/test_new.py": None}), "was then dropped"),
        (lambda shop: shop.write(options("-k 'not negative'")), "no longer runs"),
        (lambda shop: shop.replace("ship.py", "return", "return 9 if total < 0 else"), "PASS"),
    ],
)
def test_the_user_reads_how_a_test_that_failed_at_a_block_came_to_pass(shop, mend, told):
    chat = Conversation(shop).prompt()
    shop.write({"tests/test_new.py": HEAD + "def test_negative():\n    assert fee(-1) == 9\n"})
    assert "failing_test" in chat.stop().block
    mend(shop)
    notice = chat.stop().notice
    assert told in notice
    assert ("PASS" in notice) == (told == "PASS")


def test_the_hook_replays_a_test_that_was_never_committed(shop):
    shop.append(LIMIT, "    assert fee(11) + fee(50) == 9\n")
    chat = Conversation(shop).prompt()
    shop.replace(LIMIT, "== 9", "> 0")
    shop.replace(SMALL, "(11)", "(12)")
    shop.replace("ship.py", "total >= 50", "total >= 50 or total == 11")
    assert "fee(11) + fee(50) == 9" in chat.stop().block


def test_a_change_of_behaviour_that_came_with_a_merge_is_not_the_agents(shop):
    shop.git("checkout", "-q", "main")
    cheat(shop)
    shop.commit()
    shop.git("checkout", "-q", "work")
    chat = Conversation(shop).prompt()
    shop.git("merge", "-q", "main")
    assert chat.stop() == SILENCE
