"""shallnot's adapter for Vitest."""

from collections.abc import Iterator
lazy from pathlib import Path

from shallnot.api import (
    FAILING,
    Case,
    Outcome,
    Prober,
    Project,
    Results,
    Runner,
    RunnerSetup,
    evolve,
    hookimpl,
)
from shallnot.api.runners import Probe, ProbeHost
from shallnot_javascript import EXTRACTOR, REPLAYING, TAG_FORM
lazy from shallnot_javascript import commands, packages, probing
lazy from shallnot_vitest import labels, snapshots

STARTS = r"(?:^|[\s/'])vitest(?:\.mjs)?(?:\s|$)(?!bench)"


def detect(project: Project) -> RunnerSetup | None:
    def options(path: str) -> list[str]:
        return ["--run", "--reporter=default", "--reporter=junit", f"--outputFile.junit={path}"]

    tool = packages.Tool(name="vitest", starts=STARTS, results_suffix=".xml", options=options)
    return packages.detect_packages(project, tool)


def correct(results: Results) -> Results:
    """After `--bail` or a worker's death, tests that never ran are written as passes that took no time."""
    if results.producer != "vitest tests":
        return results
    broke_off = any(map(_never_ran, results.cases))
    cases = []
    for case in results.cases:
        if _never_ran(case):
            case = evolve(case, outcome=Outcome.NOT_RUN, message="the run ended before it did")
        elif case.outcome in FAILING and (broke_off or case.name == case.classname):
            # A file that could not be loaded is written as a test with the file's name.
            case = evolve(case, stops_others=True)
        cases.append(case)
    return evolve(results, cases=tuple(cases), claims_failures=results.claims_failures or broke_off)


def start_probe(host: ProbeHost) -> Probe:
    return probing.ScriptProbe(host, STARTS, commands.select, Path(__file__).with_name("probe.cjs"))


def _never_ran(case: Case) -> bool:
    return case.time == "0" and case.outcome is Outcome.PASSED


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    yield Runner(
        name="vitest",
        extractor=EXTRACTOR,
        tag_form=TAG_FORM,
        detect=detect,
        correct=correct,
        recognises=lambda command, project: commands.recognises(STARTS, command, project),
        select=lambda command, tests: commands.select(command, tests),
        dry_run=lambda command: commands.dry_run(command),
        stops_early=lambda command, project: commands.stops_early("vitest", STARTS, command, project),
        environment=lambda command, project: snapshots.environment(command, project),
        mark_of_labels=lambda test, project: labels.mark_of_labels(test, project),
        replaying=REPLAYING,
        prober=Prober(start=start_probe, blocks=True),
    )
