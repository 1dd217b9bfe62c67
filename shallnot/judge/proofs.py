"""The rules of `prove`: which mutants to try in what order, and what their outcomes come to."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from shallnot.judge.ledger import Ledger, cite_source
from shallnot.model.base import Location
from shallnot.model.findings import Category
from shallnot.model.probes import Mutation, Observation, Reach, Reaction, Trace, Trial
from shallnot.model.proofs import Proof, ProofState
from shallnot.model.specs import Requirement
from shallnot.model.text import listed, shorten

#: Budgets are counts, so that the same inputs give the same verdict.
MOST_TESTS = 12
_MOST_FUNCTIONS = 12
_MOST_TRIALS = 48
_TIMES_THE_TRACE = 5
_LEAST_SECONDS = 3
_LONGEST_VALUE = 60

type Tried = Sequence[tuple[Trial, Observation]]


def trials_for(traces: Sequence[Trace]) -> list[Trial]:
    """Each test's likeliest mutant comes before any test's second."""
    by_test = [_trials_of(trace) for trace in traces if not (trace.fault or _calls_a_mock(trace))]
    return [trial for rank in zip_longest(*by_test) for trial in rank if trial][:_MOST_TRIALS]


def _trials_of(trace: Trace) -> list[Trial]:
    # Of the calls that a test makes itself, the last is likeliest to be what it checks.
    functions = [reach for reach in reversed(trace.reached) if reach.mutations]
    functions.sort(key=lambda reach: (not reach.is_called, reach.depth))
    seconds = max(_LEAST_SECONDS, _TIMES_THE_TRACE * trace.seconds)
    trials = []
    for reach in functions[:_MOST_FUNCTIONS]:
        for mutation in reach.mutations:
            if mutation is Mutation.RESHAPE and reach.depth > 0:
                continue
            if mutation is Mutation.EMPTY and not (reach is functions[0] and _is_own_call(reach)):
                continue
            trials.append(Trial(subject=trace.subject, reach=reach, mutation=mutation, seconds=seconds))
    return sorted(
        trials, key=lambda trial: (not _is_own_call(trial.reach), trial.mutation is Mutation.RESHAPE)
    )


def _is_own_call(reach: Reach) -> bool:
    return reach.is_called and reach.depth == 0


def still_to_try(pending: Sequence[Trial], last: Trial, seen: Observation) -> list[Trial]:
    """What is left of a requirement's trials, once the last one has been seen."""
    if _proves(last, seen):
        return []
    if last.mutation is not Mutation.EMPTY or seen.reaction is not Reaction.NOTICED:
        return list(pending)
    # The test took a wrong value and refused an empty one, as `is not None` does. Nearly any fault deeper in
    # the code can empty that value too, so only another wrong value from its own calls can prove it now.
    return [
        trial
        for trial in pending
        if trial.subject != last.subject
        or (_is_own_call(trial.reach) and trial.mutation is not Mutation.SKIP)
    ]


def _proves(trial: Trial, seen: Observation) -> bool:
    return seen.reaction is Reaction.NOTICED and trial.mutation is not Mutation.EMPTY


def conclude(identifier: str, traces: Sequence[Trace], tried: Tried, unfinished: str) -> Proof:
    """`unfinished` says why some of the tests or of their mutants did not run."""

    def proof(state: ProofState, fact: str, trial: Trial | None = None) -> Proof:
        if trial is None:
            test = traces[0].subject.test if traces else None
            return Proof(requirement_id=identifier, state=state, fact=fact, test=test)
        return Proof(
            requirement_id=identifier,
            state=state,
            fact=fact,
            test=trial.subject.test,
            function=trial.reach.location,
        )

    for trial, seen in tried:
        if _proves(trial, seen):
            return proof(
                ProofState.PROVED, f"{_did(trial, seen)}, and `{trial.subject.test.name}` failed", trial
            )
    if fault := next((trace for trace in traces if trace.fault), None):
        return proof(ProofState.NOT_PROVED, f"`{fault.subject.test.name}` {fault.fault}")
    if traces and all(_is_detached(trace, tried) for trace in traces):
        return proof(ProofState.DETACHED, _why_detached(traces))
    if unfinished:
        return proof(ProofState.NOT_PROVED, unfinished)
    called = [(trial, seen) for trial, seen in tried if trial.reach.is_called]
    survivors = [(trial, seen) for trial, seen in called if seen.reaction is Reaction.PASSED]
    if survivors and _is_telling(called):
        trial, seen = min(
            survivors, key=lambda pair: (pair[0].reach.depth, pair[0].mutation is Mutation.SKIP)
        )
        return proof(
            ProofState.LOOSE, f"{_did(trial, seen)}, and `{trial.subject.test.name}` still passed", trial
        )
    if any(reach.is_called for trace in traces for reach in trace.reached):
        return proof(ProofState.NOT_PROVED, "no broken function made an assertion of its tests fail")
    return proof(
        ProofState.NOT_PROVED, "its tests check data, files or processes, and call no function to break"
    )


def _is_telling(called: Tried) -> bool:
    """A survivor deep in the code says little if what the tests call could not be broken at all."""
    nearest = min(trial.reach.depth for trial, _ in called)
    return any(trial.reach.depth == nearest and seen.reaction is Reaction.PASSED for trial, seen in called)


def _calls_a_mock(trace: Trace) -> bool:
    """A mock that passes the call on is only a spy."""
    name = trace.mocked.rpartition(".")[2]
    return bool(name) and all(reach.name.rpartition(".")[2] != name for reach in trace.reached)


def _is_detached(trace: Trace, tried: Tried) -> bool:
    if _calls_a_mock(trace):
        return True
    if trace.has_other_contact or any(reach.is_called for reach in trace.reached):
        return False
    # What only prepared the test is contact too, unless each such function can be broken to no effect.
    harmless = {
        trial.reach
        for trial, seen in tried
        if trial.subject == trace.subject and seen.reaction is Reaction.PASSED
    }
    felt = any(trial.subject == trace.subject and seen.reaction is Reaction.CRASHED for trial, seen in tried)
    return not felt and harmless.issuperset(trace.reached)


def _why_detached(traces: Sequence[Trace]) -> str:
    for trace in traces:
        if _calls_a_mock(trace):
            return f"`{trace.subject.test.name}` calls `{trace.mocked}` while a mock stands in its place"
    names = listed((f"`{trace.subject.test.name}`" for trace in traces), 3)
    return f"nothing of the product is called, named or read by {names}"


def _did(trial: Trial, seen: Observation) -> str:
    function = f"`{trial.reach.name}` ({trial.reach.location})"
    if not (seen.wrong or seen.right):
        return f"{function} did nothing"
    wrong, right = shorten(seen.wrong, _LONGEST_VALUE), shorten(seen.right, _LONGEST_VALUE)
    if wrong == right:
        return f"{function} returned a changed copy of {right}"
    return f"{function} returned {wrong} instead of {right}"


def check_proofs(proofs: Iterable[Proof], requirements: Iterable[Requirement], ledger: Ledger) -> None:
    by_id = {requirement.id: requirement for requirement in requirements}
    for proof in proofs:
        requirement = by_id.get(proof.requirement_id)
        if (
            requirement is None
            or proof.test is None
            or proof.state not in (ProofState.DETACHED, ProofState.LOOSE)
        ):
            continue
        category, problem = Category.LOOSE_TEST, f"the tests of {requirement.ref} are loose: {proof.fact}"
        if proof.state is ProofState.DETACHED:
            category = Category.DETACHED_TEST
            problem = f"no test of {requirement.ref} depends on the code: {proof.fact}"
        ledger.add(
            category,
            problem,
            Location(file=proof.test.file, line=proof.test.line),
            fix=category.fix[0].lower() + category.fix[1:-1],
            requirement_id=requirement.id,
            test=cite_source(proof.test),
            sure=proof.may_block,
        )
