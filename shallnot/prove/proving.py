"""Has the probes trace each requirement's tests and try its mutants, until one is noticed."""

import contextlib
import math
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from attrs import define, evolve, field

from shallnot.files.scratch import scratch_folder
from shallnot.gate.outlines import read_outlined
from shallnot.gate.plan import package_running
from shallnot.gate.workspace import Workspace
from shallnot.judge.proofs import MOST_TESTS, conclude, still_to_try, trials_for
from shallnot.model.base import NoVerdictError
from shallnot.model.evidence import Evidence
from shallnot.model.probes import Observation, Probe, Reaction, Subject, Trace, Trial
from shallnot.model.proofs import Proof, ProofState
from shallnot.model.runners import Package
from shallnot.model.sources import SourceTest
from shallnot.prove.canary import proven_guard
from shallnot.prove.choosing import Chosen
from shallnot.prove.hosting import Host, Site
from shallnot.prove.remembering import ProofCache

_WAIT_SECONDS = 600
# Requirements are proved in groups, so that a budget that runs out leaves some of them finished.
_GROUP = 25


@define(kw_only=True)
class _Inquiry:
    """One requirement on its way to a proof."""

    identifier: str
    tests: list[SourceTest]
    #: Why it cannot be found detached or loose: some of its tests are out of the probes' reach.
    gap: str = ""
    unfinished: str = ""
    pending: list[Trial] = field(factory=list)
    tried: list[tuple[Trial, Observation]] = field(factory=list)


def prove(
    workspace: Workspace,
    chosen: Chosen,
    evidence: Evidence | None = None,
    *,
    seconds: float = math.inf,
    deadline: float | None = None,
    progress: Callable[[int, int], None] = lambda *_: None,
) -> tuple[Proof, ...]:
    """`seconds` is the budget, from when the first tests are traced.

    `progress` gets how many of all are done.
    """
    cache = ProofCache(workspace)
    proofs = {
        identifier: proof for identifier, tests in chosen.items() if (proof := cache.find(identifier, tests))
    }
    inquiries = [_inquiry(workspace, *item) for item in chosen.items() if item[0] not in proofs]
    for inquiry in inquiries:
        if not inquiry.tests:
            proofs[inquiry.identifier] = conclude(
                inquiry.identifier, (), (), inquiry.gap or "it has no live test"
            )
    inquiries = [inquiry for inquiry in inquiries if inquiry.tests]
    try:
        if inquiries:
            with _open_site(workspace, evidence, deadline or math.inf) as site:
                prover = _Prover(site, seconds, [*inquiry.tests for inquiry in inquiries])
                for start in range(0, len(inquiries), _GROUP):
                    for proof, traces in prover.settle(inquiries[start : start + _GROUP]):
                        proofs[proof.requirement_id] = proof
                        cache.keep(proof, traces)
                    progress(len(proofs), len(chosen))
    except NoVerdictError as error:
        for inquiry in inquiries:
            proofs.setdefault(inquiry.identifier, conclude(inquiry.identifier, (), (), str(error)))
    cache.save()
    return tuple(proofs[identifier] for identifier in chosen)


def _inquiry(workspace: Workspace, identifier: str, tests: Sequence[SourceTest | None]) -> _Inquiry:
    inquiry = _Inquiry(identifier=identifier, tests=[])
    for test in tests:
        package = test and package_running(workspace, test.id)
        if test is None:
            inquiry.gap = "the source of one of its tests was not found"
        elif test.waiver or test.proof_waiver:
            inquiry.gap = f"`{test.name}` is waived: {test.waiver or test.proof_waiver}"
        elif package and package.runner and not package.runner.prober:
            inquiry.gap = f"the {package.runner.name} adapter cannot prove tests yet"
        elif not (package and package.runner) or sys.platform == "win32":
            inquiry.gap = f"there is no probe for the command that runs `{test.name}`"
        elif len(inquiry.tests) == MOST_TESTS:
            inquiry.gap = f"only {MOST_TESTS} of its tests were tried"
        else:
            inquiry.tests.append(test)
    return inquiry


@contextlib.contextmanager
def _open_site(workspace: Workspace, evidence: Evidence | None, deadline: float) -> Iterator[Site]:
    turn = min(deadline, time.monotonic() + _WAIT_SECONDS)
    with scratch_folder("proof", workspace.tree.root, turn) as scratch, contextlib.ExitStack() as cleanup:
        guard = proven_guard(scratch)
        yield Site(
            workspace=workspace,
            evidence=evidence,
            scratch=scratch,
            guard=guard,
            deadline=deadline,
            cleanup=cleanup,
        )


class _Prover:
    def __init__(self, site: Site, seconds: float, tests: Sequence[SourceTest]) -> None:
        self._site = site
        self._seconds = seconds
        self._spent_at = math.inf
        self._packages: dict[SourceTest, Package] = {}
        self._subjects: dict[SourceTest, Subject] = {}
        files = read_outlined(site.workspace.context, sorted({test.file for test in tests}), tests)
        for test in tests:
            file = files[test.file]
            self._subjects[test] = Subject(
                test=test, text=file.own_text(test), basis="\n".join(file.basis_of(test))
            )
            if package := package_running(site.workspace, test.id):
                self._packages[test] = package
        self._probes: dict[Package, Probe] = {}
        self._traces: dict[SourceTest, Trace] = {}
        self._seen: dict[Trial, Observation] = {}

    def settle(self, inquiries: Sequence[_Inquiry]) -> Iterator[tuple[Proof, list[Trace]]]:
        if self._is_spent():
            yield from (
                (conclude(each.identifier, (), (), "the time for proving ran out"), []) for each in inquiries
            )
            return
        self._trace(dict.fromkeys(*inquiry.tests for inquiry in inquiries))
        self._spent_at = min(self._spent_at, time.monotonic() + self._seconds)
        for inquiry in inquiries:
            inquiry.pending = trials_for([self._traces[test] for test in inquiry.tests])
        while waiting := [inquiry for inquiry in inquiries if inquiry.pending]:
            self._round(waiting)
        for inquiry in inquiries:
            traces = [self._traces[test] for test in inquiry.tests]
            yield self._proof_of(inquiry, traces), traces

    def _proof_of(self, inquiry: _Inquiry, traces: Sequence[Trace]) -> Proof:
        proof = conclude(inquiry.identifier, traces, inquiry.tried, inquiry.unfinished)
        if inquiry.gap and proof.state is not ProofState.PROVED:
            return Proof(requirement_id=inquiry.identifier, state=ProofState.NOT_PROVED, fact=inquiry.gap)
        runners = [self._packages[test].runner for test in inquiry.tests]
        return evolve(
            proof, may_block=all(runner and runner.prober and runner.prober.blocks for runner in runners)
        )

    def _trace(self, tests: Iterable[SourceTest]) -> None:
        self._traces = {}
        untraced = [self._subjects[test] for test in tests]
        for package, subjects in self._by_package(untraced, lambda subject: subject).items():
            fault = "was not seen by the probe"
            try:
                if package not in self._probes and package.runner and package.runner.prober:
                    self._probes[package] = package.runner.prober.start(Host(self._site, package.command))
                self._traces |= {trace.subject.test: trace for trace in self._probes[package].trace(subjects)}
            except NoVerdictError as error:
                fault = f"was not traced, as {error}"
            for subject in subjects:
                self._traces.setdefault(subject.test, Trace(subject=subject, fault=fault))

    def _round(self, inquiries: Sequence[_Inquiry]) -> None:
        """Tries the next mutant of each requirement, at most one for each test."""
        if self._site.guard is None or self._is_spent():
            for inquiry in inquiries:
                inquiry.pending = []
                inquiry.unfinished = "the time for proving ran out"
                if self._site.guard is None:
                    inquiry.unfinished = "this system has no guard under which broken code may run"
            return
        by_test = {inquiry.pending[0].subject.test: inquiry.pending[0] for inquiry in reversed(inquiries)}
        seen = self._run([trial for trial in by_test.values() if trial not in self._seen])
        # A failure by chance proves nothing.
        noticed = [trial for trial, observation in seen.items() if observation.reaction is Reaction.NOTICED]
        for trial, again in self._run(noticed).items():
            if again.reaction is not Reaction.NOTICED:
                seen[trial] = Observation(reaction=Reaction.UNKNOWN)
        self._seen |= seen
        for inquiry in inquiries:
            while inquiry.pending and inquiry.pending[0] in self._seen:
                trial = inquiry.pending.pop(0)
                inquiry.tried.append((trial, self._seen[trial]))
                inquiry.pending = still_to_try(inquiry.pending, trial, self._seen[trial])

    def _run(self, trials: Sequence[Trial]) -> dict[Trial, Observation]:
        seen = dict.fromkeys(trials, Observation(reaction=Reaction.UNKNOWN))
        for package, own in self._by_package(trials, lambda trial: trial.subject).items():
            with contextlib.suppress(NoVerdictError):
                seen.update(zip(own, self._probes[package].run(own), strict=True))
        for trial, observation in seen.items():
            if self._site.scratch in observation.right:
                # That path is another in each run.
                seen[trial] = evolve(observation, wrong="a changed path", right="the right one")
        return seen

    def _by_package[Item](
        self, items: Iterable[Item], subject_of: Callable[[Item], Subject]
    ) -> dict[Package, list[Item]]:
        by_package = defaultdict(list)
        for item in items:
            by_package[self._packages[subject_of(item).test]].append(item)
        return by_package

    def _is_spent(self) -> bool:
        return time.monotonic() >= min(self._spent_at, self._site.deadline)
