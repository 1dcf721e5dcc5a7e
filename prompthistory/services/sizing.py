"""Sending a request to a worker if what it is about to show is large."""

from typing import Any

from django.db.models import QuerySet, Sum
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from prompthistory.models import GeneratedImage, Message, PromptPosition
from proofplate.long_work import long_work

# Either takes about half a second to show.
MANY_ROWS = 1_000
MANY_CHARACTERS = 300_000


def long_work_if_many(*tables: QuerySet[Any]) -> None:
    if sum(rows.values("pk")[: MANY_ROWS + 1].count() for rows in tables) > MANY_ROWS:
        long_work(_("Reading the document"))


def long_work_if_long(messages: QuerySet[Message]) -> None:
    """For showing these messages with their tags and pictures."""
    positions = PromptPosition.objects.filter(message__in=messages.values("pk"), removed_at=None)
    long_work_if_many(positions, GeneratedImage.objects.filter(position__in=positions))
    if messages.aggregate(size=Sum(Length("text"), default=0))["size"] > MANY_CHARACTERS:
        long_work(_("Reading the document"))
