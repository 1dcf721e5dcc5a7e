import pytest

from proofplate.providers.models import RoleChoice
from tests.proofplate.providers.fake import scripted
from tests.refinement.making import PROMPT
from tests.support.cast import api_client

__all__ = ["scripted"]


@pytest.fixture
def no_writer(scripted):
    """A scripted generator and judge. Rules make the checklist, and the rewrites."""
    RoleChoice.objects.filter(role="writer").delete()
    return scripted


@pytest.fixture
def api(editor):
    return api_client(editor)


@pytest.fixture
def refine(api, run_steps):
    """Start a session through the API, run its steps, and give its JSON."""

    def run(url="/api/v1/sessions/", **asked):
        if url.endswith("sessions/"):
            asked = {"seed": 7} | ({} if "position" in asked else {"prompt": PROMPT}) | asked
        started = api.post(url, asked)
        assert started.status_code == 202, started.content
        run.steps = run_steps()
        return api.get(started.json()["url"]).json()

    return run
