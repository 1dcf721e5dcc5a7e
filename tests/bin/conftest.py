import pytest

from tests.backups.conftest import files
from tests.support.cast import api_client

__all__ = ["files"]


@pytest.fixture
def api(owner):
    return api_client(owner)
