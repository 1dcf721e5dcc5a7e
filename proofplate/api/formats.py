"""JSON in and out, and uploads."""

import json
from collections.abc import Iterable, Mapping
from typing import IO, Any

from pydantic import BaseModel
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser, MultiPartParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.utils.encoders import JSONEncoder

from proofplate.json_input import parse_json
from proofplate.web.forms import refuse_nul


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        return parse_json(stream.read(), "The request")


class UploadParser(MultiPartParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        parts = super().parse(*args, **kwargs)
        refuse_nul(parts.data)
        return parts


class _Encoder(JSONEncoder):
    def default(self, obj: Any) -> Any:
        return obj.model_dump(mode="json") if isinstance(obj, BaseModel) else super().default(obj)


def to_json(data: Any) -> str:
    return json.dumps(data, cls=_Encoder, ensure_ascii=False, allow_nan=False)


class JsonRenderer(BaseRenderer):
    """Takes plain JSON values and pydantic models alike."""

    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, *args: Any, **kwargs: Any) -> bytes:
        return b"" if data is None else to_json(data).encode(errors="replace")


class AlwaysJson(DefaultContentNegotiation):
    """A client that accepts only image/png must still get its file, or a readable error."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
