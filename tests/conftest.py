import pytest

pytest.register_assert_rewrite("tests.support")

pytest_plugins = [
    "tests.support.browser",
    "tests.support.cast",
    "tests.support.server",
    "tests.support.steps",
]
