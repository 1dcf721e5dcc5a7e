"""What the OpenAPI schema says of every route, so that no view has to."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from proofplate.api.errors import ErrorResponse
from proofplate.api.waiting import LONGEST_WAIT_SECONDS
from proofplate.schema import Schema

WAIT = OpenApiParameter(
    "wait",
    {"type": "number", "minimum": 0, "maximum": LONGEST_WAIT_SECONDS},
    description="Seconds to wait for the work to end before answering.",
)
IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    {"type": "string", "minLength": 1, "maxLength": 255},
    OpenApiParameter.HEADER,
    description="For 24 hours, a repeat of this request gets the first answer and does nothing.",
)
# The responses of a route whose file may be JSON.
ANY_FILE = {(200, "application/json"): dict, (200, "*/*"): bytes}


def query_parameters(shape: type[Schema]) -> list[OpenApiParameter]:
    """The fields of a query, for `extend_schema(parameters=...)`."""
    whole = shape.model_json_schema()
    parameters = []
    for name, field in whole["properties"].items():
        # An optional filter is left out of the query; there is no way to send null.
        schema = field["anyOf"][0] if {"type": "null"} in field.get("anyOf", []) else field
        if "$ref" in schema:
            schema = whole["$defs"][schema["$ref"].rpartition("/")[2]]
        required = name in whole.get("required", [])
        about = field.get("description", "")
        parameters.append(OpenApiParameter(name, schema, required=required, description=about))
    return parameters


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "proofplate.api.authentication.BearerKey"
    name = "apiKey"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Operation(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        return [IDEMPOTENCY_KEY] if self.method == "POST" else []

    def get_operation_id(self) -> str:
        name = super().get_operation_id()
        is_list = self.method == "GET" and self.path.endswith("s/")
        return f"{name.removesuffix('_retrieve')}_list" if is_list else name

    def get_description(self) -> str:  # type: ignore[override]
        # Not the class's docstring, which may be the base class's and is written for us.
        return (getattr(self.view, self.method.lower()).__doc__ or "").strip()

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            error = OpenApiResponse(ErrorResponse, "The request was refused, or failed.")
            operation["responses"]["default"] = self._get_response_for_code(error, "default")  # type: ignore[no-untyped-call]
        return operation
