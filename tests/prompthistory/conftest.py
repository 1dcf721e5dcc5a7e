import pytest

from prompthistory.services.documents import create_document
from tests.prompthistory.samples import STORY, positions_of
from tests.proofplate.providers.fake import scripted  # noqa: F401
from tests.support.cast import api_client


@pytest.fixture
def document(editor, team):
    return create_document(editor, team, "The Fox", STORY)


@pytest.fixture
def position(document):
    """The first of the story's two tags, "red fox"."""
    return positions_of(document)[0]


@pytest.fixture
def api(editor):
    return api_client(editor)
