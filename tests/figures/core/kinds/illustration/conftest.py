import pytest

from proofplate.providers.models import RoleChoice
from tests.providers.fake import scripted
from tests.support.cast import api_client

__all__ = ["scripted"]


@pytest.fixture
def models(scripted):
    """A scripted generator and judge. Rules make the checklist."""
    RoleChoice.objects.filter(role="writer").delete()
    return scripted


@pytest.fixture
def api(editor):
    return api_client(editor)


@pytest.fixture
def post(api, run_steps):
    """Start a figure or a version, run its steps, and give its JSON."""

    def run(body, url="/api/v1/figures/"):
        started = api.post(url, body)
        assert started.status_code == 202, started.content
        run.steps = run_steps()
        return api.get(started.json()["url"]).json()

    return run
