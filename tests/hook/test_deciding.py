"""Whether a stop is blocked, given what was found at each stop so far."""

import pytest

from shallnot.hook.deciding import decide
from shallnot.hook.records import Examination, Ground, Objection, Progress, Scope


def objection(ground, key="a"):
    return Objection(ground=ground, key=f"{ground.name} {key}", subject=key, text=key)


def found(*grounds, scope=Scope.WORK, **fields):
    return Examination(scope=scope, objections=tuple(map(objection, grounds)), **fields)


RED = found(Ground.FAILURE)
OTHER_RED = Examination(scope=Scope.WORK, objections=(objection(Ground.FAILURE, "b"),))
GREEN = found(pass_summary="all covered")
IDLE = found(scope=Scope.NOTHING)
WEAKENED = found(Ground.CHANGE, pass_summary="all covered", weakened=True, receipt=("softer",))

#: The stops of a conversation, a B for each that is blocked and a dot for each that is not, and the last notice.
CONVERSATIONS = {
    "green": ([GREEN], ".", ""),
    "idle": ([IDLE], ".", ""),
    "mended": ([RED, GREEN], "B.", "shallnot: PASS, all covered."),
    "never mended": ([RED] * 4, "BBB.", "shallnot: not done. Open: a. The agent was sent back 3 times."),
    "the cap counts all failures": ([RED, OTHER_RED] * 2, "BBB.", "shallnot: not done. Open: b."),
    "given up blocks once a turn": ([RED] * 6, "BBB.B.", "shallnot: not done."),
    "a new failure gets the whole cap": ([RED] * 4 + [OTHER_RED] * 4, "BBB.BBB.", "shallnot: not done."),
    "a pass forgets what was given up": ([RED] * 4 + [GREEN] + [RED] * 4, "BBB..BBB.", "shallnot: not done."),
    "idle after giving up": ([RED] * 4 + [IDLE], "BBB..", "shallnot: still not done. Open: a."),
    "a change blocks once": ([WEAKENED] * 2, "B.", "shallnot: 1 change to review:\n- softer"),
    "advisory": ([found(Ground.FAILURE, advisory=True)], ".", "shallnot: FAIL, which is advisory"),
    "advisory excuses no change": ([found(Ground.CHANGE, advisory=True)], "B", ""),
    "unbuilt": ([found(Ground.UNBUILT, scope=Scope.PROSE)] * 2, "B.", "shallnot: written, not built: a."),
    "unverified": ([found(Ground.UNVERIFIED)] * 2, "B.", "shallnot: not verified, so not done."),
    "no requirement": ([found(Ground.NO_REQUIREMENT)] * 3, "B..", ""),
    "set up": ([found(Ground.FAILURE, scope=Scope.SETUP)], ".", "shallnot: set up, with 1 gap."),
}


@pytest.mark.verifies("HOOK-4~1")
@pytest.mark.parametrize(("stops", "blocks", "notice"), CONVERSATIONS.values(), ids=CONVERSATIONS)
def test_each_conversation_is_answered(stops, blocks, notice):
    progress, answered = Progress(), ""
    for examination in stops:
        answer, progress = decide(progress, examination)
        answered += "B" if answer.block else "."
    assert answered == blocks
    assert answer.notice.startswith(notice)
    assert bool(answer.notice) == bool(notice)


@pytest.mark.verifies("HOOK-5~1")
@pytest.mark.parametrize("examination", [RED, GREEN, WEAKENED])
def test_an_excuse_ends_the_turn_as_not_done(examination):
    answer, _ = decide(Progress(), examination, "It is too hard.")
    assert not answer.block
    assert answer.notice.startswith("shallnot: not done.")
    assert "It is too hard." in answer.notice
