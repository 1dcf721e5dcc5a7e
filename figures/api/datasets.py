from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from figures.api import shapes
from figures.api.responses import DescribingView
from figures.core.spec.data import Reading
from figures.downloads import send_table
from figures.models import Dataset
from figures.services.datasets import (
    as_read_today,
    preview_dataset,
    remove_dataset,
    search_datasets,
    upload_dataset,
)
from figures.services.summaries import TableSummary
from figures.services.uses import unless_abandoned
from proofplate.api.formats import UploadParser
from proofplate.api.openapi import query_parameters
from proofplate.api.pagination import page_of
from proofplate.errors import Refusal


class Datasets(DescribingView):
    parser_classes = [UploadParser]

    @extend_schema(
        parameters=query_parameters(shapes.DatasetQuery), responses=page_of(shapes.Dataset)
    )
    def get(self, request: Request) -> Response:
        """The team's uploads, newest first."""
        query = self.query(shapes.DatasetQuery)
        return self.page(query, search_datasets(self.actor, self.team, query.q), self.dataset)

    @extend_schema(request=shapes.DatasetUpload, responses={201: shapes.Dataset})
    def post(self, request: Request) -> Response:
        """Upload a table, GeoJSON or picture, to give as a `dataset` in a figure request."""
        self.body(shapes.DatasetUpload)
        if len(uploads := request.FILES.getlist("file")) != 1:
            raise Refusal(
                "Send one file, with its file name.",
                field="file",
                suggestion="With curl: -F file=@table.csv",
            )
        dataset = upload_dataset(self.actor, self.team, uploads[0].name, uploads[0].read())
        described = self.dataset(dataset)
        return Response(described, status=201, headers={"Location": described.url})


class OneDataset(DescribingView):
    @extend_schema(responses=shapes.Dataset)
    def get(self, request: Request, id: UUID) -> Response:
        """A table, and how it reads with no options."""
        dataset = unless_abandoned(Dataset.objects.find(self.actor, id))
        return Response(self.dataset(as_read_today(self.actor, dataset)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Move an upload to the bin. It is still served while a figure is drawn from it."""
        remove_dataset(self.actor, Dataset.objects.find(self.actor, id))
        return Response(status=204)


class DatasetPreview(DescribingView):
    @extend_schema(request=Reading, responses=TableSummary)
    def post(self, request: Request, id: UUID) -> Response:
        """How a table reads with these options. Nothing is changed."""
        dataset = unless_abandoned(Dataset.objects.find(self.actor, id))
        return Response(preview_dataset(self.actor, dataset, self.body(Reading)).as_given())


class DatasetFile(DescribingView):
    @extend_schema(responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, id: UUID) -> HttpResponseBase:
        """The table as it was uploaded."""
        return send_table(request, unless_abandoned(Dataset.objects.find(self.actor, id)))
