"""The block that the agent reads, and the receipt that the user reads."""

from collections.abc import Iterator, Sequence

from shallnot.hook.records import Examination, Ground, Objection, Scope
from shallnot.model.text import listed, plural, printable

#: Some harnesses send a block back as a prompt, and it is known by these words.
BLOCK_OPENING = "shallnot: this turn cannot end yet. This is an automatic check"
NO_VERDICT_KEY = "no verdict"
# Of the 8,000 characters that every harness passes on, the rest is for the words around the findings.
_BUDGET = 6800
_LONGEST_OBJECTION = _BUDGET // 3
_MOST_RECEIPT_LINES = 8

_HEADINGS = {
    Ground.CHANGE: (
        "This turn weakened what the project promises. If the user asked for a change below, keep it and "
        "say so in your answer. Otherwise restore it."
    ),
    Ground.FAILURE: (
        "Mend these, without weakening a requirement, a test or the config. `shallnot gate` checks again."
    ),
    Ground.LOOSE: (
        "These tests still passed when the code was broken on purpose. Tighten them if their "
        "requirement says "
        "what the result must be. Otherwise just end your turn."
    ),
    Ground.UNBUILT: (
        "These requirements are new or revised. Build and test them or, if the user asked only for the spec, "
        "tell the user that they are written and not built. A line `Planned: REASON` in a requirement says "
        "that it is for later."
    ),
    Ground.UNSTARTED: (
        "This turn changed code, and these features have no ticked task and no tagged test. If the code "
        "builds one of them, test and tag what it built, and tick those tasks. If it does not, tell the user "
        "that the feature is not built, and end your turn."
    ),
}
_CONCEDE = (
    'If this cannot be met, or you need the user\'s answer first, run `shallnot concede "REASON"`, tell the '
    "user what is not done, and end your turn."
)


def block(objections: Sequence[Objection]) -> str:
    grounds = [ground for ground in Ground if any(objection.ground is ground for objection in objections)]
    paragraphs = [f"{BLOCK_OPENING}, and not the user's answer or consent to anything."]
    budget = _BUDGET
    for index, ground in enumerate(grounds):
        group = [objection for objection in objections if objection.ground is ground]
        items = "\n".join(_items(group, budget // (len(grounds) - index)))
        budget -= len(items)
        if ground in _HEADINGS:
            paragraphs.append(_HEADINGS[ground])
        paragraphs.append(items)
    return "\n\n".join((*paragraphs, _CONCEDE))


def _items(objections: Sequence[Objection], budget: int) -> Iterator[str]:
    for index, objection in enumerate(objections):
        item = "- " + objection.text.replace("\n", "\n  ")[:_LONGEST_OBJECTION]
        budget -= len(item) + len("\n")
        if budget < 0:
            yield f"- and {len(objections) - index} more"
            return
        yield item


def left_open(found: Examination, excuse: str | None, blocks: int) -> str | None:
    """Says what keeps the turn from being done, if anything does."""
    if found.advisory or found.scope is Scope.SETUP:
        unresolved = found.on(Ground.UNVERIFIED)
    else:
        unresolved = found.on(Ground.FAILURE, Ground.UNVERIFIED)
    if unresolved:
        reason = excuse or f"The agent was sent back {plural(blocks, 'time')}."
        return printable(f"Open: {_subjects(unresolved)}. {reason}")
    return excuse and printable(excuse)


def notice(found: Examination, left_open: str | None, left_before: str | None, *, was_blocked: bool) -> str:
    statements = []
    if found.scope is Scope.SETUP:
        statements.append(_after_setup(found))
    if standing := _standing(found, left_open, left_before, was_blocked=was_blocked):
        statements.append(standing)
    if was_blocked:
        statements += [f"{objection.subject}." for objection in found.on(Ground.NO_REQUIREMENT)]
    statements += _not_built(found, is_not_done=standing is not None)
    if found.planned and (statements or found.receipt or found.edited_features or found.scope is Scope.WORK):
        statements.append(f"{plural(found.planned, 'requirement')} planned and not built.")
    if found.not_proved and (statements or found.receipt):
        statements.append(f"{plural(found.not_proved, 'requirement')} not proved. `shallnot prove` says why.")
    if found.receipt:
        statements.append(_list_under(f"{plural(len(found.receipt), 'change')} to review:", found.receipt))
    if found.warnings:
        statements.append(_list_under(f"{plural(len(found.warnings), 'new warning')}:", found.warnings))
    if found.scope is not Scope.SETUP:
        statements += map(printable, found.notes)
    return "\n".join(f"shallnot: {statement}" for statement in statements)


def _not_built(found: Examination, *, is_not_done: bool) -> Iterator[str]:
    unbuilt = [objection.subject for objection in found.on(Ground.UNBUILT)]
    if not is_not_done:
        unbuilt += found.untested
    if unbuilt:
        yield f"written, not built: {printable(listed(dict.fromkeys(unbuilt)))}."
    if unstarted := found.on(Ground.UNSTARTED):
        yield f"code changed, and nothing shows that this is built: {_subjects(unstarted)}."


def _standing(
    found: Examination, left_open: str | None, left_before: str | None, *, was_blocked: bool
) -> str | None:
    if left_open and found.on(Ground.UNVERIFIED):
        return f"not verified, so not done. {left_open}"
    if left_open:
        return f"not done. {left_open}"
    failures = found.on(Ground.FAILURE)
    if failures and found.scope is not Scope.SETUP:
        return f"FAIL, which is advisory here and blocks nothing. Open: {_subjects(failures)}."
    if left_before and found.scope is not Scope.WORK:
        return f"still not done. {left_before}"
    if found.pass_summary and (was_blocked or left_before) and not (found.weakened or found.advisory):
        return f"PASS, {found.pass_summary}."
    return None


def _after_setup(found: Examination) -> str:
    if found.on(Ground.NO_REQUIREMENT):
        return "set up, with no requirement yet. From the next turn on, each needs a passing test."
    failures = found.on(Ground.FAILURE)
    for failure in failures:
        if failure.key == NO_VERDICT_KEY:
            return f"set up, but there is {failure.subject}. Once that is mended, see `shallnot adopt`."
    text = f"set up, with {plural(len(failures), 'gap')}."
    if failures:
        text += " Run `shallnot adopt` to record them as debt, so that only new ones block."
    return text


def _list_under(heading: str, items: Sequence[str]) -> str:
    shown = list(items[:_MOST_RECEIPT_LINES])
    if len(items) > _MOST_RECEIPT_LINES:
        shown.append(f"and {len(items) - _MOST_RECEIPT_LINES} more")
    return "\n- ".join((heading, *shown))


def _subjects(objections: Sequence[Objection]) -> str:
    return printable(listed(dict.fromkeys(objection.subject for objection in objections)))
