"""What pytest's cases really mean."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from shallnot.api import Case, Outcome, Results, evolve

_CALL = "shallnot.call"
_REAL_PASS = (_CALL, "passed")
_PASSED_SUBTEST = ("shallnot.subtest", "passed")


def correct(results: Results) -> Results:
    """Tells a real pass from a failed attempt, an unexpected pass and a test that was only set up."""
    if not _has_doubts(results.cases):
        return results
    attempts = defaultdict(list)
    for case in results.cases:
        attempts[case.classname, case.name].append(case)
    cases = [*_corrected(case, attempts[case.classname, case.name]) for case in results.cases]
    return evolve(results, cases=tuple(cases))


def _has_doubts(cases: Sequence[Case]) -> bool:
    # Without our plugin, a failed attempt shows only as one case more than the header counts.
    if cases and cases[0].suite.name == "pytest" and len(cases) > (cases[0].suite.claimed_tests or 0):
        return True
    for case in cases:
        if case.outcome is not Outcome.PASSED and (_PASSED_SUBTEST in case.properties or _stops_others(case)):
            return True
        for name, value in case.properties:
            if name == _CALL and value != "passed":
                return True
    return False


def _stops_others(case: Case) -> bool:
    """A file that cannot be imported ends the whole run, and so does a fault in pytest or its plugins."""
    return case.outcome is Outcome.ERRORED and case.message.startswith(
        ("collection failure", "internal error")
    )


def _corrected(case: Case, attempts: Sequence[Case]) -> Iterator[Case]:
    if _stops_others(case):
        yield evolve(case, stops_others=True)
    elif case.outcome is Outcome.SKIPPED and {_REAL_PASS, _PASSED_SUBTEST} <= set(case.properties):
        # pytest writes one case for all the subtests, and a single skip marks the whole of it.
        yield evolve(case, outcome=Outcome.PASSED, message="")
        yield evolve(case, name=f"{case.name}[a subtest]")
    elif case.outcome is Outcome.PASSED:
        yield _by_last_attempt(case, attempts)
    else:
        yield case


def _by_last_attempt(case: Case, attempts: Sequence[Case]) -> Case:
    last = attempts[-1]
    if last.outcome is not Outcome.PASSED:
        return evolve(case, outcome=last.outcome, message=last.message)
    match dict(last.properties).get(_CALL, "passed"):
        case "passed":
            was_rerun = len(attempts) > 1 and _REAL_PASS not in attempts[0].properties
            return evolve(case, flaky=case.flaky or was_rerun)
        case "xpassed":
            return evolve(case, expected_to_fail=True)
        case "thread-failed":
            return evolve(case, outcome=Outcome.FAILED, message="an assertion failed in another thread")
        case "failed":
            return evolve(case, outcome=Outcome.FAILED, message="it failed, and its rerun never ended")
    return evolve(case, outcome=Outcome.NOT_RUN, message="pytest never ran its body to the end")
