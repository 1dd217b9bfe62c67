"""shallnot's adapter for Vitest."""

from collections.abc import Iterator
lazy from pathlib import Path

from shallnot_javascript.tools import Tool, runner_of
lazy from shallnot.api import FAILING, Case, Outcome, Prober, Results, Runner, evolve, hookimpl
lazy from shallnot.api.runners import Probe, ProbeHost
lazy from shallnot_javascript import probing
lazy from shallnot_vitest import labels, snapshots

TOOL = Tool(
    name="vitest",
    starts=r"(?:^|[\s/'])vitest(?:\.mjs)?(?:\s|$)(?!bench)",
    program="vitest",
    package="vitest",
    results_suffix=".xml",
    options=("--run", "--reporter=default", "--reporter=junit", "--outputFile.junit={path}"),
    title_option="--testNamePattern",
    dry_options=("--testNamePattern=(?!)",),
)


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
    return probing.ScriptProbe(host, TOOL, Path(__file__).with_name("probe.cjs"))


def _never_ran(case: Case) -> bool:
    return case.time == "0" and case.outcome is Outcome.PASSED


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    yield evolve(
        runner_of(TOOL),
        correct=correct,
        environment=lambda command, project: snapshots.environment(command, project),
        apply_labels=lambda test, project: labels.apply_labels(test, project),
        prober=Prober(start=start_probe, blocks=True),
    )
