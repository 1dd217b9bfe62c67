"""Helpers for runner adapters: tags, hollow tests, tree-sitter's trees, detection and test commands."""

from shallnot.model.settings import WORK_FOLDER
from shallnot.model.sources import least_alive
from shallnot.model.tags import has_dynamic_tag, tags_in
from shallnot.model.text import fold
lazy from shallnot.api.runners.assertions import (
    may_be_helper,
    raises_failure,
    sounds_asserting,
    sounds_checking,
    supports_tests,
    weigh,
)
lazy from shallnot.api.runners.command_lines import CommandLine, path_from, split_command
lazy from shallnot.api.runners.detection import (
    TEST_FOLDERS,
    outermost,
    own_files,
    results_file,
    roots_holding,
)
lazy from shallnot.api.runners.dialects import Chain, Dialect, Link, operands_of
lazy from shallnot.api.runners.probes import Insertion, inserted, observation_from, reach_from
lazy from shallnot.api.runners.recovery import Repair, parse_with_repairs, survey_function, unread_tests
lazy from shallnot.api.runners.strings import tagged_strings, text_value
lazy from shallnot.api.runners.surveying import Role, Syntax, survey
lazy from shallnot.api.runners.syntax_trees import (
    SyntaxNode,
    code_in,
    descendants,
    is_statement,
    line_of,
    section_of,
    source_of,
)
lazy from shallnot.api.runners.tables import table_tests
lazy from shallnot.api.runners.waivers import Waivers
lazy from shallnot.files.parallel import in_background
lazy from shallnot.model.probes import (
    Mutation,
    Observation,
    Probe,
    ProbeHost,
    ProbeServer,
    Reach,
    Reaction,
    Subject,
    Trace,
    Trial,
)

__all__ = [
    "TEST_FOLDERS",
    "WORK_FOLDER",
    "Chain",
    "CommandLine",
    "Dialect",
    "Insertion",
    "Link",
    "Mutation",
    "Observation",
    "Probe",
    "ProbeHost",
    "ProbeServer",
    "Reach",
    "Reaction",
    "Repair",
    "Role",
    "Subject",
    "Syntax",
    "SyntaxNode",
    "Trace",
    "Trial",
    "Waivers",
    "code_in",
    "descendants",
    "fold",
    "has_dynamic_tag",
    "in_background",
    "inserted",
    "is_statement",
    "least_alive",
    "line_of",
    "may_be_helper",
    "observation_from",
    "operands_of",
    "outermost",
    "own_files",
    "parse_with_repairs",
    "path_from",
    "raises_failure",
    "reach_from",
    "results_file",
    "roots_holding",
    "section_of",
    "sounds_asserting",
    "sounds_checking",
    "source_of",
    "split_command",
    "supports_tests",
    "survey",
    "survey_function",
    "table_tests",
    "tagged_strings",
    "tags_in",
    "text_value",
    "unread_tests",
    "weigh",
]
