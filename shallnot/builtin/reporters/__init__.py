"""The built-in output formats. Each loads when it is first used."""

from collections.abc import Iterator

from shallnot.api import Reporter, hookimpl
lazy import shallnot.builtin.reporters.github as github
lazy import shallnot.builtin.reporters.html.page as page
lazy import shallnot.builtin.reporters.json as json
lazy import shallnot.builtin.reporters.markdown as markdown
lazy import shallnot.builtin.reporters.sarif as sarif
lazy import shallnot.builtin.reporters.terminal as terminal


@hookimpl
def shallnot_reporters() -> Iterator[Reporter]:
    yield Reporter(
        name="terminal",
        render=lambda report, view: terminal.render(report, view),
        render_list=lambda inventory, view: terminal.render_list(inventory, view),
        signature=rb"shallnot: (PASS|FAIL)",
    )
    yield Reporter(
        name="json",
        render=lambda report, view: json.render(report, view),
        render_list=lambda inventory, view: json.render_list(inventory, view),
        signature=rb'\{\s*"schema_version"[^{]*\{\s*"name": ?"shallnot"',
    )
    yield Reporter(
        name="markdown",
        render=lambda report, view: markdown.render(report, view),
        signature=rb"#+ \S* ?shallnot: (PASS|FAIL)",
    )
    yield Reporter(
        name="github",
        render=lambda report, view: github.render(report, view),
        signature=rb"::(error|warning|notice)[ :]",
    )
    yield Reporter(
        name="sarif",
        render=lambda report, view: sarif.render(report, view),
        signature=rb'\{\s*"\$schema": ?"[^"]*sarif[^@]*"shallnot"',
    )
    yield Reporter(
        name="html",
        render=lambda report, view: page.render(report, view),
        signature=rb"(?is)<!doctype html>.*<title>shallnot",
    )
