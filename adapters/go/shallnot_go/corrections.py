"""What the results of `go test` leave unsaid, in any format."""

from collections.abc import Collection, Iterator, Sequence

from shallnot.api import FAILING, Case, Outcome, Results, evolve

#: A package, and the name of a test in it.
type _Test = tuple[str, str]


def correct(results: Results) -> Results:
    is_plain = all(
        case.outcome is Outcome.PASSED and not case.name.startswith("Fuzz") for case in results.cases
    )
    if is_plain or not _is_from_go(results):
        return results
    parents = {*_parents_of(case) for case in results.cases}
    idle = _idle_parents(results.cases)
    cases = []
    for case in results.cases:
        if case.outcome is Outcome.PASSED and (case.classname, case.name) in idle:
            case = evolve(case, outcome=Outcome.SKIPPED, message="all its subtests were skipped")
        elif case.outcome is Outcome.PASSED and _is_unseeded(case, parents):
            case = evolve(
                case, outcome=Outcome.NOT_RUN, message="it has no seed, so its function was never called"
            )
        elif case.outcome in FAILING and "\npanic: " in f"\n{case.message}":
            # A panic ends the tests of its package.
            case = evolve(case, stops_others=True)
        cases.append(case)
    return evolve(results, cases=tuple(cases))


def _is_unseeded(case: Case, parents: Collection[_Test]) -> bool:
    return (
        case.name.startswith("Fuzz") and "/" not in case.name and (case.classname, case.name) not in parents
    )


def _is_from_go(results: Results) -> bool:
    if results.producer == "go test" or "go.version" in results.cases[0].suite.properties:
        return True
    # Not every converter to XML says what it is. Go starts each name alike, and writes no space in one.
    return all(
        case.name.startswith(("Test", "Example", "Fuzz")) and " " not in case.name for case in results.cases
    )


def _idle_parents(cases: Sequence[Case]) -> set[_Test]:
    """The tests that ran nothing, as all their innermost subtests were skipped."""
    parents = {*_parents_of(case) for case in cases}
    idle = set(parents)
    for case in cases:
        is_innermost = (case.classname, case.name) not in parents
        if is_innermost and case.outcome is not Outcome.SKIPPED:
            idle.difference_update(_parents_of(case))
    return idle


def _parents_of(case: Case) -> Iterator[_Test]:
    name = case.name
    while name := name.rpartition("/")[0]:
        yield case.classname, name
