import pytest

from tests.harness.records import unique
from tests.otlp.exports import JSON, PROTOBUF

pytest.register_assert_rewrite("tests.otlp.trees")


@pytest.fixture(params=[PROTOBUF, JSON], ids=["protobuf", "json"])
def encoding(request):
    return request.param


@pytest.fixture
def application():
    return unique("app-")
