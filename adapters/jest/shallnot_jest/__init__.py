"""shallnot's adapter for Jest."""

from collections.abc import Iterator, Sequence
lazy from pathlib import Path

from shallnot.api import (
    Command,
    Outcome,
    Prober,
    Project,
    Results,
    ResultsReader,
    Runner,
    RunnerSetup,
    TestId,
    evolve,
    hookimpl,
)
from shallnot.api.runners import Probe, ProbeHost
from shallnot_javascript import EXTRACTOR, REPLAYING, TAG_FORM
lazy from shallnot_javascript import commands, packages, probing, scripts
lazy from shallnot_jest import results

_STARTS = r"(?:^|[\s/'])jest(?:\.js)?(?:\s|$)|\b(?:react-scripts|craco) test\b"


def detect(project: Project) -> RunnerSetup | None:
    def options(path: str) -> list[str]:
        return ["--ci", "--watchAll=false", "--json", f"--outputFile={path}"]

    tool = packages.Tool(name="jest", starts=_STARTS, results_suffix=".json", options=options)
    return packages.detect_packages(project, tool)


def environment(command: Command, project: Project) -> dict[str, str]:
    """Without `--ci`, Jest writes a snapshot that is missing, and passes."""
    steps = scripts.steps_that_start(_STARTS, command, project)
    commands.refuse_updates(steps)
    if all("--ci" in step for step in steps):
        return {}
    return {"CI": "true"}


def correct(found: Results) -> Results:
    """jest-junit writes a file that could not be loaded as one test."""
    if found.producer != "jest tests":
        return found
    cases = []
    for case in found.cases:
        if case.outcome is not Outcome.PASSED and "Test suite failed to run" in case.label:
            case = evolve(case, stops_others=True)
        cases.append(case)
    return evolve(found, cases=tuple(cases))


def select(command: Command, tests: Sequence[TestId]) -> Command | None:
    return commands.select(command, tests, "--runTestsByPath")


def start_probe(host: ProbeHost) -> Probe:
    return probing.ScriptProbe(host, _STARTS, select, Path(__file__).with_name("probe.cjs"))


def _is_jest_json(path: str, head: bytes) -> bool:
    return head.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{") and b'"numFailedTest' in head


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    yield Runner(
        name="jest",
        extractor=EXTRACTOR,
        tag_form=TAG_FORM,
        detect=detect,
        correct=correct,
        recognises=lambda command, project: commands.recognises(_STARTS, command, project),
        select=select,
        dry_run=lambda command: commands.dry_run(command),
        stops_early=lambda command, project: commands.stops_early("jest", _STARTS, command, project),
        environment=environment,
        replaying=REPLAYING,
        prober=Prober(start=start_probe, blocks=True),
    )


@hookimpl
def shallnot_results_readers() -> Iterator[ResultsReader]:
    yield ResultsReader(
        name="jest-json",
        suffixes=(".json",),
        recognises=_is_jest_json,
        read=lambda file, path: results.read(file, path),
    )
