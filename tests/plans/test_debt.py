"""Debt as specs get renumbered, and as branches pay it."""

import itertools

import pytest

from tests.plans.formats import KIRO, tests_citing

pytestmark = pytest.mark.verifies("DEBT-5~1")


def test_debt_follows_a_text_to_its_new_number_and_leaves_the_old_one(project):
    project.write(KIRO.files(ticked=[1, 2, 3])).run("adopt")
    base = project.commit()
    project.replace(KIRO.spec_file, "Criteria\n\n", "Criteria\n\n1. THE system SHALL be new.\n")
    [gap] = [found for found in project.check("--since", base).json["findings"] if found["blocking"]]
    assert gap["requirement_id"] == "sums/1.1"
    project.write(tests_citing(KIRO.ref(1)))
    assert "(0 added, 0 dropped)" in project.run("adopt").out
    assert "sums/1.4" in project.read("shallnot-debt.yaml")
    assert project.check("--since", base).blocking == []


@pytest.mark.parametrize("paid", list(itertools.permutations((1, 2, 3), 2)), ids=str)
def test_branches_that_pay_neighbouring_entries_merge(project, paid):
    project.write(KIRO.files(ticked=[1, 2, 3])).run("adopt")
    base = project.commit()
    for number in paid:
        project.git("checkout", "-q", "-b", f"pay{number}", base)
        project.write(tests_citing(KIRO.ref(number))).run("adopt")
        project.write(tests_citing()).commit()
    project.git("merge", "-q", f"pay{paid[0]}")
    assert project.read("shallnot-debt.yaml").count("uncovered_requirement") == 1
    assert project.write(tests_citing(*map(KIRO.ref, paid))).check().blocking == []


def test_a_built_feature_with_no_task_list_can_be_paid_one_test_at_a_time(project):
    project.write(KIRO.files()).write({KIRO.tasks_file: None}).run("adopt")
    assert project.write(tests_citing(KIRO.ref(1))).check().blocking == []
    project.write({KIRO.tasks_file: KIRO.tasks(ticked=[1, 2])})
    assert project.check().blocking == ["uncovered_requirement"]
