"""The promises of a spec reader."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from attrs import evolve

from shallnot.model.settings import DEFAULT_ID_PATTERN, Settings
from shallnot.model.specs import Requirement, SpecFile, SpecReader
from shallnot.model.tags import parse_reference, split_tag
from shallnot.model.text import fold
from shallnot.reading.specs import format_of
from shallnot.testing.common import check_reading, find, require, scratch_project


def check_spec_reader(name: str, files: Mapping[str, str], statements: Mapping[str, str]) -> None:
    """`files` are a small project's, and `statements` what must be read from them, by reference."""
    with scratch_project(files) as workspace:
        reader = find(workspace.plugins.spec_readers, name)
        own_paths = [path for path in files if format_of(workspace.context, path) == reader]
        require(own_paths, "it takes none of the files; check its `suffixes` or `claim`")
        for path in own_paths:
            _check_file(reader, path, workspace.tree.absolute(path), files[path])
        requirements = workspace.with_settings(Settings(specs=(".",))).inventory.requirements
    found = {requirement.ref: requirement.statement for requirement in requirements}
    require(found == statements, f"it read {found}")
    for requirement in requirements:
        _check_requirement(requirement, files)


def _check_file(reader: SpecReader, path: str, absolute: str, text: str) -> None:
    place = PurePosixPath(absolute)
    file = SpecFile(path=path, place=place, text=text, id_pattern=DEFAULT_ID_PATTERN, named=False)
    check_reading(lambda other_text: reader.read(evolve(file, text=other_text)), text)


def _check_requirement(requirement: Requirement, files: Mapping[str, str]) -> None:
    ref, location = requirement.ref, requirement.location
    cited = list(map(parse_reference, split_tag(ref)))
    require(
        cited == [(requirement.id, requirement.revision)],
        f"a tag must be able to cite {ref}; see `scope_name`",
    )
    require(
        requirement.text == fold(requirement.text),
        f"the white space of {ref} must be folded, so that it can be rewrapped",
    )
    line_count = files.get(location.file, "").count("\n") + 1
    require(location.file in files and 0 < (location.line or 0) <= line_count, f"{ref} needs its line")
