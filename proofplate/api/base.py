"""The view that every API route extends."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urlsplit
from uuid import UUID

from django.db import IntegrityError
from django.db.models import QuerySet
from django.http import HttpResponseBase, QueryDict
from django.urls import reverse
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from proofplate.api import idempotency
from proofplate.api.committing import committing_at_the_end
from proofplate.api.formats import to_json
from proofplate.api.models import RememberedRequest
from proofplate.api.pagination import ListQuery, Row, paginate
from proofplate.api.waiting import Hold, parse_wait, still_working
from proofplate.errors import Refusal
from proofplate.schema import Schema
from proofplate.teams.models import ApiKey, Team, TeamScoped, User
from proofplate.web.links import absolute_url
from proofplate.web.middleware import hand_over_large_body

Shape = TypeVar("Shape", bound=Schema)


class WorkResponse(Response):
    """An answer about background work, which the gateway may hold back."""

    subject_id: UUID
    hold: Hold | None = None


class ApiView(APIView):
    """Knows who is asking, reads bodies and queries, and honours Idempotency-Key and `wait`."""

    actor: User
    team: Team
    # Keys of a POST's answer that are shown once. A repeat of the POST gets null for them.
    secret_keys: tuple[str, ...] = ()

    _wait: float = 0

    def body(self, shape: type[Shape]) -> Shape:
        data = self.request.data
        return shape.parse(data.dict() if isinstance(data, QueryDict) else data)

    def query(self, shape: type[Shape]) -> Shape:
        given = self.request.query_params.dict()
        given.pop("wait", None)
        return shape.parse(given)

    def url(self, name: str, *args: Any) -> str:
        return absolute_url(self.request, reverse(name, args=args))

    def page(
        self,
        query: ListQuery,
        rows: QuerySet[Row],
        describe: Callable[[Row], Any],
        order: str = "-created_at",
    ) -> Response:
        return Response(paginate(self.request, query, rows, describe, order))

    def started(self, data: Any, subject: TeamScoped, url: str) -> Response:
        """Answer a POST that enqueued steps for `subject`: 202, or after `wait`, a GET of `url`."""
        return self._started(data, subject.pk, url)

    def progress(self, data: Any, subject: TeamScoped) -> Response:
        """Answer a GET about `subject`, after `wait` if its steps have not ended."""
        response = WorkResponse(data)
        if self._wait and not self._resumed:
            response.hold = Hold(subject.pk, self._wait, self.request.path, False)
        return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        assert isinstance(request.auth, ApiKey)
        self.actor, self.team = request.auth.user, request.auth.team
        hand_over_large_body(request)
        self._wait = parse_wait(request.query_params.get("wait"))
        # Asked before the view reads anything, so that a 201 never carries an unfinished state.
        hold = self._resumed
        self._work_has_ended = bool(hold and not still_working({hold.subject_id}))
        post = getattr(self, "post", None)
        if post and request.method == "POST" and idempotency.HEADER in request.headers:
            keyed = idempotency.KeyedRequest(request, request.auth)
            vars(self)["post"] = partial(self._post_once, keyed, post)

    def finalize_response(
        self, request: Request, response: HttpResponseBase, *args: Any, **kwargs: Any
    ) -> Any:
        hold = self._resumed
        if hold and hold.started_by_request and response.status_code == 200:
            response.status_code = 201 if self._work_has_ended else 202
            response["Location"] = absolute_url(request, hold.path)
        response.setdefault("Cache-Control", "no-store")
        return super().finalize_response(request, response, *args, **kwargs)  # type: ignore[arg-type]

    @property
    def _resumed(self) -> Hold | None:
        return self.request.META.get(Hold.RESUMED)

    def _started(self, data: Any, subject_id: UUID, url: str) -> Response:
        response = WorkResponse(data, status=202, headers={"Location": url})
        response.subject_id = subject_id
        if self._wait:
            response.hold = Hold(subject_id, self._wait, urlsplit(url).path, True)
        return response

    def _post_once(
        self, keyed: idempotency.KeyedRequest, post: Callable[..., Any], *args: Any, **kwargs: Any
    ) -> Any:
        """The change and its answer are kept together or not at all, even if the server dies."""
        if first := keyed.first_answer():
            return self._repeat(first)
        try:
            with committing_at_the_end():
                response = post(*args, **kwargs)
                if isinstance(response, Response):  # A file is made again.
                    self._remember(keyed, response)
        except (Refusal, IntegrityError):
            # A repeat may have overtaken this request, and be the reason that it failed.
            if first := keyed.first_answer():
                return self._repeat(first)
            raise
        return response

    def _remember(self, keyed: idempotency.KeyedRequest, response: Response) -> None:
        data = json.loads(to_json(response.data))
        keyed.remember(
            status=response.status_code,
            body=to_json(data | dict.fromkeys(self.secret_keys) if self.secret_keys else data),
            location=response.headers.get("Location", ""),
            subject_id=getattr(response, "subject_id", None),
        )

    def _repeat(self, first: RememberedRequest) -> Response:
        data = json.loads(first.body)
        if first.subject_id:
            response = self._started(data, first.subject_id, first.location)
        else:
            headers = {"Location": first.location} if first.location else None
            response = Response(data, status=first.status, headers=headers)
        response["Idempotent-Replayed"] = "true"
        return response
