"""Whatever goes wrong in an API view, the answer has one shape."""

from typing import Any

from django.core import exceptions as django_errors
from django.http import Http404
from pydantic import Field
from rest_framework import exceptions
from rest_framework.response import Response

from proofplate.errors import Refusal
from proofplate.schema import Schema
from proofplate.web.errors import not_found, status_of


class Answer(Schema):
    label: str
    change: dict[str, Any]
    """Merge this into the request, as a JSON merge patch, and send it again."""


class Error(Schema):
    code: str
    message: str
    field: str | None
    """The path of the key at fault, such as `chart.x`."""
    suggestion: str | None
    answers: list[Answer] = Field(default=[], exclude_if=lambda answers: not answers)
    """Only where the input has several readings: one for each."""


class ErrorResponse(Schema):
    error: Error


class TryAgain(Refusal):
    def __init__(self, message: str, *, code: str, seconds: int) -> None:
        super().__init__(message, code=code, suggestion=f"Try again in {seconds} s.")
        self.seconds = seconds


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Anything unexpected goes on to Django, which logs it and answers in the same shape."""
    if (refusal := _as_refusal(error, context["view"])) is None:
        return None
    response = Response({"error": refusal.as_json()}, status=status_of(refusal))
    if refusal.code == "unauthenticated":
        response["WWW-Authenticate"] = "Bearer"
    if isinstance(refusal, TryAgain):
        response["Retry-After"] = str(refusal.seconds)
    return response


def _as_refusal(error: Exception, view: Any) -> Refusal | None:
    match error:
        case Refusal():
            return error
        case Http404() | exceptions.NotFound():
            return not_found()
        case exceptions.NotAuthenticated():
            return Refusal(
                "This route needs an API key.",
                code="unauthenticated",
                suggestion="Send the header `Authorization: Bearer KEY`.",
            )
        case django_errors.PermissionDenied() | exceptions.PermissionDenied():
            return Refusal("Your role does not allow this.", code="forbidden")
        case exceptions.MethodNotAllowed():
            return Refusal(
                f"This route does not take {view.request.method}.",
                code="method_not_allowed",
                suggestion=f"It takes {', '.join(view.allowed_methods)}.",
            )
        case exceptions.UnsupportedMediaType():
            types = " or ".join(parser.media_type for parser in view.parser_classes)
            return Refusal(
                f"This route cannot read {view.request.content_type or 'a body with no type'}.",
                code="unsupported_media_type",
                suggestion=f"Send `Content-Type: {types}`.",
            )
        case exceptions.APIException():
            return Refusal(str(error.detail))
        case django_errors.TooManyFieldsSent() | django_errors.TooManyFilesSent():
            return Refusal("The request has too many parts.", code="limit_exceeded")
    return None
