"""The schemas are data, so these tests hold them to the records that they describe."""

import json

import attrs
import pytest

from shallnot.api import Category, Command, DebtEntry
from shallnot.builtin.yaml import Item
from shallnot.reading.config import ConfigFile
from shallnot.reading.debt import DebtFile
from tests.support.project import REPOSITORY


def parts_of(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from parts_of(item)


def schema_parts(name):
    return list(parts_of(json.loads((REPOSITORY / f"shallnot/schemas/{name}.json").read_bytes())))


@pytest.mark.parametrize(
    ("name", "record"),
    [("config", ConfigFile), ("config", Command), ("debt", DebtFile), ("debt", DebtEntry), ("spec", Item)],
)
def test_a_schema_has_the_keys_of_its_record(name, record):
    assert set(attrs.fields_dict(record)) in [set(part.get("properties", ())) for part in schema_parts(name)]


@pytest.mark.parametrize("name", ["config", "debt", "report"])
def test_a_schema_lists_every_category(name):
    lists = [
        list(part.get("enum", part)) for part in schema_parts(name) if "orphan_tag" in part.get("enum", part)
    ]
    assert lists
    for listed in lists:
        assert listed == list(Category)
