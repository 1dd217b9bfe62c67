import os

import pytest

from tests.support.project import Project


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not os.environ.get("SHALLNOT_ALL_TESTS"):
        pytest.skip("it is slow: set SHALLNOT_ALL_TESTS=1, as `.ci/run` does")


@pytest.fixture
def project(tmp_path):
    """An empty project folder, with a home folder of its own beside it."""
    return Project(tmp_path / "project")
