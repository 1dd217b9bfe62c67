"""shallnot's reader for OpenSpec: `openspec/specs/<capability>/spec.md`, cited as `<capability>/<name>~1`."""

from collections.abc import Iterator

lazy from shallnot.api import Project, SpecReader, hookimpl
lazy from shallnot.api.specs import read_tasks
lazy from shallnot_openspec import deltas, layout, reader


def detect(project: Project) -> list[str]:
    if project.is_dir("openspec/specs") or project.is_dir("openspec/changes"):
        return ["openspec"]
    return []


@hookimpl
def shallnot_spec_readers() -> Iterator[SpecReader]:
    yield SpecReader(
        name="openspec",
        read=lambda file: reader.read(file),
        combine=lambda specs: deltas.combine(specs),
        claim=lambda place, project: layout.claim(place, project),
        read_tasks=lambda file: read_tasks(file),
        cited_by_task=lambda text, requirements: reader.cited_by_task(text, requirements),
        detect=detect,
    )
