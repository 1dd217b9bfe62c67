"""shallnot's adapter for `bun test`."""

from collections.abc import Iterator

from shallnot_javascript.tools import Tool, runner_of
lazy from shallnot.api import FAILING, Case, Command, Project, Results, Runner, evolve, hookimpl
lazy from shallnot_javascript import scripts

TOOL = Tool(
    name="bun",
    starts=r"(?:^|[\s/'])bun (?:--\S+ )*test(?:\s|$)",
    program="bun test",
    module="bun:test",
    # A script names its files. Left to itself, it would take those of another runner too.
    scripts=("test", "test*", "*"),
    results_suffix=".xml",
    options=("--reporter=junit", "--reporter-outfile={path}"),
    clashing=r"--reporter(?:-outfile)?[= ]\S+",
    title_option="--test-name-pattern",
    dry_options=("--test-name-pattern=(?!)", "--pass-with-no-tests"),
    # Without the dot, a path is only a part of the names to look for.
    file_words=lambda files: [f"./{file}" for file in files],
)


def environment(command: Command, project: Project) -> dict[str, str]:
    """Outside CI, Bun writes a snapshot that is missing, and lets a `test.only` silence the file's others."""
    if scripts.steps_that_start(TOOL.starts, command, project):
        return {"CI": "true"}
    return {}


def correct(results: Results) -> Results:
    if results.producer != "bun test":
        return results
    return evolve(results, cases=tuple(map(_corrected, results.cases)))


def _corrected(case: Case) -> Case:
    """Bun's class name lists the groups backwards. The suites are the run, the file and then the groups."""
    groups = [*case.suite.parents, case.suite.name][2:]
    return evolve(
        case,
        name=" > ".join((*groups, case.name)),
        classname=case.file,
        stops_others=case.outcome in FAILING and case.name in ("(unhandled error)", "(unnamed)"),
    )


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    yield evolve(runner_of(TOOL), correct=correct, environment=environment)
