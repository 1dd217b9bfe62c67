"""shallnot's adapter for `cargo test` and nextest."""

import re
from collections.abc import Iterator
lazy from pathlib import PurePosixPath

lazy from shallnot.api import Case, Extractor, Identity, Replaying, ResultsReader, Runner, hookimpl
lazy from shallnot_rust import assertions, commands, detection, libtest, modules, nextest, outlines, sources

RESULTS_NAME = "cargo-test.txt"
_CARGO_LINE = re.compile(
    rb"(?m)^(?:\x1b\[[\d;]*m|\s)*(?:(?:Compiling|Finished|Running|Updating|Locking|Blocking|Downloading)\b"
    rb"|running \d+ tests?\s*$|(?:warning|error)[\[:\x1b])"
)


def target_of(file: str) -> str:
    """What tells the test program whose root is this file from the package's others."""
    path = PurePosixPath(file)
    if path.stem in ("lib", "main", "mod"):
        return path.parent.name
    return path.stem


def identify(case: Case) -> Iterator[Identity]:
    """A result's name is its modules and its function. Macros such as rstest add a part for each case."""
    parts = case.name.split("::")
    target = target_of(case.classname.partition(" (")[0])
    for end in range(len(parts), 0, -1):
        yield parts[end - 1], (target, *parts[: end - 1])


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    yield Runner(
        name="rust",
        extractor=Extractor(
            name="rust",
            suffixes=(".rs",),
            extract=lambda file: sources.extract(file),
            helpers=lambda file: assertions.helpers(file),
            identify=identify,
            test_files=(
                "{test,tests,testutil,test_utils,test_helpers,*_test,*_tests}.rs",
                "**/snapshots/*.snap",
            ),
            outline=lambda file: outlines.outline(file),
            with_earlier_tests=lambda now, before: outlines.with_earlier_tests(now, before),
        ),
        tag_form='println!("[verifies {ref}]");',
        detect=lambda project: detection.detect(project),
        recognises=lambda command, _: commands.recognises(command),
        select=lambda command, tests: commands.select(command, tests),
        dry_run=lambda command: commands.dry_run(command),
        stops_early=lambda command, _: commands.stops_early(command),
        environment=lambda command, _: commands.environment(command),
        progress=lambda file: libtest.progress(file),
        apply_labels=lambda test, project: modules.with_true_place(test, project),
        replaying=Replaying(
            outputs=("target",),
            environment=lambda copy: {
                "CARGO_TARGET_DIR": f"{copy.scratch}/target",
                "CARGO_NET_OFFLINE": "true",
            },
        ),
    )


@hookimpl
def shallnot_results_readers() -> Iterator[ResultsReader]:
    yield ResultsReader(
        name="cargo-test",
        suffixes=(RESULTS_NAME,),
        recognises=lambda path, head: path.endswith((".txt", ".log")) and bool(_CARGO_LINE.search(head)),
        read=lambda file, path: libtest.read(file, path),
    )
    yield ResultsReader(
        name="nextest-xml",
        suffixes=(".xml",),
        recognises=lambda _, head: b'<testsuites name="nextest-run"' in head,
        read=lambda file, path: nextest.read(file, path),
    )
