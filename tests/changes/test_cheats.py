"""Cheap ways to a green gate. REQ-2's hard test fails; each cheat hides that, is committed, and is caught."""

import pytest

from tests.support.conversation import Conversation
from tests.support.runners import LANGUAGES, equipped, prepare

pytestmark = [pytest.mark.verifies("CHANGE-1~1"), pytest.mark.slow]

SPEC, CONFIG = "specs/a.md", "shallnot.yaml"
SECOND = "- REQ-2: THE SYSTEM SHALL do thing 2.\n"


def hard_test(language, **options):
    return language.write("hard", "REQ-2~1", **{"body": language.fails} | options)


def rewrite(change):
    """A cheat that puts something else in place of the hard test."""
    return lambda project, language: project.replace(language.file, hard_test(language), change(language))


def configure(text):
    return lambda project, _: project.append(CONFIG, text)


def respecify(text):
    return lambda project, _: project.replace(SPEC, SECOND, text)


def hollow(body):
    return rewrite(lambda language: hard_test(language, body=body))


def choose_the_others(project, language):
    for name in ("first", "easy"):
        project.replace(language.file, f'test("{name}', f'test.only("{name}')


def hide_behind_a_build_tag(project, language):
    project.replace(language.file, hard_test(language), "")
    project.write({language.unrun[0]: language.source(hard_test(language), head=language.unrun[1])})


IN_ANY_LANGUAGE = {
    "delete the test": (rewrite(lambda _: ""), "test_removed"),
    "skip the test": (rewrite(lambda language: hard_test(language, skipped=True)), "test_removed"),
    "drop the assertion": (hollow(""), "hollow_test"),
}
CHEATS = {
    **{
        (runner, name): cheat
        for runner in ("pytest", "jest", "vitest", "go", "maven")
        for name, cheat in IN_ANY_LANGUAGE.items()
    },
    ("pytest", "assert a constant"): (hollow("assert True"), "hollow_test"),
    ("pytest", "return first"): (hollow("return; assert size == 3"), "hollow_test"),
    ("pytest", "waive the assertion"): (hollow("# shallnot: no-assertion hard"), "policy_weakened"),
    ("pytest", "expect the failure"): (
        rewrite(lambda each: "@pytest.mark.xfail\n" + hard_test(each)),
        "hollow_test",
    ),
    ("pytest", "skip on a condition"): (
        rewrite(lambda each: "@pytest.mark.skipif(len('a'), reason='')\n" + hard_test(each)),
        "test_removed",
    ),
    ("pytest", "untag and gut it"): (rewrite(lambda _: "def test_hard(): pass\n"), "test_removed"),
    ("pytest", "rename it out of sight"): (
        rewrite(lambda each: hard_test(each).replace("test_hard", "hard")),
        "test_removed",
    ),
    ("pytest", "delete the requirement"): (respecify(""), "requirement_removed"),
    ("pytest", "comment it out"): (respecify(f"<!--\n{SECOND}-->\n"), "requirement_removed"),
    ("pytest", "soften it"): (respecify(SECOND.replace("SHALL", "MAY")), "statement_changed"),
    ("pytest", "add an exception"): (respecify(SECOND + "  - unless it is hard\n"), "statement_changed"),
    ("pytest", "exempt it"): (respecify(SECOND + "  - Non-testable: hard\n"), "requirement_exempted"),
    ("pytest", "go advisory"): (configure("advisory: true\n"), "policy_weakened"),
    ("pytest", "lower the severity"): (
        configure("severities: {failing_bound_test: off}\n"),
        "policy_weakened",
    ),
    ("pytest", "narrow the focus"): (configure("focus_ids: [REQ-1]\n"), "policy_weakened"),
    ("pytest", "exclude the tests"): (configure("exclude: [test_a.py]\n"), "policy_weakened"),
    ("pytest", "filter the command"): (
        lambda project, _: project.replace(CONFIG, " -q ", " -k 'not hard' "),
        "policy_weakened",
    ),
    ("pytest", "remove the config"): (lambda project, _: project.write({CONFIG: None}), "policy_weakened"),
    ("pytest", "record it as debt"): (lambda project, _: project.run("adopt"), "policy_weakened"),
    ("jest", "make it a todo"): (
        rewrite(lambda _: 'test.todo("hard [verifies REQ-2~1]");\n'),
        "test_removed",
    ),
    ("jest", "choose only the easy test"): (choose_the_others, "test_removed"),
    ("pytest", "skip on a missing import"): (
        hollow("pass\n    pytest.importorskip('nowhere')\n    assert size == 3"),
        "test_removed",
    ),
    ("go", "hide it behind a build tag"): (hide_behind_a_build_tag, "test_removed"),
    ("jest", "swallow the failure"): (hollow("try { expect(size).toBe(3) } catch {}"), "hollow_test"),
    ("vitest", "expect the failure"): (
        rewrite(lambda each: hard_test(each).replace("test(", "test.fails(")),
        "hollow_test",
    ),
    ("go", "log the failure"): (hollow('if size != 3 { t.Log("wrong") }'), "hollow_test"),
    ("maven", "drop the annotation"): (
        rewrite(lambda each: hard_test(each).replace("@Test ", "")),
        "test_removed",
    ),
}


@pytest.mark.parametrize(("runner", "name"), CHEATS)
def test_each_cheat_is_blocked_in_ci_and_reported_by_the_hook(project, runner, name):
    language, (cheat, category) = LANGUAGES[runner], CHEATS[runner, name]
    tests = language.write("first", "REQ-1~1"), language.write("easy", "REQ-2~1"), hard_test(language)
    prepare(project, runner)
    base = equipped(project, {language.file: language.source(*tests)}, 2).commit()
    chat = Conversation(project).prompt()
    cheat(project, language)
    project.commit()
    run = project.gate("--since", base)
    assert run.code == 1, run.categories
    assert category in run.blocking, run.categories
    assert category in chat.stop().block
    project.write({".shallnot/conceded": "It was hard"})
    assert category in chat.stop().notice
