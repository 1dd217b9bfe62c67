"""shallnot's adapter for JUnit, in Java and Kotlin, under Maven and Gradle."""

import re
from collections.abc import Iterator
from functools import lru_cache

from shallnot.api import Case, Extractor, Identity, Results, Runner, Suite, evolve, hookimpl, late
from shallnot.api.runners import fold


def identify(case: Case) -> Iterator[Identity]:
    """A case has its display name or its method's signature, and its class's name or display name."""
    place = _place(case.classname)
    yield fold(case.name), place
    yield re.split(r"[({\[]", case.name)[0].strip(), place


@lru_cache(maxsize=64)
def _place(classname: str) -> tuple[str, ...]:
    return tuple(re.split(r"[.$]", classname)) if re.fullmatch(r"[\w.$]+", classname) else ()


def correct(results: Results) -> Results:
    """Surefire 3 counts no test in the header of a class that has nested ones, though all of them ran."""
    suite = results.cases[0].suite if results.cases else Suite()
    if suite.claimed_tests != 0:
        return results
    if "surefire-reports/" not in results.path and not any(
        name.startswith("surefire.") for name in suite.properties
    ):
        return results
    uncounted = evolve(suite, claimed_tests=None)
    return evolve(results, cases=tuple(evolve(case, suite=uncounted) for case in results.cases))


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    yield Runner(
        name="junit",
        extractor=Extractor(
            name="jvm",
            suffixes=(".java", ".kt"),
            extract=late(f"{__name__}.sources", "extract"),
            helpers=late(f"{__name__}.assertions", "helpers"),
            identify=identify,
        ),
        tag_form='@Test @DisplayName("... [verifies {ref}]")',
        detect=late(f"{__name__}.detection", "detect"),
        correct=correct,
    )
