"""Two open changes to one requirement are news only in the turn that brings one of them."""

import pytest

from tests.support.conversation import Conversation

CHANGE = "## ADDED Requirements\n### Requirement: Safe division\nIt SHALL refuse a divisor of 0.\n"


@pytest.mark.verifies("PLAN-3~1")
@pytest.mark.parametrize(("capability", "is_news"), [("sums", True), ("other", False)])
def test_an_overlap_is_reported_only_if_the_turn_added_to_it(project, capability, is_news):
    project.write({f"openspec/changes/{name}/specs/sums/spec.md": CHANGE for name in ("first", "second")})
    project.run("init")
    project.commit()
    chat = Conversation(project).prompt()
    project.write({f"openspec/changes/third/specs/{capability}/spec.md": CHANGE})
    assert ("overlapping_changes" in chat.stop().notice) == is_news
