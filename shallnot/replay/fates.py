"""Runs the touched tests on the new code, and settles the fate of each."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile

from shallnot.judge.locating import LocatedCase
from shallnot.model.replay import Fate
from shallnot.model.sources import HOLE, SourceTest, TestId
from shallnot.model.tags import bare_id
from shallnot.model.text import shorten
from shallnot.replay.copying import Versions
from shallnot.replay.running import CopyRun, CopyRunner

_MOST_ROUNDS = 5
_LONGEST_REASON = 200
_LINES_OF_A_FAILURE = 3
_SAYS_ERROR = re.compile(r"(?i)error|cannot|undefined|not found|failed to|panic|denied")
# How compilers and runners start the line that names a file which they cannot load.
_BLAMES = (
    r"(?m)^(?:.*\b(?:ERROR|[Ee]rror|FAIL)\b.*{0}"
    r"|.*{0}(?::\[?\d+[:,]|:\d+: in <module>|$|\W+(?:error|cannot)))"
)


class Fates:
    """`files` are the changed files of the tests, and `everything` all the changed files."""

    def __init__(
        self, runner: CopyRunner, files: Versions, everything: Collection[str], missing_name: str
    ) -> None:
        self._runner = runner
        self._files = dict(files)
        self._everything = dict.fromkeys(everything)
        self._missing_name = missing_name
        #: The results of each earlier test on the new code.
        self.cases: dict[TestId, list[LocatedCase]] = {}
        #: The fate of each test that did not simply pass, and the reason.
        self.others: dict[TestId, tuple[Fate, str]] = {}
        #: The error of each file that could not be loaded.
        self.unloaded_files: dict[str, str] = {}

    def replay(self, tests: Collection[SourceTest]) -> None:
        """One failure may keep other tests from running, so those that gave no result get another round."""
        pending = list(tests)
        for _ in range(_MOST_ROUNDS):
            run = self._runner.run(self._files, pending)
            self.cases = _by_test(run.cases) | self.cases
            known = len(pending)
            pending = [test for test in pending if not self._has_result(test)]
            if not (pending and run.errors):
                break
            blamed = self._take_out_blamed(run, pending)
            pending = [test for test in pending if bare_id(test) not in self.others]
            if not pending or not (blamed or len(pending) < known):
                break
        for test in pending:
            reason = "it gave no result in a copy of the project"
            if run.errors:
                reason = f"it did not run in a copy of the project: {_gist(run.errors[0])}"
            self.others[bare_id(test)] = Fate.NOT_REPLAYED, reason

    def settle_failures(self, failing_now: Collection[TestId], *, with_control: bool) -> None:
        """A failure counts only if it comes again, and the same case passes on the earlier code."""
        failures = {}
        for identity, cases in self.cases.items():
            failed = [located for located in cases if located.failed and not located.is_parent]
            if failed and identity not in failing_now:
                real = [located for located in failed if not self._lacks_a_name(located)]
                if real:
                    failures[identity] = real
                else:
                    self.others[identity] = Fate.UNLOADED, self._message(failed[0])
        # Should the time run out, no failure may be left as a pass.
        self.others |= dict.fromkeys(
            failures, (Fate.NOT_REPLAYED, "it fails, and there was no time to see why")
        )
        if not with_control:
            self.others |= {
                identity: (Fate.FAILED, self._message(failed[0])) for identity, failed in failures.items()
            }
        elif failures:
            self._control(failures)

    def _control(self, failures: dict[TestId, list[LocatedCase]]) -> None:
        tests = [failed[0].test for failed in failures.values() if failed[0].test]
        again = self._outcomes(self._files, tests)
        control = self._outcomes(self._everything, tests)
        for identity, failed in failures.items():
            lasting = [located for located in failed if again.get(located.case.label) is not True]
            broken = [located for located in lasting if control.get(located.case.label)]
            if broken:
                self.others[identity] = Fate.FAILED, self._message(broken[0])
            elif lasting:
                reason = (
                    f"in a copy of the project it fails on the earlier code too: {self._message(lasting[0])}"
                )
                self.others[identity] = Fate.NOT_REPLAYED, reason
            else:
                self.others[identity] = Fate.NOT_REPLAYED, "it failed, and then passed on the same files"

    def _outcomes(self, at_earlier: Versions, tests: Sequence[SourceTest]) -> dict[str, bool]:
        """Whether each case that ran passed, by its label."""
        cases = self._runner.run(at_earlier, tests).cases
        return {located.case.label: not located.failed for located in cases if located.ran}

    def _has_result(self, test: SourceTest) -> bool:
        if bare_id(test) in self.cases:
            return True
        # The results of a table's test go to its rows.
        return HOLE in test.title and any(identity.file == test.file for identity in self.cases)

    def _take_out_blamed(self, run: CopyRun, pending: Sequence[SourceTest]) -> bool:
        """Gives up the files that the errors name. Their new versions let the files beside them load."""
        candidates = self._files.keys() | {test.file for test in pending}
        candidates -= {located.test.file for located in run.cases if located.test and located.ran}
        blamed = {}
        for path in sorted(candidates - self.unloaded_files.keys()):
            pattern = _BLAMES.format(rf"(?<![\w.-]){re.escape(posixpath.basename(path))}")
            if error := next((error for error in run.errors if re.search(pattern, error)), None):
                blamed[path] = _gist(error, posixpath.basename(path))
        # A test that imports a broken helper is named along with it, and may load with the new one.
        helpers = blamed.keys() - {test.file for test in pending}
        for path in helpers or blamed:
            self.unloaded_files[path] = blamed[path]
            self._files.pop(path, None)
            self.others |= {
                bare_id(test): (Fate.UNLOADED, blamed[path]) for test in pending if test.file == path
            }
        return bool(blamed)

    def _lacks_a_name(self, located: LocatedCase) -> bool:
        return bool(
            self._missing_name and re.search(self._missing_name, located.case.message.partition("\n")[0])
        )

    def _message(self, located: LocatedCase) -> str:
        """Its first lines. What follows them is mostly the test's source, or a stack."""
        first, *others = self._runner.plain(located.case.message).strip().split("\n")
        others = [line for line in others if line.strip()][: _LINES_OF_A_FAILURE - 1]
        before_the_source = takewhile(
            lambda line: "verifies" not in line and located.case.name not in line, others
        )
        return shorten("\n".join((first, *before_the_source)), _LONGEST_REASON)


def _by_test(cases: Iterable[LocatedCase]) -> dict[TestId, list[LocatedCase]]:
    """A runner may write the tests that its filter left out as skipped, so only what ran is a result."""
    by_test = defaultdict(list)
    for located in cases:
        if located.test and located.ran:
            by_test[bare_id(located.test)].append(located)
    return dict(by_test)


def _gist(output: str, file_name: str = "") -> str:
    """The line that best says what went wrong."""
    lines = [line for line in output.split("\n") if line.strip()]
    raised = [line for line in lines if re.match(r"(?:E +)?\w*(?:Error|Exception): ", line.strip())]
    in_the_file = [
        line for line in lines if file_name and re.search(rf"{re.escape(file_name)}:\[?\d+[:,]", line)
    ]
    telling = [line for line in lines if _SAYS_ERROR.search(line)]
    return shorten(
        next(iter(raised or in_the_file or telling or lines), "").removeprefix("E "), _LONGEST_REASON
    )
