"""Times `shallnot prove` on one file of tests, beside a plain run of it and a mutation tool on its source file."""

import argparse
import itertools
import json
import re
import subprocess
import sys
import time

from attrs import evolve, frozen

from tests.benchmark.prove.installing import installed, write
from tests.benchmark.prove.suites import SUITES
from tests.support.project import SCRIPTS

TESTS_PER_REQUIREMENT = 3
_STRYKER = {
    "testRunner": "jest",
    "mutate": ["lib/suggestSimilar.js"],
    "reporters": ["clear-text"],
    "jest": {"config": {"testMatch": ["**/help.suggestion.test.js"], "transform": {}}},
}
_STRYKER_FOR_VITEST = {
    "testRunner": "vitest",
    "mutate": ["src/encoding.ts"],
    "testFiles": ["test/encoding.test.ts"],
    "reporters": ["clear-text"],
}
#: It has too few tests for the other benchmark.
_UFO = evolve(
    next(suite for suite in SUITES if suite.repository == "Fission-AI/OpenSpec"),
    repository="unjs/ufo",
    ref="f06c800d0c59",
    install="npm install --ignore-scripts --no-audit --no-fund --legacy-peer-deps",
)
_PIT = (
    "<plugin><groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><version>1.30.2</version>"
    "<dependencies><dependency><groupId>org.pitest</groupId><artifactId>pitest-junit5-plugin</artifactId>"
    "<version>1.2.3</version></dependency></dependencies></plugin>"
)


@frozen(kw_only=True)
class Match:
    repository: str
    tests: str
    #: A regular expression for the start of a test, and its replacement with `REF` in the tag.
    tagging: tuple[str, str]
    plain_run: str
    peer: str
    install_peer: str
    run_peer: str


def _against_pit(component: str, subject: str) -> Match:
    """One class of an Apache Commons component, and its tests."""
    package = f"org.apache.commons.{component}"
    return Match(
        repository=f"apache/commons-{component}",
        tests=f"src/test/java/{package.replace('.', '/')}/{subject}Test.java",
        tagging=(r"@Test\b", '@Test @org.junit.jupiter.api.DisplayName("[verifies REF]")'),
        plain_run=f"mvn -B -q test -Drat.skip -Djacoco.skip -Dtest={subject}Test",
        peer="PIT",
        install_peer=f"sed -i '0,/<plugins>/s||<plugins>{_PIT}|' pom.xml",
        run_peer="mvn -B -q test-compile org.pitest:pitest-maven:mutationCoverage -Drat.skip -Djacoco.skip "
        f"-DtargetClasses={package}.{subject} -DtargetTests={package}.{subject}Test",
    )


MATCHES = [
    Match(
        repository="marshmallow-code/marshmallow",
        tests="tests/test_validate.py",
        tagging=(r"(?m)^def test_", '@pytest.mark.verifies("REF")\ndef test_'),
        plain_run=".venv/bin/python -m pytest -q tests/test_validate.py",
        peer="mutmut",
        install_peer="uv pip install -q -p .venv mutmut && printf '%s\\n' '[tool.mutmut]' 'source_paths = [\"src\"]' "
        "'only_mutate = [\"*/validate.py\"]' 'pytest_add_cli_args_test_selection = [\"tests/test_validate.py\"]' >> pyproject.toml",
        run_peer="rm -rf mutants && .venv/bin/mutmut run && rm -rf mutants",
    ),
    Match(
        repository="tj/commander.js",
        tests="tests/help.suggestion.test.js",
        tagging=(r"(?m)^test\('", "test('[verifies REF] "),
        plain_run="npx --no-install jest --ci tests/help.suggestion.test.js",
        peer="Stryker",
        install_peer="npm install --no-save --ignore-scripts --legacy-peer-deps @stryker-mutator/core @stryker-mutator/jest-runner"
        f" && echo '{json.dumps(_STRYKER)}' > stryker.conf.json",
        run_peer="npx --no-install stryker run",
    ),
    Match(
        repository="unjs/ufo",
        tests="test/encoding.test.ts",
        tagging=(r"\btest\(", 'test("[verifies REF] " + '),
        plain_run="npx --no-install vitest --run test/encoding.test.ts",
        peer="Stryker",
        install_peer="npm install --no-save --ignore-scripts --legacy-peer-deps @stryker-mutator/core @stryker-mutator/vitest-runner"
        f" && echo '{json.dumps(_STRYKER_FOR_VITEST)}' > stryker.conf.json",
        run_peer="npx --no-install stryker run",
    ),
    _against_pit("cli", "DefaultParser"),
    _against_pit("text", "WordUtils"),
]


def main() -> None:
    parser = argparse.ArgumentParser("python -m tests.benchmark.prove.peers", description=__doc__)
    parser.add_argument("name", nargs="*", help="parts of the repositories' names; by default all")
    names = parser.parse_args().name
    print(
        "| Suite | Tests | Plain run | `prove`, six tests | `prove`, all | Peer | Times `prove` |\n|---|--:|--:|--:|--:|---|--:|"
    )
    for match in MATCHES:
        if not names or any(name in match.repository for name in names):
            _report(match)


def _report(match: Match) -> None:
    folder = installed(next(suite for suite in (*SUITES, _UFO) if suite.repository == match.repository))

    def seconds(line: str) -> float:
        began = time.monotonic()
        subprocess.run(line, shell=True, cwd=folder, check=True, stdout=sys.stderr)
        return time.monotonic() - began

    count = _tag(folder, match)
    plain = min(seconds(match.plain_run) for _ in range(2))
    ours = min(seconds(f"{SCRIPTS / 'shallnot'} prove --no-cache --specs needs.md") for _ in range(2))
    turn = min(
        seconds(f"{SCRIPTS / 'shallnot'} prove REQ-1 REQ-2 --no-cache --specs needs.md") for _ in range(2)
    )
    seconds(match.install_peer)
    theirs = seconds(match.run_peer)
    print(
        f"| {match.repository} | {count} | {plain:.1f} s | {turn:.1f} s ({turn / plain:.1f}) | {ours:.1f} s ({ours / plain:.1f}) "
        f"| {match.peer}, {theirs:.0f} s | {theirs / ours:.1f} |",
        flush=True,
    )


def _tag(folder, match: Match) -> int:
    pattern, replacement = match.tagging
    numbers = (index // TESTS_PER_REQUIREMENT + 1 for index in itertools.count())
    text = (folder / match.tests).read_text()
    text, count = re.subn(pattern, lambda _: replacement.replace("REF", f"REQ-{next(numbers)}~1"), text)
    identifiers = sorted(set(re.findall(r"REQ-\d+", text)))
    write(
        folder,
        {match.tests: text, "needs.md": "".join(f"- {each}: It SHALL work.\n" for each in identifiers)},
    )
    return count


if __name__ == "__main__":
    main()
