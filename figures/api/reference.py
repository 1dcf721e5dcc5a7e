"""What this instance knows of journals and checks. Each list is short, so it has one page."""

from typing import get_args

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from figures.api import shapes
from figures.core.spec.journals import JOURNALS
from figures.core.spec.request import ColumnWidth
from proofplate.api.base import ApiView
from proofplate.api.pagination import page_of


class Journals(ApiView):
    @extend_schema(responses=page_of(shapes.Journal))
    def get(self, request: Request) -> Response:
        """The values of `journal`, and the rules that each is checked against."""
        journals = [
            shapes.Journal(
                id=name,
                title=journal.title,
                source=journal.source,
                widths_mm={column: journal.width_mm(column) for column in get_args(ColumnWidth)},
                max_height_mm=journal.max_height_mm,
                min_text_pt=journal.text_pt[0],
                max_text_pt=journal.text_pt[1],
                min_line_pt=journal.line_pt[0],
                max_line_pt=journal.line_pt[1],
                formats=list(journal.formats),
                dpi=journal.dpi,
                max_file_mb=journal.max_file_mb,
                second_hand=journal.second_hand or None,
            )
            for name, journal in JOURNALS.items()
        ]
        return Response({"results": journals, "next": None})


class Checks(ApiView):
    @extend_schema(responses=page_of(shapes.Check))
    def get(self, request: Request) -> Response:
        """Every check: what it looks for, and how a failure is repaired."""
        from figures.core.qa.gate import all_checks

        checks = [shapes.Check.model_validate(one, from_attributes=True) for one in all_checks()]
        return Response({"results": checks, "next": None})
