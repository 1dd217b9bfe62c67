"""Gathers the evidence about a change's tests."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from attrs import evolve, frozen

from shallnot.files.earlier_tree import EarlierTree
from shallnot.gate.outlines import OutlinedFile
from shallnot.gate.touching import TouchedTests
from shallnot.gate.workspace import Workspace
from shallnot.judge.citations import Citations
from shallnot.judge.locating import LocatedCase, locate
from shallnot.model.base import NoVerdictError
from shallnot.model.baseline import Baseline
from shallnot.model.evidence import Evidence
from shallnot.model.findings import Change
from shallnot.model.inventory import Sources
from shallnot.model.replay import EarlierTest, Fate, Replay
from shallnot.model.settings import Settings
from shallnot.model.sources import Mark, SourceTest, TestId
from shallnot.model.tags import bare_id, ids_cited_by
from shallnot.replay.silence import Silence
lazy from shallnot.replay.copying import open_copy
lazy from shallnot.replay.fates import Fates
lazy from shallnot.replay.running import CopyRunner

# A replay may take some times as long as the whole suite did, since its builds start cold.
_TIMES_THE_SUITE = 4
_LEAST_SECONDS = 120
_SECONDS_IF_UNKNOWN = 1800
_NEVER_RAN = (Mark.SKIPPED, Mark.TODO, Mark.EXPECTED_TO_FAIL)


@frozen(kw_only=True)
class Terms:
    """What to replay, and how."""

    earlier: EarlierTree
    baseline: Baseline
    #: Those whose commands run the earlier tests.
    settings: Settings
    #: Why nothing may run, if that is so.
    refusal: str = ""
    #: A time of `time.monotonic`.
    deadline: float | None = None
    #: Replay only these tests. They are known to have failed before, so they get no control run.
    only_failed: Collection[TestId] | None = None


def with_replay(workspace: Workspace, terms: Terms, evidence: Evidence) -> Evidence:
    try:
        touched = TouchedTests(workspace, terms.earlier, terms.baseline)
    except NoVerdictError as error:
        return evolve(evidence, replay=_unread(terms, str(error)))
    return evolve(evidence, replay=_Replayer(workspace, terms, touched, evidence).replay())


def _unread(terms: Terms, reason: str) -> Replay:
    tests = [test for test in terms.baseline.tests if test.file in terms.earlier.changed]
    edit = Change(before="", after="")
    return Replay(
        tests=tuple(
            EarlierTest(
                test=test,
                edit=edit,
                cited=frozenset(ids_cited_by(test)),
                fate=Fate.NOT_REPLAYED,
                reason=reason,
            )
            for test in tests or terms.baseline.tests
        )
    )


class _Replayer:
    def __init__(self, workspace: Workspace, terms: Terms, touched: TouchedTests, evidence: Evidence) -> None:
        self._workspace = workspace
        self._terms = terms
        self._touched = touched
        self._evidence = evidence
        self._edits = {
            test: edit
            for test, edit in touched.edits.items()
            if not workspace.leaves_to_ci(test.file)
            and test.mark not in _NEVER_RAN
            and (terms.only_failed is None or bare_id(test) in terms.only_failed)
        }
        self._cases: dict[TestId, list[LocatedCase]] = {}
        self._fates: dict[TestId, tuple[Fate, str]] = {}
        self._unloaded_files: dict[str, str] = {}
        self._silenced: list[tuple[SourceTest, int, int]] = []
        self._idle: Collection[TestId] = ()

    def replay(self) -> Replay:
        terms = self._terms
        refusal = terms.refusal
        if not (refusal or terms.settings.test_commands):
            refusal = "there is no test command to run it with"
        for test in self._edits:
            if refusal or not self._touched.can_replay(test):
                reason = refusal or "it shares its file with the code under test"
                self._fates[bare_id(test)] = Fate.NOT_REPLAYED, reason
        if not refusal:
            self._run()
        counted = frozenset(self._cases.keys() - self._idle)
        files_with_tests = {test.file for test in self._edits}
        return Replay(
            tests=tuple(self._earlier_tests()),
            counted=counted,
            cases_before=_by_cited_id(*self._cases[identity] for identity in counted),
            cases_now=self._cases_now(counted),
            silenced=tuple(self._silenced),
            unchanged=frozenset(self._touched.unchanged),
            unloaded_helpers=tuple(
                item for item in self._unloaded_files.items() if item[0] not in files_with_tests
            ),
        )

    def _run(self) -> None:
        terms = self._terms
        tests = [test for test in self._edits if bare_id(test) not in self._fates]
        touched = set(map(bare_id, tests))
        silence = None
        if terms.only_failed is None:
            silence = Silence(self._workspace, terms.earlier, terms.baseline, self._now)
            self._idle = silence.idle
            if not silence.needs_a_run(touched):
                silence = None
        if not (tests or silence):
            return
        unsettled = tests
        try:
            with self._open_runner() as runner:
                if tests:
                    self._replay_in(runner, tests)
                if silence:
                    unsettled = silence.tests(silence.suspects(touched))
                    self._silenced = silence.find(runner, touched)
        except NoVerdictError as error:
            for test in unsettled:
                if bare_id(test) not in self._cases or bare_id(test) in self._idle:
                    self._edits.setdefault(test, Change(before="", after="(it does not run)"))
                    self._fates.setdefault(bare_id(test), (Fate.NOT_REPLAYED, str(error)))

    def _replay_in(self, runner: CopyRunner, tests: Sequence[SourceTest]) -> None:
        patterns = [runner.replaying.missing_name for runner in self._workspace.plugins.runners]
        versions = dict.fromkeys(self._touched.files) | self._touched.grafts
        fates = Fates(runner, versions, self._terms.earlier.changed, "|".join(filter(None, patterns)))
        failing_now = {bare_id(located.test) for located in self._now if located.test and located.failed}
        try:
            fates.replay(tests)
        finally:
            # What ran before a time limit still counts.
            with contextlib.suppress(NoVerdictError):
                fates.settle_failures(failing_now, with_control=self._terms.only_failed is None)
            self._cases, self._unloaded_files = fates.cases, fates.unloaded_files
            self._fates |= fates.others

    @contextlib.contextmanager
    def _open_runner(self) -> Iterator[CopyRunner]:
        terms, seconds = self._terms, _SECONDS_IF_UNKNOWN
        if self._evidence.seconds:
            seconds = max(_LEAST_SECONDS, int(_TIMES_THE_SUITE * self._evidence.seconds))
        deadline = time.monotonic() + seconds
        if terms.deadline is not None:
            deadline = min(deadline, terms.deadline)
        sources = self._sources(self._touched.before.values(), terms.baseline.tests)
        with open_copy(self._workspace, terms.earlier, deadline) as copy:
            yield CopyRunner(self._workspace, terms.settings, copy, sources, deadline)

    def _earlier_tests(self) -> Iterator[EarlierTest]:
        edits = {bare_id(test): (test, edit) for test, edit in self._edits.items()}
        for identity in self._fates.keys() - edits.keys():
            # It ran along with the touched tests, or is a row of one.
            near = [edit for test, edit in self._edits.items() if test.file == identity.file]
            test = self._cases[identity][0].test
            if test and (near or self._fates[identity][0] is Fate.FAILED) and self._terms.only_failed is None:
                edits[identity] = test, (near or list(self._edits.values()))[0]
        for identity, (test, edit) in edits.items():
            fate, reason = self._fates.get(identity, (Fate.PASSED, ""))
            cases = self._cases.get(identity, ())
            cited = {*located.cited for located in cases if located.failed} or ids_cited_by(test)
            if fate is Fate.FAILED and identity in self._present and identity not in self._ran_now:
                edit = evolve(edit, after="")
            yield EarlierTest(test=test, edit=edit, cited=frozenset(cited), fate=fate, reason=reason)

    def _cases_now(self, counted: Collection[TestId]) -> dict[str, tuple[str, ...]]:
        if not counted:
            return {}
        uncounted = set(map(bare_id, self._terms.baseline.tests)).difference(counted)
        return _by_cited_id(
            located for located in self._now if not (located.test and bare_id(located.test) in uncounted)
        )

    @cached_property
    def _present(self) -> set[TestId]:
        return {bare_id(test) for file in self._present_files for test in file.tests}

    @cached_property
    def _ran_now(self) -> set[TestId]:
        return {bare_id(located.test) for located in self._now if located.test and located.ran}

    @cached_property
    def _present_files(self) -> list[OutlinedFile]:
        unchanged = [
            file for path, file in self._touched.before.items() if path not in self._terms.earlier.changed
        ]
        return [*unchanged, *self._touched.after.values()]

    @cached_property
    def _now(self) -> list[LocatedCase]:
        inventory = self._workspace.inventory
        sources = self._sources(self._present_files, inventory.tests)
        return locate(self._evidence.results, sources, Citations(inventory))

    def _sources(self, files: Collection[OutlinedFile], tagged: Iterable[SourceTest]) -> list[Sources]:
        """All the tests of these files, and the tagged tests of the others."""
        paths = {file.path for file in files}
        tests = [*(*file.tests for file in files), *(test for test in tagged if test.file not in paths)]
        extractors = self._workspace.plugins.extractors
        suffixes = tuple(*extractor.suffixes for extractor in extractors)
        sources = []
        for extractor in extractors:
            own = [test for test in tests if test.file.endswith(extractor.suffixes)]
            if not extractor.suffixes:
                own = [test for test in tests if not test.file.endswith(suffixes)]
            if own:
                sources.append(Sources(extractor=extractor, tests=tuple(own), helpers={}))
        return sources


def _by_cited_id(cases: Iterable[LocatedCase]) -> dict[str, tuple[str, ...]]:
    names = defaultdict(list)
    for located in cases:
        if located.ran and not located.is_parent and not located.case.expected_to_fail:
            for identifier in located.cited:
                names[identifier].append(located.case.name)
    return {identifier: tuple(sorted(found)) for identifier, found in names.items()}
