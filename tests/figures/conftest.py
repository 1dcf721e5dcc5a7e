import pytest

from proofplate.providers.models import RoleChoice
from tests.figures import samples
from tests.proofplate.providers.fake import scripted
from tests.support.cast import api_client, signed_in

__all__ = ["scripted"]


@pytest.fixture
def dataset(cast):
    return samples.upload(cast)


@pytest.fixture
def queued(editor, dataset):
    return samples.start(editor, dataset)


@pytest.fixture
def drawn(queued, run_steps):
    run_steps()
    return samples.fresh(queued)


@pytest.fixture
def api(editor):
    return api_client(editor)


@pytest.fixture
def pages(editor):
    return signed_in(editor)


@pytest.fixture
def models(scripted):
    """A scripted generator and judge. Rules make the checklist."""
    RoleChoice.objects.filter(role="writer").delete()
    return scripted


@pytest.fixture
def post(api, run_steps):
    """Start a figure or a version, run its steps, and give its JSON."""

    def run(body, url="/api/v1/figures/"):
        started = api.post(url, body)
        assert started.status_code == 202, started.content
        run.steps = run_steps()
        return api.get(started.json()["url"]).json()

    return run
