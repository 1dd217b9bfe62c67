"""The rules that hold for any runner's results: a clean case is not always a pass."""

from collections import Counter
from collections.abc import Collection, Sequence

from attrs import evolve

from shallnot.model.results import Case, Outcome, Suite

_RANKS = {outcome: rank for rank, outcome in enumerate(Outcome)}


def standing_outcomes(cases: Sequence[Case]) -> Sequence[Case]:
    """The cases of one file, each with the outcome that stands."""
    if all(map(_is_plain_pass, cases)):
        return cases
    hidden_skips = _suites_with_hidden_skips(cases)
    return _by_worst_twin([_unless_it_never_ran(case, hidden_skips) for case in cases])


def _is_plain_pass(case: Case) -> bool:
    suite = case.suite
    return (
        case.outcome is Outcome.PASSED
        and bool(case.name)
        and suite.claimed_tests != 0
        and not suite.claimed_skips
    )


def _suites_with_hidden_skips(cases: Sequence[Case]) -> set[Suite]:
    """Those whose header counts skips of which no case shows any, though it has a case for each test."""
    counts = Counter(case.suite for case in cases if case.suite.claimed_skips)
    showing = {case.suite for case in cases if case.outcome is not Outcome.PASSED}
    hiding = set()
    for suite, count in counts.items():
        # Some runners write no case for a test that they skip, and then only the others are here.
        left_out = (suite.claimed_tests or count) - count
        if suite not in showing and suite.claimed_skips > left_out:
            hiding.add(suite)
    return hiding


def _unless_it_never_ran(case: Case, hidden_skips: Collection[Suite]) -> Case:
    if case.outcome is not Outcome.PASSED:
        return case
    if not case.name:
        return evolve(case, outcome=Outcome.NOT_RUN, message="it has no name")
    if case.suite.claimed_tests == 0:
        return evolve(case, outcome=Outcome.NOT_RUN, message="its suite says that no test ran")
    if hidden_skips and case.suite in hidden_skips:
        return evolve(
            case, outcome=Outcome.SKIPPED, message="its suite counts a skip, and does not say whose"
        )
    return case


def _by_worst_twin(cases: list[Case]) -> list[Case]:
    """Of cases with the same name, the worst outcome stands for all."""
    worst: dict[tuple[str, str, str], Case] = {}
    for case in cases:
        if case.outcome is not Outcome.PASSED:
            name = case.suite.name, case.classname, case.name
            if name not in worst or _RANKS[case.outcome] > _RANKS[worst[name].outcome]:
                worst[name] = case
    standing = []
    for case in cases:
        twin = worst.get((case.suite.name, case.classname, case.name), case)
        if twin.outcome is not case.outcome:
            case = evolve(case, outcome=twin.outcome, message=twin.message)
        standing.append(case)
    return standing
