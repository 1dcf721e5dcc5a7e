import pytest

from tests.support.server import CHECKOUT


@pytest.fixture(scope="session")
def probe_settings():
    """For a real server that has the routes and handlers of tests/proofplate/probe."""
    return {
        "DJANGO_SETTINGS_MODULE": "tests.proofplate.probe.settings",
        "PYTHONPATH": CHECKOUT,
        "PROOFPLATE_FIGURE_WORKERS": 1,
    }
