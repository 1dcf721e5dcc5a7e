from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from prompthistory import queries
from prompthistory.api import prompt_shapes as shapes
from prompthistory.models import ImageMode, PromptJob
from prompthistory.services import jobs
from proofplate.api.base import ApiView
from proofplate.api.openapi import WAIT


class JobView(ApiView):
    ANSWERS = {201: shapes.PromptJob, 202: shapes.PromptJob}

    def describe(self, job: PromptJob) -> shapes.PromptJob:
        return shapes.PromptJob.of(job, queries.items_of(job), self.url)

    def job_started(self, job: PromptJob) -> Response:
        described = self.describe(job)
        return self.started(described, job, described.url)


class Feedback(JobView):
    @extend_schema(parameters=[WAIT], request=shapes.PromptFeedback, responses=JobView.ANSWERS)
    def post(self, request: Request, id: UUID) -> Response:
        """Have the prompt rewritten as the feedback says, and drawn again."""
        position, asked = queries.positions().find(self.actor, id), self.body(shapes.PromptFeedback)
        job = jobs.give_feedback(
            self.actor,
            position,
            asked.feedback,
            based_on=asked.based_on,
            mode=ImageMode(asked.mode),
        )
        return self.job_started(job)


class BatchFeedback(JobView):
    @extend_schema(parameters=[WAIT], request=shapes.BatchFeedback, responses=JobView.ANSWERS)
    def post(self, request: Request, id: UUID) -> Response:
        """Apply one feedback to many positions. One that is busy or stale fails alone."""
        document, asked = queries.documents().find(self.actor, id), self.body(shapes.BatchFeedback)
        job = jobs.give_batch_feedback(
            self.actor,
            document,
            asked.feedback,
            position_ids=asked.positions,
            based_on=asked.based_on,
            mode=ImageMode(asked.mode),
        )
        return self.job_started(job)


class DrawMissing(JobView):
    @extend_schema(parameters=[WAIT], request=None, responses=JobView.ANSWERS)
    def post(self, request: Request, id: UUID) -> Response:
        """Draw the positions that have no picture in the story."""
        document = queries.documents().find(self.actor, id)
        return self.job_started(jobs.draw_missing(self.actor, document))


class Job(JobView):
    @extend_schema(parameters=[WAIT], responses=shapes.PromptJob)
    def get(self, request: Request, id: UUID) -> Response:
        """How an update or a drawing is going, for each of its positions."""
        job = queries.jobs().find(self.actor, id)
        return self.progress(self.describe(job), job)


class Cancel(JobView):
    @extend_schema(request=None, responses=shapes.PromptJob)
    def post(self, request: Request, id: UUID) -> Response:
        """Stop what is not done yet."""
        job = queries.jobs().find(self.actor, id)
        jobs.cancel_job(self.actor, job)
        return Response(self.describe(job))
