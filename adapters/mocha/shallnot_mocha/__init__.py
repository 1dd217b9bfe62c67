"""shallnot's adapter for Mocha."""

from collections.abc import Iterator

from shallnot_javascript.tools import Tool, runner_of
lazy from shallnot.api import ResultsReader, Runner, hookimpl
lazy from shallnot_mocha import results

TOOL = Tool(
    name="mocha",
    starts=r"(?:^|[\s/'])(?:_|ts-)?mocha(?:\.js)?(?:\s|$)",
    program="mocha",
    package="mocha",
    # A script names its files. Left to itself, it would take those of another runner too.
    scripts=("test", "test*", "*"),
    results_suffix=".json",
    options=("--forbid-only", "--reporter=json", "--reporter-option=output={path}"),
    clashing=r"(?:-[RO]|--reporter(?:-options?)?)[= ]\S+",
    title_option="--grep",
    dry_options=("--dry-run",),
)


def _is_mocha_json(path: str, head: bytes) -> bool:
    return b'"stats"' in head[:40] and b'"passes"' in head


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    yield runner_of(TOOL)


@hookimpl
def shallnot_results_readers() -> Iterator[ResultsReader]:
    yield ResultsReader(
        name="mocha-json",
        suffixes=(".json",),
        recognises=_is_mocha_json,
        read=lambda file, path: results.read(file, path),
    )
