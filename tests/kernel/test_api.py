"""The names that plugins may import. Taking one away breaks plugins, and needs its step in the changelog."""

import importlib
import inspect
import re

import attrs
import pytest

from tests.support.project import REPOSITORY

NAMES = {
    "shallnot.api": """
        CHANGES FAILING HOLE MAX_MESSAGE MAX_NESTING Block BlockKind Body BoundTest Case Category Chain
        Change CitedTest Claim Command Coverage DebtEntry Dialect Doubt Edit Extractor Finding Flaw Harness
        Head Helper HookAnswer HookCall HookEvent HookFile Identity Inventory JsonText Link Location Mark
        Moment NoVerdictError Outcome Part Project Report Reporter Requirement RequirementRow Results
        ResultsReader Role Runner RunnerSetup Settings Setup Severity ShapeError SourceFile SourceTest
        Sources Spec SpecFault SpecFile SpecReader Status Suite SuiteError Summary Syntax Tag TestId View
        Waivers YamlDocument __version__ command_entry evolve flat_answer has_dynamic_tag hookimpl late
        load_yaml outermost own_files printable read_event read_markdown results_file roots_holding
        scope_name structure survey table_tests tags_in too_deep weigh Background Feature Superseded Task
        Copy Outline Replaying Section Prober Proof ProofState News cut_message
    """,
    "shallnot.api.runners": """
        TEST_FOLDERS WORK_FOLDER Chain CommandLine Dialect Link Repair Role Syntax SyntaxNode Waivers
        code_in descendants fold has_dynamic_tag is_statement least_alive line_of may_be_helper outermost
        own_files operands_of parse_with_repairs path_from raises_failure results_file roots_holding sounds_asserting
        sounds_checking source_of split_command supports_tests survey survey_function table_tests
        tagged_strings tags_in text_value unread_tests weigh section_of Insertion Mutation Observation Probe ProbeHost
        ProbeServer Reach Reaction Subject Trace Trial in_background inserted observation_from reach_from
    """,
    "shallnot.api.specs": """
        Block BlockKind Doubt Head Part ShapeError YamlDocument declared_by_id either_pattern fold load_yaml
        folder_above parse_reference read_markdown read_tasks scope_name scoped structure
    """,
    "shallnot.api.harnesses": """
        HARNESS_TIMEOUT NOT_INSTALLED HookFile JsonText command_entry flat_answer hook_line json_line
        portable_answer read_event
    """,
    "shallnot.api.reporters": """
        edits_between near_the_edits listed plural printable shorten
    """,
    "shallnot.testing": """
        check_harness check_results_file check_runner check_spec_reader
    """,
}
PUBLIC = [(module, name) for module, names in NAMES.items() for name in names.split()]


@pytest.mark.parametrize("module", NAMES)
def test_the_names_are_the_pinned_ones(module):
    assert sorted(importlib.import_module(module).__all__) == sorted(NAMES[module].split())


def test_each_class_function_and_field_is_documented():
    undocumented = []
    for module, name in PUBLIC:
        value = getattr(importlib.import_module(module), name)
        if not (inspect.isclass(value) or inspect.isfunction(value)) or "shallnot" not in value.__module__:
            continue
        source = inspect.getsource(value)
        if '"""' not in source or not value.__doc__:
            undocumented.append(name)
        if attrs.has(value) or hasattr(value, "_fields"):
            fields = re.findall(r"(?m)^(.*)\n    (\w+): ", source)
            undocumented += [f"{name}.{field}" for above, field in fields if "#:" not in above]
    assert undocumented == []


def test_each_helper_that_the_manual_shows_is_there():
    manual = (REPOSITORY / "docs/plugins.md").read_text("utf-8")
    table = manual[manual.index("## What the API shares") :]
    rows = re.findall(r"(?m)^\| .*? \| `(shallnot\.api[\w.]*)` \| (.*) \|$", table)
    shown = {(module, name) for module, cell in rows for name in re.findall(r"`(\w+)[`(]", cell)}
    assert len(shown) > 20
    assert shown <= set(PUBLIC)
