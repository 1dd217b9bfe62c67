"""The config, the specs folder and the ignore entries that a project starts with."""

import io
from collections.abc import Iterable, Iterator

from attrs import asdict
from ruamel.yaml import YAML

from shallnot.init.discovery import Found
from shallnot.init.instructions import fill
from shallnot.init.sections import spaced
from shallnot.model.settings import CONFIG_NAME, WORK_FOLDER, Command
from shallnot.model.setup import Edit, Project

SPECS_FOLDER = "specs"
_IGNORE_HEADING = "# shallnot"
_COMMENTS = {
    "specs": "Where the requirements are: files, folders or globs.",
    "tests": "Where to look for tagged tests.",
    "test_commands": "What `shallnot gate` and the end-of-turn hook run, and the results that each writes.",
    "plugins": "The adapters that this project needs. No others take part.",
}


def config_edit(project: Project, found: Found) -> Edit:
    """Writes a config where there is none, and completes one that was written before there were tests."""
    only_specs = Found(specs=found.specs, spec_plugins=found.spec_plugins)
    unedited_starters = config_text(project, Found()), config_text(project, only_specs)

    def apply(text: str | None) -> str:
        if text is None or text in unedited_starters:
            return config_text(project, found)
        return text

    return Edit(path=CONFIG_NAME, purpose="what to check, and how to run the tests", apply=apply)


def config_text(project: Project, found: Found) -> str:
    values = {
        "specs": spec_entries(project, found),
        "tests": list(dict.fromkeys(*setup.tests for setup in found.setups)),
        "test_commands": list(map(_command_entry, found.commands)),
        "plugins": sorted({*found.runner_plugins, *found.spec_plugins}),
    }
    parts = ["version: 1\n"]
    for key, value in values.items():
        if value:
            parts.append(f"# {_COMMENTS[key]}\n{_as_yaml({key: value})}")
    if not found.setups:
        parts.append(fill("no-runner.yaml"))
    return "\n".join(parts)


def spec_entries(project: Project, found: Found) -> list[str]:
    """The layouts that were found, and our own folder where they leave it out and it is needed or in use."""
    entries = list(found.specs)
    is_taken = any(entry.split("/")[0] == SPECS_FOLDER for entry in entries)
    if not entries or (not is_taken and project.glob(f"{SPECS_FOLDER}/**/*.md")):
        entries.append(SPECS_FOLDER)
    return entries


def specs_folder_edits(project: Project) -> Iterator[Edit]:
    """Git keeps no empty folder, and a `specs` entry that matches no file gives no verdict."""
    if not project.glob(f"{SPECS_FOLDER}/**/*.{{md,markdown,mdx,yaml,yml}}"):
        readme = fill("specs-readme.md")
        yield Edit(
            path=f"{SPECS_FOLDER}/README.md", purpose="a home for requirements", apply=lambda _: readme
        )


def ignore_edit(found: Found) -> Edit:
    lines = [f"{WORK_FOLDER}/"]
    for setup in found.setups:
        lines += setup.ignore
    return Edit(
        path=".gitignore", purpose="what test runs write", apply=lambda text: _with_lines(text or "", lines)
    )


def _with_lines(text: str, lines: Iterable[str]) -> str:
    present = {line.rstrip(" /") for line in text.split("\n")}
    missing = {key: line for line in lines if (key := line.rstrip("/")) not in present}
    if not missing:
        return text
    return spaced(text) + "".join(f"{line}\n" for line in (_IGNORE_HEADING, *missing.values()))


def _command_entry(command: Command) -> dict[str, object]:
    return asdict(command, filter=lambda field, value: value != field.default)


def _as_yaml(data: object) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.indent(sequence=4, offset=2)
    yaml.width = 2**16
    yaml.dump(data, text)
    return text.getvalue()
