import pytest

from tests.proofplate.backups.conftest import files
from tests.support.cast import api_client

__all__ = ["files"]


@pytest.fixture
def api(owner):
    return api_client(owner)
