"""shallnot's adapter for Jest."""

from collections.abc import Iterator
lazy from pathlib import Path

from shallnot_javascript.tools import Tool, runner_of
lazy from shallnot.api import (
    Command,
    Outcome,
    Prober,
    Project,
    Results,
    ResultsReader,
    Runner,
    evolve,
    hookimpl,
)
lazy from shallnot.api.runners import Probe, ProbeHost
lazy from shallnot_javascript import probing, scripts
lazy from shallnot_jest import results

TOOL = Tool(
    name="jest",
    starts=r"(?:^|[\s/'])jest(?:\.js)?(?:\s|$)|\b(?:react-scripts|craco) test\b",
    program="jest",
    package="jest",
    results_suffix=".json",
    options=("--ci", "--watchAll=false", "--json", "--outputFile={path}"),
    title_option="--testNamePattern",
    dry_options=("--testNamePattern=(?!)",),
    file_words=lambda files: ["--runTestsByPath", *files],
)


def environment(command: Command, project: Project) -> dict[str, str]:
    """Without `--ci`, Jest writes a snapshot that is missing, and passes."""
    steps = scripts.steps_that_start(TOOL.starts, command, project)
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


def start_probe(host: ProbeHost) -> Probe:
    return probing.ScriptProbe(host, TOOL, Path(__file__).with_name("probe.cjs"))


def _is_jest_json(path: str, head: bytes) -> bool:
    return head.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{") and b'"numFailedTest' in head


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    prober = Prober(start=start_probe, blocks=True)
    yield evolve(runner_of(TOOL), correct=correct, environment=environment, prober=prober)


@hookimpl
def shallnot_results_readers() -> Iterator[ResultsReader]:
    yield ResultsReader(
        name="jest-json",
        suffixes=(".json",),
        recognises=_is_jest_json,
        read=lambda file, path: results.read(file, path),
    )
