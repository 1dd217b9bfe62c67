import pytest

from tests.replay.shops import PYTEST_SHOP, open_shop


@pytest.fixture
def shop(project):
    """A committed pytest project on a branch of its own."""
    return open_shop(project, PYTEST_SHOP)
