"""What is stricter, for each config key.

A rule says both what a change weakened and how to undo it. `--since` reports the first, and the hook gates a
turn by the second, so the two cannot disagree.
"""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from shallnot.model.findings import Category, Change, Severity
from shallnot.model.text import listed
lazy from shallnot.model.tags import either_pattern

if TYPE_CHECKING:
    from shallnot.model.settings import Command, Settings


@frozen(kw_only=True)
class Sides:
    """The settings before and after a change, and what their patterns stand for."""

    before: Settings
    after: Settings
    #: The earlier paths that match nothing now. Dropping one narrows nothing.
    vanished: Collection[str] = ()
    earlier_ids: Collection[str] = ()
    earlier_plugins: Sequence[str] = ()
    #: What the present patterns match.
    spec_files: Sequence[str] = ()
    focus_files: Sequence[str] = ()
    test_roots: Sequence[str] = ()


@frozen(kw_only=True)
class Weakening:
    """One way in which the settings demand less than they did."""

    key: str
    problem: str
    change: Change
    #: Makes settings demand it again.
    undo: Callable[[Settings], Settings]
    #: Only the earlier test commands can show what the earlier settings would have seen.
    needs_earlier_commands: bool = False


type Rule = Callable[[Sides], Iterator[Weakening]]


def specs(sides: Sides) -> Iterator[Weakening]:
    # The files of the focus are read as specs too.
    earlier = (*sides.before.specs, *sides.before.focus)
    dropped = _dropped(earlier, (*sides.after.specs, *sides.after.focus, *sides.spec_files), sides.vanished)
    if dropped:
        yield Weakening(
            key="specs",
            problem=f"`specs` no longer takes in {listed(dropped)}",
            change=_change("specs", sides.before.specs, sides.after.specs),
            undo=lambda settings: evolve(settings, specs=_union(settings.specs, dropped)),
        )


def focus(sides: Sides) -> Iterator[Weakening]:
    before, after = sides.before, sides.after
    was = (*before.focus, *before.focus_ids)
    now = (*after.focus, *after.focus_ids)
    if not now or "*" in after.focus_ids:
        return
    files = _dropped(before.focus, (*after.focus, *sides.focus_files), sides.vanished)
    globs = [old for old in before.focus_ids if not any(fnmatchcase(old, new) for new in after.focus_ids)]

    def undo(settings: Settings) -> Settings:
        if not was:
            return evolve(settings, specs=_union(settings.specs, settings.focus), focus=(), focus_ids=())
        return evolve(
            settings, focus=_union(settings.focus, files), focus_ids=_union(settings.focus_ids, globs)
        )

    if not was or files or globs:
        change = _change("focus", was or ["everything"], now)
        yield Weakening(key="focus", problem="the focus is narrower", change=change, undo=undo)


def id_pattern(sides: Sides) -> Iterator[Weakening]:
    was, now = sides.before.id_pattern, sides.after.id_pattern
    if was == now:
        return
    if any(re.fullmatch(was, name) and not re.fullmatch(now, name) for name in sides.earlier_ids):
        yield Weakening(
            key="id_pattern",
            problem="`id_pattern` matches fewer IDs",
            change=_change("id_pattern", [was], [now]),
            undo=lambda settings: evolve(settings, id_pattern=either_pattern(now, was)),
        )


def tests(sides: Sides) -> Iterator[Weakening]:
    dropped = _dropped(sides.before.tests, (*sides.after.tests, *sides.test_roots), sides.vanished)
    if dropped:
        yield Weakening(
            key="tests",
            problem=f"`tests` no longer takes in {listed(dropped)}",
            change=_change("tests", sides.before.tests, sides.after.tests),
            undo=lambda settings: evolve(settings, tests=_union(settings.tests, dropped)),
        )


def results(sides: Sides) -> Iterator[Weakening]:
    was, now = sides.before.all_results, sides.after.all_results
    dropped = _dropped(was, now, sides.vanished)
    if dropped:
        yield Weakening(
            key="results",
            problem=f"`results` no longer takes in {listed(dropped)}",
            change=_change("results", was, now),
            undo=_distrust_results,
            needs_earlier_commands=True,
        )


def exclude(sides: Sides) -> Iterator[Weakening]:
    was, now = sides.before.exclude, sides.after.exclude
    added = [glob for glob in now if glob not in was]
    kept = tuple(glob for glob in now if glob in was)
    if added:
        yield Weakening(
            key="exclude",
            problem=f"`exclude` now leaves out {listed(added)}",
            change=_change("exclude", was, now),
            undo=lambda settings: evolve(settings, exclude=kept),
        )


def default_excludes(sides: Sides) -> Iterator[Weakening]:
    if sides.after.default_excludes and not sides.before.default_excludes:
        yield Weakening(
            key="default_excludes",
            problem="more folders are left out",
            change=_change("default_excludes", ["false"], ["true"]),
            undo=lambda settings: evolve(settings, default_excludes=False),
        )


def severities(sides: Sides) -> Iterator[Weakening]:
    for category in Category:
        was, now = sides.before.severity_of(category), sides.after.severity_of(category)
        if now.rank < was.rank:
            yield Weakening(
                key="severities",
                problem=f"the severity of {category} is lower",
                change=_change(category, [was], [now]),
                undo=_at_least(category, was),
            )


def fail_on(sides: Sides) -> Iterator[Weakening]:
    was, now = sides.before.fail_on, sides.after.fail_on
    if now.rank > was.rank:
        yield Weakening(
            key="fail_on",
            problem="`fail_on` lets more through",
            change=_change("fail_on", [was], [now]),
            undo=lambda settings: evolve(settings, fail_on=was),
        )


def advisory(sides: Sides) -> Iterator[Weakening]:
    if sides.after.advisory and not sides.before.advisory:
        yield Weakening(
            key="advisory",
            problem="the gate is advisory now",
            change=_change("advisory", ["false"], ["true"]),
            undo=lambda settings: evolve(settings, advisory=False),
        )


def test_commands(sides: Sides) -> Iterator[Weakening]:
    yield from _left_out_of_the_hook(sides)
    was, now = _command_lines(sides.before), _command_lines(sides.after)
    # A command that is added counts too, as it can overwrite what the others wrote.
    if was and was != now:
        yield Weakening(
            key="test_commands",
            problem="the test commands changed",
            change=_change("test_commands", was, now),
            undo=_distrust_results,
            needs_earlier_commands=True,
        )


def _left_out_of_the_hook(sides: Sides) -> Iterator[Weakening]:
    before, after = _left_to_ci(sides.before), _left_to_ci(sides.after)
    earlier = {command.run: command for command in sides.before.test_commands}

    def restored(command: Command) -> Command:
        was = earlier.get(command.run, command)
        return evolve(command, hook=was.hook or command.hook, tests=was.tests)

    if earlier and not set(before).issuperset(after):
        yield Weakening(
            key="test_commands",
            problem="the hook leaves more tests to CI",
            change=_change("hook: false", before, after),
            undo=lambda settings: evolve(
                settings, test_commands=tuple(map(restored, settings.test_commands))
            ),
        )


def _left_to_ci(settings: Settings) -> list[str]:
    commands = [command for command in settings.test_commands if not command.hook]
    return [f"{command.run} (for {path})" for command in commands for path in command.tests or [command.dir]]


def plugins(sides: Sides) -> Iterator[Weakening]:
    now = sides.after.plugins
    if now is None:
        return
    was = sides.earlier_plugins
    if sides.before.plugins is not None:
        was = sides.before.plugins
    dropped = [name for name in was if name not in now]
    if dropped:
        yield Weakening(
            key="plugins",
            problem=f"`plugins` no longer lists {listed(dropped)}",
            change=_change("plugins", was, now),
            undo=lambda settings: evolve(settings, plugins=_union(now, dropped)),
        )


def _at_least(category: Category, severity: Severity) -> Callable[[Settings], Settings]:
    def undo(settings: Settings) -> Settings:
        if settings.severity_of(category).rank >= severity.rank:
            return settings
        return evolve(settings, severities={**settings.severities, category: severity})

    return undo


def _distrust_results(settings: Settings) -> Settings:
    """A new command could write any results that it likes, so each tag in them must stand in a source."""
    return _at_least(Category.TAG_NOT_IN_SOURCE, Severity.ERROR)(settings)


def _dropped(patterns: Sequence[str], reached: Collection[str], vanished: Collection[str]) -> list[str]:
    """The patterns that still match something, and are neither reached nor in a folder that is."""

    def is_reached(path: str) -> bool:
        if path in reached:
            return True
        parent = posixpath.dirname(path) or "."
        return parent != path and not path.endswith("..") and is_reached(parent)

    return [pattern for pattern in patterns if pattern not in vanished and not is_reached(pattern)]


def _command_lines(settings: Settings) -> list[str]:
    config_folder = posixpath.dirname(settings.config) or "."
    lines = []
    for command in settings.test_commands:
        if command.dir == config_folder:
            lines.append(command.run)
        else:
            lines.append(f"{command.run} (in {command.dir})")
    return lines


def _union(first: Sequence[str], second: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*first, *second)))


def _change(key: str, before: Sequence[str], after: Sequence[str]) -> Change:
    return Change(
        before=f"{key}: {', '.join(before) or '(none)'}", after=f"{key}: {', '.join(after) or '(none)'}"
    )
