"""shallnot's adapter for pytest."""

from collections.abc import Iterator
from functools import lru_cache

lazy from shallnot.api import Case, Extractor, Identity, Prober, Replaying, Runner, hookimpl
lazy from shallnot_pytest import bytecode, commands, detection, outlines, probing, replaying, results, sources

_MISSING_NAME = (
    r"\b(?:ImportError|ModuleNotFoundError): "
    r"|\bAttributeError: (?!'(?:NoneType|str|int|float|bool|list|dict|tuple|set)')"
    r".* (?:has no|does not have the) attribute"
    r"|\bTypeError: .*\(\) (?:missing \d+ required|got an unexpected keyword|takes .* positional)"
)


def identify(case: Case) -> Iterator[Identity]:
    """pytest names a case `function[parameters]`, and its class `folder.module.Class`."""
    function = case.name.partition("[")[0].partition("@")[0]
    place = _place(case.classname)
    yield function, place
    is_method = place and place[-1][:1].isupper()
    if is_method:
        # It may be inherited from a class in another file.
        yield function, ()


@lru_cache(maxsize=64)
def _place(classname: str) -> tuple[str, ...]:
    if not classname:
        return ()
    return tuple(classname.split("."))


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    yield Runner(
        name="pytest",
        extractor=Extractor(
            name="python",
            suffixes=(".py",),
            extract=lambda file: sources.extract(file),
            helpers=lambda file: sources.helpers(file),
            identify=identify,
            test_files=("test_*.py", "*_test.py", "tests.py", "conftest.py", "*.ambr"),
            shared_files=("conftest.py",),
            outline=lambda file: outlines.outline(file),
        ),
        tag_form='@pytest.mark.verifies("{ref}")',
        detect=lambda project: detection.detect(project),
        correct=lambda found: results.correct(found),
        recognises=lambda command, _: commands.recognises(command),
        select=lambda command, tests: commands.select(command, tests),
        dry_run=lambda command: commands.dry_run(command),
        stops_early=lambda command, project: commands.stops_early(command, project),
        no_tests_code=5,
        prepare=lambda _command, _project, folder: bytecode.remove_stale(folder),
        prober=Prober(start=lambda host: probing.PytestProbe(host), blocks=True),
        replaying=Replaying(
            dependencies=(".venv", "venv", "__pypackages__"),
            outputs=(".tox", ".nox", ".ruff_cache", "htmlcov"),
            environment=lambda copy: replaying.environment(copy),
            missing_name=_MISSING_NAME,
            selection=lambda command, project: replaying.selection(command, project),
        ),
    )
