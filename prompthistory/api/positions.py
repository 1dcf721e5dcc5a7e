from dataclasses import asdict
from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from prompthistory import models, queries
from prompthistory.api import prompt_shapes as shapes
from prompthistory.api.jobs import JobView
from prompthistory.api.transfer import FILE
from prompthistory.core.diff import word_diff
from prompthistory.downloads import serve_image
from prompthistory.models import ImageMode
from prompthistory.services import images, jobs, versions
from proofplate.api.base import ApiView
from proofplate.api.openapi import WAIT, query_parameters
from proofplate.api.pagination import ListQuery, page_of


class Positions(ApiView):
    @extend_schema(
        parameters=query_parameters(shapes.PositionQuery), responses=page_of(shapes.PromptPosition)
    )
    def get(self, request: Request) -> Response:
        """A document's positions in text order, or the whole team's, oldest first."""
        query = self.query(shapes.PositionQuery)
        rows = queries.positions().of_team(self.team).filter(removed_at__isnull=not query.removed)
        if query.q:
            rows = rows.filter(current_version__prompt__text__mentions=query.q)
        if query.document:
            rows = rows.filter(document=queries.documents().find(self.actor, query.document))
        else:
            held = models.Document.objects.of_team(self.team).filter(held_counts__isnull=False)
            for document in held.filter(is_arriving=False):
                document.require_available()
            rows = rows.exclude(document__is_arriving=True)
        order = "place" if query.document else "created_at"
        return self.page(query, rows, shapes.PromptPosition.of, order)


class Position(ApiView):
    @extend_schema(responses=shapes.PromptPosition)
    def get(self, request: Request, id: UUID) -> Response:
        """One position."""
        return Response(shapes.PromptPosition.of(queries.positions().find(self.actor, id)))


class Versions(ApiView):
    @extend_schema(parameters=query_parameters(ListQuery), responses=page_of(shapes.PromptVersion))
    def get(self, request: Request, id: UUID) -> Response:
        """A position's versions, oldest first."""
        rows = queries.versions_of(queries.positions().find(self.actor, id))
        query = self.query(ListQuery)
        return self.page(query, rows, lambda row: shapes.PromptVersion.of(row, self.url), "number")

    @extend_schema(request=shapes.PromptEdit, responses={201: shapes.PromptVersion})
    def post(self, request: Request, id: UUID) -> Response:
        """Edit the prompt by hand. Its tag changes, and nothing else in the story."""
        position, asked = queries.positions().find(self.actor, id), self.body(shapes.PromptEdit)
        version = versions.edit_prompt(self.actor, position, asked.text, based_on=asked.based_on)
        return Response(shapes.PromptVersion.of(version, self.url), status=201)


class Revert(ApiView):
    @extend_schema(request=shapes.PromptRevert, responses={201: shapes.PromptVersion})
    def post(self, request: Request, id: UUID) -> Response:
        """Make an earlier version's text current, as a new version."""
        position, asked = queries.positions().find(self.actor, id), self.body(shapes.PromptRevert)
        target = queries.versions_of(position).find(self.actor, asked.version)
        version = versions.revert_prompt(self.actor, target, based_on=asked.based_on)
        return Response(shapes.PromptVersion.of(version, self.url), status=201)


class Compare(ApiView):
    @extend_schema(
        parameters=query_parameters(shapes.CompareQuery), responses=shapes.PromptComparison
    )
    def get(self, request: Request, id: UUID) -> Response:
        """Two versions, with the words that differ."""
        position, query = queries.positions().find(self.actor, id), self.query(shapes.CompareQuery)
        before, after = queries.two_versions(self.actor, position, query.before, query.after)
        comparison = {
            "from": shapes.PromptVersion.of(before, self.url),
            "to": shapes.PromptVersion.of(after, self.url),
            "diff": [asdict(piece) for piece in word_diff(before.text, after.text)],
        }
        return Response(shapes.PromptComparison.model_validate(comparison))


class Images(JobView):
    @extend_schema(parameters=query_parameters(ListQuery), responses=page_of(shapes.GeneratedImage))
    def get(self, request: Request, id: UUID) -> Response:
        """The images of all of a position's versions, oldest first."""
        rows = queries.images().filter(position=queries.positions().find(self.actor, id))
        query = self.query(ListQuery)
        return self.page(query, rows, lambda row: shapes.GeneratedImage.of(row, self.url), "number")

    @extend_schema(parameters=[WAIT], request=shapes.DrawRequest, responses=JobView.ANSWERS)
    def post(self, request: Request, id: UUID) -> Response:
        """Draw the current prompt."""
        position, asked = queries.positions().find(self.actor, id), self.body(shapes.DrawRequest)
        job = jobs.draw_position(
            self.actor,
            position,
            mode=ImageMode(asked.mode),
            seed=asked.seed,
            based_on=asked.based_on,
        )
        return self.job_started(job)


class Image(ApiView):
    @extend_schema(responses=shapes.GeneratedImage)
    def get(self, request: Request, id: UUID) -> Response:
        """An image, with the version, model, seed and settings that made it."""
        return Response(shapes.GeneratedImage.of(queries.images().find(self.actor, id), self.url))

    @extend_schema(request=shapes.ImageChange, responses=shapes.GeneratedImage)
    def patch(self, request: Request, id: UUID) -> Response:
        """Put an image in the story, or take it out."""
        image = queries.images().find(self.actor, id)
        image = images.set_image_shown(self.actor, image, self.body(shapes.ImageChange).shown)
        return Response(shapes.GeneratedImage.of(image, self.url))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Delete an image. Its version stays."""
        images.delete_image(self.actor, queries.images().find(self.actor, id))
        return Response(status=204)


class ImageFile(ApiView):
    @extend_schema(responses={(200, "image/*"): FILE})
    def get(self, request: Request, id: UUID) -> HttpResponseBase:
        """An image's bytes."""
        return serve_image(request, queries.images().find(self.actor, id))
