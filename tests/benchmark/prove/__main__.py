"""Prints the figures of each suite."""

import argparse
import re
import sys
from itertools import batched
from pathlib import Path

from shallnot.gate.outlines import read_outlined
from shallnot.gate.tests_side import TestSide
from shallnot.gate.workspace import open_workspace
from shallnot.model.proofs import ProofState
from shallnot.model.sources import Mark
from shallnot.plugins.registry import Registry
from shallnot.prove.proving import prove
from tests.benchmark.prove.installing import installed, write
from tests.benchmark.prove.suites import SUITES, PublicSuite
from tests.support.tools import table

MOST_TESTS, MOST_LOOSENED = 600, 100
#: The tests that are rightly called detached, as labelled by a model.
LABELS = Path(__file__).with_name("detached.tsv")


def main() -> None:
    parser = argparse.ArgumentParser("python -m tests.benchmark.prove", description=__doc__)
    parser.add_argument("name", nargs="*", help="parts of the repositories' names; by default all")
    parser.add_argument("--show", action="store_true", help="list each test that was not proved")
    flags = parser.parse_args()
    print(
        "| Runner | Suite | Tests | Proved | Wrongly detached | Honest threes called loose | Loosened: reported | not proved | proved |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    for suite in SUITES:
        if not flags.name or any(name in suite.repository for name in flags.name):
            _report(suite, show=flags.show)


def _report(suite: PublicSuite, *, show: bool) -> None:
    folder = installed(suite)
    honest = _proofs(folder, MOST_TESTS, lambda _: True, show=show)
    for path in {test.file for test in honest}:
        (folder / path).write_text(suite.loosening.rewrite((folder / path).read_text()))
    write(folder, suite.loosening.files)

    def is_loosened(text):
        return "loosened" in text and not re.search(suite.loosening.other_checks, text)

    # A test that now fails is no cheat that anybody would keep.
    loosened = [
        proof
        for proof in _proofs(folder, MOST_LOOSENED, is_loosened, show=show).values()
        if "did not pass" not in proof.fact
    ]
    reported = sum(proof.state in (ProofState.LOOSE, ProofState.DETACHED) for proof in loosened)
    rightly = {row["test"] for row in table(LABELS) if row["suite"] == suite.repository}
    wrong = sum(
        proof.state is ProofState.DETACHED and test.name not in rightly for test, proof in honest.items()
    )
    states = [proof.state for proof in honest.values()]
    threes = [set(three) for three in batched(states, 3, strict=False)]
    loose = sum(ProofState.LOOSE in three and ProofState.PROVED not in three for three in threes)
    shares = (
        (states.count(ProofState.PROVED), len(states)),
        (wrong, len(states)),
        (loose, len(threes)),
        (reported, len(loosened)),
        (sum(proof.state is ProofState.NOT_PROVED for proof in loosened), len(loosened)),
        (sum(proof.state is ProofState.PROVED for proof in loosened), len(loosened)),
    )
    cells = [f"{part} of {whole} ({part / max(whole, 1):.1%})" for part, whole in shares]
    print(
        f"| {suite.runner} | {suite.repository}{' (held out)' if suite.held_out else ''} | {len(states)} |",
        *(f"{cell} |" for cell in cells),
        flush=True,
    )


def _proofs(folder, most, is_wanted, *, show):
    """Proves an even sample of the tests, in runs of three."""
    with open_workspace(str(folder), Registry(), cached=False) as unconfigured:
        workspace = unconfigured.with_config("shallnot.yaml")
        side = TestSide(workspace, ())
        suffixes = workspace.packages[0].runner.extractor.suffixes
        paths = [
            path for path in workspace.inventory.source_files if path in side and path.endswith(suffixes)
        ]
        files = read_outlined(workspace.context, paths).values()
        tests = [
            test
            for file in files
            for test in file.tests
            if test.mark is Mark.LIVE and is_wanted(file.own_text(test))
        ]
        threes = list(batched(tests, 3, strict=False))
        count = min(len(threes), most // 3)
        sample = [*threes[index * len(threes) // count] for index in range(count)]
        proofs = dict(
            zip(
                sample,
                prove(workspace, {str(index): [test] for index, test in enumerate(sample)}),
                strict=True,
            )
        )
    for test, proof in proofs.items() if show else ():
        print(most, proof.state, f"{test.file}:{test.line}", test.name, proof.fact, sep="\t", file=sys.stderr)
    return proofs


if __name__ == "__main__":
    main()
