"""The rules that hold for any runner's results: a clean case is not always a pass."""

from collections.abc import Sequence

from attrs import evolve

from shallnot.model.results import Case, Outcome

_RANKS = {outcome: rank for rank, outcome in enumerate(Outcome)}


def standing_outcomes(cases: Sequence[Case]) -> Sequence[Case]:
    """The cases of one file, each with the outcome that stands."""
    if all(case.outcome is Outcome.PASSED and case.name and case.suite.claimed_tests != 0 for case in cases):
        return cases
    return _by_worst_twin(list(map(_unless_it_never_ran, cases)))


def _unless_it_never_ran(case: Case) -> Case:
    if case.outcome is not Outcome.PASSED:
        return case
    if not case.name:
        return evolve(case, outcome=Outcome.NOT_RUN, message="it has no name")
    if case.suite.claimed_tests == 0:
        return evolve(case, outcome=Outcome.NOT_RUN, message="its suite says that no test ran")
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
