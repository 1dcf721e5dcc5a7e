from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from prompthistory import queries
from prompthistory.api import prompt_shapes as shapes
from prompthistory.models import ImageMode, PromptJob
from prompthistory.models.jobs import Progress
from prompthistory.services import jobs
from proofplate.api.base import ApiView
from proofplate.api.openapi import WAIT, query_parameters
from proofplate.api.pagination import page_of


class JobView(ApiView):
    ANSWERS = {201: shapes.PromptJob, 202: shapes.PromptJob}

    def describe(self, job: PromptJob) -> shapes.PromptJob:
        rows = queries.items_of(job)
        items = [shapes.PromptJobItem.of(row, self.url) for row in rows]
        return shapes.PromptJob.of(job, Progress.of(rows), self.url, items=items)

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


class Jobs(ApiView):
    @extend_schema(
        parameters=query_parameters(shapes.JobQuery), responses=page_of(shapes.ListedPromptJob)
    )
    def get(self, request: Request) -> Response:
        """The team's updates and drawings, newest first."""
        query, rows = self.query(shapes.JobQuery), queries.listed_jobs().of_team(self.team)
        if query.document:
            rows = rows.filter(document=queries.documents().find(self.actor, query.document))
        return self.page(
            query, rows, lambda row: shapes.ListedPromptJob.of(row, row.progress, self.url)
        )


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


class Continue(JobView):
    @extend_schema(parameters=[WAIT], request=None, responses=JobView.ANSWERS)
    def post(self, request: Request, id: UUID) -> Response:
        """Do only what failed or was cancelled. No prompt is rewritten or drawn twice."""
        job = queries.jobs().find(self.actor, id)
        jobs.continue_job(self.actor, job)
        return self.job_started(job)
