from typing import Annotated
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from figures.api import shapes
from figures.api.figures import FigureView
from figures.services.caption_updates import update_caption
from figures.services.captions import polished_caption, polishes, reword_figure, start_polish
from figures.services.search import live_figures
from proofplate.api.base import ApiView
from proofplate.api.errors import Error
from proofplate.api.openapi import WAIT
from proofplate.api.shapes import WorkStatus
from proofplate.schema import Schema
from refinement.models import ReflectionRun

Words = Annotated[str, Field(max_length=8000)]


class CaptionEdit(Schema):
    caption: Words | None = None
    """Null leaves it as it is, and an empty one is drafted again."""
    alt_text: Words | None = None
    based_on: UUID


class CaptionUpdate(Schema):
    based_on: UUID
    add_missing: bool = False
    """Also add the sentences whose lack `caption_complete` warns of."""


class CaptionToPolish(Schema):
    caption: Words | None = None
    """The current version's when absent."""


class CaptionPolish(Schema):
    id: UUID
    url: str
    status: WorkStatus
    error: Error | None
    original: str
    caption: str | None
    """The proposal, once it is complete. It is the original if no revision was better."""
    reflection: str
    """Where to find every candidate and critique, and to cancel."""


class Caption(FigureView):
    @extend_schema(
        parameters=[WAIT],
        request=CaptionEdit,
        responses={201: shapes.FigureVersion, 202: shapes.FigureVersion},
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Add a version that differs only in its caption and alt text."""
        figure = live_figures().find(self.actor, id)
        return self.version_started(
            reword_figure(self.actor, figure, **dict(self.body(CaptionEdit)))
        )


class UpdateCaption(FigureView):
    @extend_schema(
        parameters=[WAIT],
        request=CaptionUpdate,
        responses={201: shapes.FigureVersion, 202: shapes.FigureVersion},
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Add a version whose own caption and alt text state the figure's numbers and letters."""
        figure = live_figures().find(self.actor, id)
        return self.version_started(
            update_caption(self.actor, figure, **dict(self.body(CaptionUpdate)))
        )


class PolishView(ApiView):
    def described(self, run: ReflectionRun) -> CaptionPolish:
        return CaptionPolish(
            id=run.pk,
            url=self.url("api:caption-polish", run.pk),
            status=run.status,
            error=run.error,
            original=run.request.draft or "",
            caption=polished_caption(run),
            reflection=self.url("api:reflection", run.pk),
        )


class Polish(PolishView):
    @extend_schema(
        parameters=[WAIT],
        request=CaptionToPolish,
        responses={201: CaptionPolish, 202: CaptionPolish},
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Have the team's writer propose a better wording, with every number unchanged."""
        figure = live_figures().find(self.actor, id)
        run = start_polish(self.actor, figure, self.body(CaptionToPolish).caption)
        described = self.described(run)
        return self.started(described, run, described.url)


class OnePolish(PolishView):
    @extend_schema(parameters=[WAIT], responses=CaptionPolish)
    def get(self, request: Request, id: UUID) -> Response:
        """A proposal. To use it, send its `caption` to the figure's `caption/`."""
        run = polishes().find(self.actor, id)
        return self.progress(self.described(run), run)
