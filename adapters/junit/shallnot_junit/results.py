"""What Surefire's and Gradle's reports leave unsaid."""

from shallnot.api import FAILING, Case, Results, evolve

# What a class gets as its one test if its set-up fails, so that none of its tests runs.
_GRADLE_SETUP_NAMES = ("initializationError", "classMethod")


def correct(results: Results) -> Results:
    if not results.cases:
        return results
    suite = results.cases[0].suite
    in_reports = "surefire-reports/" in results.path or "failsafe-reports/" in results.path
    is_from_maven = in_reports or any(name.startswith("surefire.") for name in suite.properties)
    is_uncounted = is_from_maven and suite.claimed_tests == 0
    if not (is_uncounted or any(case.outcome in FAILING for case in results.cases)):
        return results
    cases = []
    for case in results.cases:
        if is_uncounted:
            # Surefire counts no test in the header of a class that has nested ones, though all of them ran.
            case = evolve(case, suite=evolve(suite, claimed_tests=None))
        if case.outcome in FAILING and _stands_for_its_class(case, is_from_maven=is_from_maven):
            case = evolve(case, stops_others=True)
        cases.append(case)
    return evolve(results, cases=tuple(cases))


def _stands_for_its_class(case: Case, *, is_from_maven: bool) -> bool:
    if case.name in _GRADLE_SETUP_NAMES:
        return True
    return is_from_maven and case.name in ("", case.classname)
