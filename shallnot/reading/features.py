"""Gives each feature its task list."""

from collections import defaultdict
from collections.abc import Sequence

from attrs import evolve

from shallnot.model.features import Feature, Task
from shallnot.model.specs import Requirement, Spec, SpecReader
from shallnot.reading.context import ReadContext
from shallnot.reading.specs import spec_file


def read_features(context: ReadContext, reader: SpecReader, specs: Sequence[Spec]) -> list[Feature]:
    """The features in one reader's specs, each once, however many files it has."""
    features: dict[str, Feature] = {}
    for feature in (*spec.features for spec in specs):
        earlier = features.setdefault(feature.folder, feature)
        if earlier is not feature:
            features[feature.folder] = evolve(earlier, removes=(*earlier.removes, *feature.removes))
    if not features:
        return []
    requirements = defaultdict(list)
    for requirement in (*spec.requirements for spec in specs):
        requirements[requirement.feature].append(requirement)
    tasks = _read_tasks(context, reader, [feature.tasks_file for feature in features.values()])
    complete = []
    for folder, feature in features.items():
        own = [
            _with_citations(task, reader, requirements[folder]) for task in tasks.get(feature.tasks_file, ())
        ]
        complete.append(evolve(feature, tasks=tuple(own)))
    return complete


def _read_tasks(
    context: ReadContext, reader: SpecReader, paths: Sequence[str]
) -> dict[str, tuple[Task, ...]]:
    """They are read even if `specs` does not name them, or a finished feature would look unstarted."""
    read_tasks = reader.read_tasks
    if read_tasks is None:
        return {}

    def read(path: str, content: bytes) -> tuple[Task, ...]:
        return tuple(read_tasks(spec_file(context, path, content)))

    present = list(filter(context.tree.is_file, paths))
    return dict(zip(present, context.read_each(f"tasks-{reader.name}", present, read), strict=True))


def _with_citations(task: Task, reader: SpecReader, requirements: Sequence[Requirement]) -> Task:
    # Only an open task keeps a requirement planned.
    if task.done or reader.cited_by_task is None:
        return task
    return evolve(task, cites=frozenset(item.id for item in reader.cited_by_task(task.text, requirements)))
