"""shallnot's adapter for JUnit, in Java and Kotlin, under Maven and Gradle."""

import re
from collections.abc import Iterator
from functools import lru_cache

lazy from shallnot.api import Case, Extractor, Identity, Prober, Replaying, Runner, hookimpl
lazy from shallnot.api.runners import fold
lazy from shallnot_junit import (
    assertions,
    commands,
    detection,
    outlines,
    probing,
    replaying,
    results,
    sources,
)


def identify(case: Case) -> Iterator[Identity]:
    """A case has its display name or its method's signature, and its class's name or display name."""
    place = _place(case.classname)
    yield fold(case.name), place
    yield re.split(r"[({\[]", case.name)[0].strip(), place


@lru_cache(maxsize=64)
def _place(classname: str) -> tuple[str, ...]:
    if not re.fullmatch(r"[\w.$]+", classname):
        return ()
    return tuple(re.split(r"[.$]", classname))


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    yield Runner(
        name="junit",
        extractor=Extractor(
            name="jvm",
            suffixes=(".java", ".kt"),
            extract=lambda file: sources.extract(file),
            helpers=lambda file: assertions.helpers(file),
            identify=identify,
            test_files=("**/src/{*Test,*Tests,testFixtures,it}/**",),
            outline=lambda file: outlines.outline(file),
        ),
        tag_form='@Test @DisplayName("... [verifies {ref}]")',
        detect=lambda project: detection.detect(project),
        correct=lambda found: results.correct(found),
        recognises=lambda command, _: commands.recognises(command),
        select=lambda command, tests: commands.select(command, tests),
        dry_run=lambda command: commands.dry_run(command),
        stops_early=lambda command, project: commands.stops_early(command, project),
        prober=Prober(start=lambda host: probing.JvmProbe(host), blocks=True),
        replaying=Replaying(
            outputs=("target", "build", ".kotlin"), environment=lambda copy: replaying.environment(copy)
        ),
    )
