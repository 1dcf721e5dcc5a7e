import pytest

from tests.figures.shell import samples
from tests.support.cast import api_client, signed_in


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
