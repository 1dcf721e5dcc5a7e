"""A short story for a newcomer to try every page on."""

from contextlib import suppress
from importlib.resources import files

from django.db import transaction
from django.utils.translation import gettext as _

from prompthistory import queries
from prompthistory.models import Document
from prompthistory.services.documents import create_document
from prompthistory.services.jobs import draw_missing
from proofplate.errors import Refusal
from proofplate.providers.protocols import ModelRole
from proofplate.providers.services import use_practice
from proofplate.providers.services.roles import assignments
from proofplate.teams.models import Team, User


@transaction.atomic
def add_example(actor: User, team: Team) -> Document:
    """It is drawn at once only by the practice provider, which costs nothing."""
    story = files("prompthistory").joinpath("example.md").read_text(encoding="utf-8")
    document = create_document(actor, team, _("The Signal Keeper (example)"), story)
    if practises(team, ModelRole.GENERATOR):
        # With the month's calls spent the story is still worth having, and its page says why.
        with suppress(Refusal):
            draw_missing(actor, document)
    return document


@transaction.atomic
def draw_with_practice(actor: User, document: Document) -> None:
    """Give the team's roles to the practice provider, and draw what is missing."""
    use_practice(actor, document.team)
    if queries.undrawn_positions(document).exists():
        draw_missing(actor, document)


def practises(team: Team, role: ModelRole) -> bool:
    assigned = assignments(team).get(role)
    return assigned is not None and assigned.source.is_practice
