from typing import Any
from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from proofplate.api.base import ApiView
from proofplate.api.openapi import WAIT, query_parameters
from proofplate.api.pagination import page_of
from proofplate.api.waiting import LONGEST_WAIT_SECONDS
from proofplate.bin import contents, erasing
from proofplate.bin.api import shapes
from proofplate.bin.dependents import Reach, seeds_of
from proofplate.bin.groups import dependents, grouped
from proofplate.bin.kinds import kind_named, kinds, title_of
from proofplate.bin.models import Erasure
from proofplate.errors import Refusal
from proofplate.jobs.models import Status
from proofplate.jobs.steps import latest_step
from proofplate.teams.access import require_role
from proofplate.teams.models import Role
from proofplate.web.links import absolute_url

_NAMES = [kind.name for kind in kinds().values()]
_ANY_KIND = OpenApiParameter("kind", str, OpenApiParameter.PATH, enum=_NAMES)
_ERASABLE = OpenApiParameter(
    "kind", str, OpenApiParameter.PATH, enum=[x for x in _NAMES if kind_named(x).is_erasable]
)


class Bin(ApiView):
    @extend_schema(
        operation_id="bin_list",
        parameters=query_parameters(shapes.BinQuery),
        responses=page_of(shapes.BinItem),
    )
    def get(self, request: Request) -> Response:
        """What the team has deleted, the latest first."""
        query = self.query(shapes.BinQuery)
        if query.kind and query.kind not in _NAMES:
            raise Refusal(f"kind must be one of {', '.join(_NAMES)}.", field="kind")
        only = kind_named(query.kind) if query.kind else None
        items, cursor = contents.list_bin(self.actor, self.team, query.limit, query.cursor, only)
        following = request.query_params.copy()
        following["cursor"] = cursor or ""
        results = [
            shapes.BinItem(
                kind=item.kind.name, id=item.id, name=item.name, deleted_at=item.deleted_at
            )
            for item in items
        ]
        url = absolute_url(request, f"{request.path}?{following.urlencode()}")
        return Response({"results": results, "next": url if cursor else None})


class Dependents(ApiView):
    @extend_schema(parameters=[_ANY_KIND], responses=shapes.Dependents)
    def get(self, request: Request, kind: str, id: UUID) -> Response:
        """What would miss it, if it were deleted."""
        row = kind_named(kind).live().find(self.actor, id)
        return Response(shapes.Dependents(dependents=shapes.Things.of(dependents(row))))


class Restore(ApiView):
    @extend_schema(parameters=[_ANY_KIND], request=None, responses=shapes.NamedThing)
    def post(self, request: Request, kind: str, id: UUID) -> Response:
        """Take it out of the bin."""
        contents.restore(self.actor, row := kind_named(kind).rows().find(self.actor, id))
        return Response(shapes.NamedThing(id=row.pk, name=title_of(row)))


class ErasureView(ApiView):
    def describe(self, row: Erasure) -> shapes.Erasure:
        step = latest_step(row)
        assert step
        return shapes.Erasure(
            id=row.pk,
            url=self.url("api:erasure", row.pk),
            kind=row.kind,
            subject=row.subject_id,
            status=Status(step.status),
            error=step.error,
            copies=row.copies,
        )


class Erase(ErasureView):
    @extend_schema(
        parameters=[_ERASABLE, *query_parameters(shapes.EraseOptions)],
        responses=shapes.ErasePreview,
    )
    def get(self, request: Request, kind: str, id: UUID) -> Response:
        """What erasing it would take. Nothing is changed."""
        row = kind_named(kind, to_erase=True).rows().find(self.actor, id)
        require_role(self.actor, self.team, Role.ADMIN)
        copies = self.query(shapes.EraseOptions).copies
        reach = Reach(seeds_of(erasing.with_copies(row) if copies else [row]))
        return Response(
            shapes.ErasePreview(
                erases=shapes.Things.of(grouped(reach.named())),
                copies=shapes.Things.of(grouped(reach.copies(self.team))),
            )
        )

    @extend_schema(
        parameters=[_ERASABLE, WAIT],
        request=shapes.EraseOptions,
        responses={200: shapes.Erasure, 202: shapes.Erasure},
    )
    def post(self, request: Request, kind: str, id: UUID) -> Response:
        """Erase it for good, with all that was made from it. `wait` is 30 unless it is given."""
        row = kind_named(kind, to_erase=True).rows().find(self.actor, id)
        erasure = erasing.erase(self.actor, row, copies=self.body(shapes.EraseOptions).copies)
        if "wait" not in request.query_params:
            self._wait = LONGEST_WAIT_SECONDS
        described = self.describe(erasure)
        return self.started(described, erasure, described.url)


class OneErasure(ErasureView):
    @extend_schema(parameters=[WAIT], responses=shapes.Erasure)
    def get(self, request: Request, id: UUID) -> Response:
        """An erasure. Once it is complete, no copy is left."""
        row = Erasure.objects.find(self.actor, id)
        require_role(self.actor, self.team, Role.ADMIN)
        return self.progress(self.describe(row), row)

    def finalize_response(self, *args: Any, **kwargs: Any) -> Any:
        """Nothing was created, so an erasure that was waited for ends in 200."""
        response = super().finalize_response(*args, **kwargs)
        if response.status_code == 201:
            response.status_code = 200
        return response
