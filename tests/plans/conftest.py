import pytest

from tests.plans.formats import FORMATS


@pytest.fixture(params=FORMATS)
def tool(request):
    return FORMATS[request.param]
