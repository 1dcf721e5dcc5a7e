"""These tests need the `local` extra, and download small models from the model hub."""

import pytest


@pytest.fixture(autouse=True)
def one_thread():
    pytest.importorskip("torch").set_num_threads(1)


@pytest.fixture(autouse=True)
def loopback_only():
    """Lifted here, for the model hub. None of these tests has a vendor's client."""
