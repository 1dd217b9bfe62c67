"""Where a report goes: standard output and files, all or nothing."""

import argparse
import os
import re
from collections.abc import Iterable

from attrs import evolve

from shallnot.commands.console import encode, wants_colour, write_out
from shallnot.commands.options import Parser
from shallnot.files.paths import expand, find_upward, is_source, rebase
from shallnot.files.tree import DiskTree, os_errors
from shallnot.files.writing import write_atomically
from shallnot.gate.workspace import Workspace
from shallnot.model.base import NoVerdictError
from shallnot.model.report import Report, Reporter, View
from shallnot.model.text import did_you_mean
from shallnot.plugins.registry import Plugins
from shallnot.reading.specs import find_specs, format_of
lazy from shallnot.reading.debt import debt_path

_SIGNATURE_BYTES = 2048


def add_output_flags(parser: Parser) -> None:
    parser.add_argument(
        "--format", default="terminal", help="terminal, json, markdown, github, sarif or html"
    )
    parser.add_list("--out", "FORMAT=PATH", "also write the report to this file")
    parser.add_argument("--json-out", metavar="PATH", help="short for --out json=PATH")
    parser.add_argument("--markdown-out", metavar="PATH", help="short for --out markdown=PATH")
    parser.add_argument("--github-annotations", action="store_true", help="also print GitHub annotations")
    parser.add_argument("--verbose", action="store_true", help="list untagged tests and known debt")


def choose_reporter(plugins: Plugins, name: str) -> Reporter:
    reporters = {reporter.name: reporter for reporter in plugins.reporters}
    if name not in reporters:
        hint = did_you_mean(name, list(reporters)) or f"; use one of {', '.join(reporters)}"
        raise NoVerdictError(f"unknown format {name}{hint}")
    return reporters[name]


class Outputs:
    """The outputs that the flags ask for."""

    def __init__(self, flags: argparse.Namespace, workspace: Workspace) -> None:
        self._tree = workspace.tree
        self._verbose = flags.verbose
        # Until the config is read, only the built-in formats are known.
        self._registry = workspace.registry
        self._plugins: Plugins | None = None
        self._printed = [flags.format]
        if flags.github_annotations and flags.format != "github":
            self._printed.append("github")
        requested = [pair.partition("=")[::2] for pair in flags.out or ()]
        requested += [("json", flags.json_out), ("markdown", flags.markdown_out)]
        self._files = [(name, path and rebase(path)) for name, path in requested if path is not None]

    def prepare(self, workspace: Workspace) -> None:
        """Refuses a bad format or path before any work is done, and clears the way."""
        self._plugins = workspace.plugins
        for name in self._printed:
            self._reporter(name)
        for name, path in self._files:
            self._reporter(name)
            if not path or self._tree.is_dir(path):
                raise NoVerdictError(f"the {name} report needs the path of a file: --out {name}=PATH")
            if not self._is_stream(path) and self._is_input(path, workspace):
                raise NoVerdictError("is an input of this run; write the report somewhere else", path)
        if len({self._tree.real(path) for _, path in self._files}) < len(set(self._files)):
            raise NoVerdictError("two reports would go to one file; give each its own path")
        self._remove(path for _, path in self._files)

    def remove_old_reports(self) -> None:
        """For a run without a verdict. Its inputs may be unknown, so only what is plainly a report goes."""
        self._remove(path for _, path in self._files if self._is_report(path))

    def write(self, report: Report) -> None:
        view = _view(self._tree, verbose=self._verbose)
        for name, path in self._files:
            data = encode(self._reporter(name).render(report, view))
            with os_errors(path, "written"):
                self._write_file(path, data)
        view = evolve(view, colour=wants_colour())
        write_out(*[self._reporter(name).render(report, view) for name in self._printed])

    def _known_plugins(self) -> Plugins:
        return self._plugins or self._registry.load(())

    def _reporter(self, name: str) -> Reporter:
        return choose_reporter(self._known_plugins(), name)

    def _is_input(self, path: str, workspace: Workspace) -> bool:
        tree, settings = self._tree, workspace.settings
        real = tree.real(path)
        spec_patterns = (*settings.specs, *settings.focus)
        # In a spec folder, this run's report would be the next run's spec.
        if format_of(workspace.context, path) and any(tree.is_within(path, spec) for spec in spec_patterns):
            return True
        inputs = [settings.config, debt_path(settings), *spec_patterns, *settings.all_results]
        for pattern in spec_patterns:
            inputs += find_specs(workspace.context, pattern)
        if tree.is_file(path) and not self._is_report(path):
            for pattern in settings.all_results:
                inputs += workspace.results_files.find(pattern)
            roots = [*expand(tree, pattern) for pattern in settings.tests]
            if is_source(path) and any(tree.is_within(real, tree.real(root)) for root in roots):
                return True
        return any(other and tree.real(other) == real for other in inputs)

    def _is_report(self, path: str) -> bool:
        if not self._tree.is_file(path):
            return False
        try:
            with open(self._tree.on_disk(path), "rb") as file:
                start = file.read(_SIGNATURE_BYTES)
        except OSError:
            return False
        reporters = self._known_plugins().reporters
        return any(reporter.signature and re.match(reporter.signature, start) for reporter in reporters)

    def _is_stream(self, path: str) -> bool:
        """Such as /dev/stdout or a named pipe, which must be written to and never replaced."""
        if path.startswith(("/dev/std", "/dev/fd/", "/proc/")):
            return True
        return os.path.exists(self._tree.on_disk(path)) and not self._tree.is_file(path)

    def _write_file(self, path: str, data: bytes) -> None:
        if self._is_stream(path):
            with open(self._tree.on_disk(path), "ab") as stream:
                stream.write(data)
        else:
            write_atomically(self._tree.on_disk(path), data)

    def _remove(self, paths: Iterable[str]) -> None:
        for path in paths:
            if self._tree.is_file(path) and not self._is_stream(path):
                with os_errors(path, "replaced"):
                    os.unlink(self._tree.real(path))


def _view(tree: DiskTree, *, verbose: bool) -> View:
    # On a runner with no git, a checkout is an unpacked archive.
    top = find_upward(".git", tree.root) or os.environ.get("GITHUB_WORKSPACE")
    view = View(verbose=verbose, project=os.path.basename(tree.root))
    if not (top and tree.is_within(".", top)):
        return view
    return evolve(view, folder_in_repository=tree.relative(".", top), repository=rebase(top))
