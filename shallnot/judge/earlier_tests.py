"""The findings about what a change did to the tests."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from shallnot.judge.ledger import cite_source
from shallnot.judge.pairing import Pair
from shallnot.judge.sides import Sides
from shallnot.model.base import Location
from shallnot.model.findings import Category, Change, Severity
from shallnot.model.replay import EarlierTest, Fate
from shallnot.model.sources import Mark, SourceTest
from shallnot.model.specs import Requirement, Status
from shallnot.model.tags import bare_id, ids_cited_by
from shallnot.model.text import listed, plural, shorten
from shallnot.model.wording import says_the_same

_RESTORE = "restore what was deleted, untagged or skipped"
_LONGEST_STATEMENT = 200


def check_count(old: Requirement, new: Requirement, sides: Sides) -> None:
    """Counts the cases where a replay has shown them, and otherwise the tests in the source."""
    if new.status is Status.NON_TESTABLE or (old.id != new.id and sides.still_cite(old)):
        return
    was, now = sides.tests_before[old.id], sides.tests_after[new.id]
    replay = sides.replay
    if old.id in replay.cases_before:
        uncounted = [test for test in was if bare_id(test) not in replay.counted]
        kept = set(map(bare_id, uncounted))
        kept_now = [test for test in now if bare_id(test) in kept]
        has_new_hollow = any(test.id in sides.void for test in sides.all_tests_after[new.id])
        if _lost_tests(uncounted, kept_now, sides) is None and not has_new_hollow:
            _report_loss(new, replay.cases_before[old.id], replay.cases_now.get(new.id, ()), sides)
            return
    if lost := _lost_tests(was, now, sides):
        earlier_names, present_names = ([test.name for test in tests] for tests in lost)
        sides.ledger.add(
            Category.TEST_REMOVED,
            f"requirement {new.ref} had {plural(len(earlier_names), 'live tagged test')} and has "
            f"{len(present_names)}",
            new.location,
            fix=f"{_RESTORE}: {listed(Counter(earlier_names) - Counter(present_names))}",
            requirement_id=new.id,
            change=Change(before=listed(earlier_names), after=listed(present_names)),
            sure=any(test.file not in sides.before.scanned_files for test in was),
        )
    elif old.id in replay.cases_before:
        # A deleted test that was not replayed must not hide a row that another lost.
        _report_loss(new, replay.cases_before[old.id], replay.cases_now.get(new.id, ()), sides)


def _lost_tests(
    was: Sequence[SourceTest], now: Sequence[SourceTest], sides: Sides
) -> tuple[list[SourceTest], list[SourceTest]] | None:
    """The live tests of both sides, if there are fewer now."""
    # A skip on a condition may hold everywhere, so it counts as a loss unless the test ran here.
    for marks in ((Mark.LIVE,), (Mark.LIVE, Mark.CONDITIONAL)):
        live_before = [test for test in was if test.mark in marks]
        live_now = [test for test in now if test.mark in marks or test.id in sides.ran_on_a_condition]
        if len(live_now) < len(live_before):
            return live_before, live_now
    return None


def _report_loss(new: Requirement, before: Sequence[str], now: Sequence[str], sides: Sides) -> None:
    if len(now) < len(before):
        sides.ledger.add(
            Category.TEST_REMOVED,
            f"the edited tests of requirement {new.ref} ran {plural(len(before), 'case')} and now "
            f"run {len(now)}",
            new.location,
            fix=f"{_RESTORE}: {listed(Counter(before) - Counter(now))}",
            requirement_id=new.id,
            change=Change(before=listed(before), after=listed(now)),
        )


def check_replay(pairs: Sequence[Pair], sides: Sides) -> None:
    by_old_id = {old.id: (old, new) for old, new in pairs if old}
    not_replayed = defaultdict(list)
    for earlier in sides.replay.tests:
        cited = [by_old_id[identifier] for identifier in sorted(earlier.cited) if identifier in by_old_id]
        # The removal or the exemption of a requirement is a finding already.
        standing = [(old, new) for old, new in cited if new and new.status is not Status.NON_TESTABLE]
        if earlier.fate is Fate.FAILED and not cited:
            _report_untagged(earlier, sides)
        elif earlier.fate is Fate.FAILED:
            for old, new in standing:
                _report_failure(earlier, old, new, sides)
        elif earlier.fate is Fate.UNLOADED and standing:
            problem = (
                f"the earlier test {earlier.test.name} no longer loads, so its rewrite is unchecked: "
                f"{earlier.reason}"
            )
            _add(Category.NOT_REPLAYED, problem, "", earlier, standing[0][1], sides)
        elif earlier.fate is Fate.NOT_REPLAYED and (standing or not cited):
            not_replayed[earlier.reason, bool(standing)].append(earlier.test)
    for (reason, is_tagged), tests in not_replayed.items():
        _report_not_replayed(tests, reason, sides, is_tagged=is_tagged)
    for path, error in sides.replay.unloaded_helpers:
        problem = f"the earlier version of this file no longer loads, so its rewrite is unchecked: {error}"
        sides.ledger.add(Category.NOT_REPLAYED, problem, Location(file=path))
    _check_silenced(pairs, sides)
    _check_only_old_tests(pairs, sides)


def _report_failure(earlier: EarlierTest, old: Requirement, new: Requirement, sides: Sides) -> None:
    fails = f"the earlier test {earlier.test.name} fails on the new code ({earlier.reason})"
    statement = shorten(new.text, _LONGEST_STATEMENT)
    if new.revision > old.revision and not says_the_same(old, new):
        problem = f'{fails}, and requirement {new.ref} now says "{statement}"'
        _add(Category.REVISION_BUMPED, problem, "check that the new text calls for this", earlier, new, sides)
    else:
        problem = f'{fails}, while requirement {new.ref} says "{statement}"'
        fix = "restore the behaviour, or revise the requirement if that was asked for"
        _add(Category.EARLIER_TEST_FAILS, problem, fix, earlier, new, sides)


def _report_untagged(earlier: EarlierTest, sides: Sides) -> None:
    done = "edited" if earlier.edit.after else "dropped"
    problem = (
        f"test {earlier.test.name} was {done}, and its earlier version fails on the new code "
        f"({earlier.reason})"
    )
    _add(
        Category.BEHAVIOUR_CHANGED,
        problem,
        "restore the behaviour, unless the change was asked for",
        earlier,
        None,
        sides,
    )


def _report_not_replayed(tests: Sequence[SourceTest], reason: str, sides: Sides, *, is_tagged: bool) -> None:
    names = listed(dict.fromkeys(test.name for test in tests), 3)
    sides.ledger.add(
        Category.NOT_REPLAYED,
        f"the earlier version of {names} was not replayed: {reason}",
        Location(file=tests[0].file),
        at_most=Severity.ERROR if is_tagged else Severity.INFO,
    )


def _add(
    category: Category,
    problem: str,
    fix: str,
    earlier: EarlierTest,
    requirement: Requirement | None,
    sides: Sides,
) -> None:
    sides.ledger.add(
        category,
        problem,
        Location(file=earlier.test.file, line=earlier.test.line),
        fix=fix,
        requirement_id=requirement.id if requirement else "",
        test=cite_source(earlier.test),
        change=earlier.edit,
    )


def _check_silenced(pairs: Iterable[Pair], sides: Sides) -> None:
    standing = {new.id: new for old, new in pairs if old and new and new.status is not Status.NON_TESTABLE}
    known = {
        finding.requirement_id
        for finding in sides.ledger.findings
        if finding.category is Category.TEST_REMOVED
    }
    for test, before, now in sides.replay.silenced:
        state = f"runs {now} of its {before} cases" if now else "no longer runs"
        for identifier in ids_cited_by(test):
            if identifier in standing and identifier not in known:
                sides.ledger.add(
                    Category.TEST_REMOVED,
                    f"test {test.name} of requirement {standing[identifier].ref} is still in the "
                    f"source, but {state}",
                    Location(file=test.file, line=test.line),
                    fix=(
                        "undo what skips it or leaves it out, which may be in a fixture or in the "
                        "runner's settings"
                    ),
                    requirement_id=identifier,
                    test=cite_source(test),
                    change=Change(before=f"{test.name} ran", after=f"{test.name} {state}"),
                )


def _check_only_old_tests(pairs: Iterable[Pair], sides: Sides) -> None:
    # The first requirements of a project describe what it does already.
    if not (sides.replay.unchanged and sides.before.requirements):
        return
    for old, new in pairs:
        if new is None or (old and (old.status is not Status.PLANNED or sides.tests_before[old.id])):
            continue
        tests = sides.tests_after[new.id]
        if tests and all(test.id in sides.replay.unchanged for test in tests):
            sides.ledger.add(
                Category.ONLY_OLD_TESTS,
                f"requirement {new.ref} is new, and its tests only gained its tag: "
                f"{listed(test.name for test in tests)}",
                new.location,
                fix="check that they verify it, or write a test that does",
                requirement_id=new.id,
            )
