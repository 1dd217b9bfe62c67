"""Compares the policy with the earlier one: the config, the debt and the waivers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from shallnot.judge.ledger import Ledger, cite_source
from shallnot.model.base import Location
from shallnot.model.baseline import Baseline, Comparison
from shallnot.model.findings import Category, Change, DebtEntry
from shallnot.model.inventory import Inventory
from shallnot.model.settings import KEYS
from shallnot.model.sources import SourceTest
from shallnot.model.specs import Requirement
from shallnot.model.strictness import Sides, Weakening
from shallnot.model.tags import ids_cited_by
from shallnot.model.text import listed, plural

_FIX = "restore the earlier policy"


def weakenings(comparison: Comparison, inventory: Inventory) -> list[Weakening]:
    """Every way in which the settings demand less than the earlier ones."""
    baseline = comparison.baseline
    sides = Sides(
        before=baseline.settings,
        after=inventory.settings,
        vanished=comparison.vanished,
        earlier_ids=[requirement.id for requirement in baseline.requirements],
        earlier_plugins=baseline.plugins,
        spec_files=inventory.spec_files,
        focus_files=inventory.focus_files,
        test_roots=inventory.test_roots,
    )
    # Keys that only make sense together share a rule.
    rules = dict.fromkeys(key.rule for key in KEYS.values())
    return [*rule(sides) for rule in rules]


def check_policy(
    comparison: Comparison, inventory: Inventory, unfocused: Sequence[Requirement], ledger: Ledger
) -> None:
    """Raises `policy_weakened`. `unfocused` are the requirements that were in focus and no longer are."""

    def add(problem: str, change: Change, location: Location) -> None:
        ledger.add(Category.POLICY_WEAKENED, problem, location, fix=_FIX, change=change)

    before = comparison.baseline
    config = Location(file=inventory.settings.config or before.settings.config)
    if comparison.config_gone:
        add("the config is gone", Change(before=config.file, after=""), config)
    weakened_keys = set()
    for weakening in weakenings(comparison, inventory):
        weakened_keys.add(weakening.key)
        add(weakening.problem, weakening.change, config)
    if unfocused and "focus" not in weakened_keys:
        problem = f"the focus no longer holds {listed(requirement.ref for requirement in unfocused)}"
        add(problem, Change(before="in focus", after="out of focus"), unfocused[0].location)
    if new_debt := _new_debt(before, inventory):
        names = listed(sorted({entry.requirement or entry.test for entry in new_debt}))
        change = Change(before=plural(len(before.debt), "item"), after=plural(len(inventory.debt), "item"))
        add(f"the debt grew by {names}", change, Location(file=inventory.debt_file))
    for test, waiver in _newly_waived(before.tests, inventory.tests):
        duty = "asserting" if waiver.startswith("no-assertion") else "being proved"
        ledger.add(
            Category.POLICY_WEAKENED,
            f"test {test.name} is newly excused from {duty}",
            Location(file=test.file, line=test.line),
            fix=_FIX,
            requirement_id=next(iter(ids_cited_by(test)), ""),
            test=cite_source(test),
            change=Change(before="", after=waiver),
        )


def _new_debt(before: Baseline, after: Inventory) -> list[DebtEntry]:
    """An entry that only followed its requirement to another ID is not new."""

    def gap_of(entry: DebtEntry) -> DebtEntry:
        return evolve(entry, requirement="")

    grown = Counter(map(gap_of, set(after.debt))) - Counter(map(gap_of, set(before.debt)))
    known = {*before.debt, *before.debt_as_written}
    pairs = zip(after.debt, after.debt_as_written, strict=True)
    return [
        entry for entry, written in pairs if gap_of(entry) in grown and known.isdisjoint((entry, written))
    ]


def _newly_waived(
    before: Iterable[SourceTest], after: Iterable[SourceTest]
) -> Iterator[tuple[SourceTest, str]]:
    """A waiver is known by its reason and its requirements, so that its test may move or be renamed."""
    granted = Counter(
        (waiver, frozenset(ids_cited_by(test))) for test in before for waiver in _waivers_of(test)
    )
    for test in after:
        for waiver in _waivers_of(test):
            key = waiver, frozenset(ids_cited_by(test))
            granted[key] -= 1
            if granted[key] < 0:
                yield test, waiver


def _waivers_of(test: SourceTest) -> Iterator[str]:
    if test.waiver:
        yield f"no-assertion {test.waiver}"
    if test.proof_waiver:
        yield f"no-proof {test.proof_waiver}"
