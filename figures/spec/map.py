"""The `map` part of a request."""

from figures.spec.attachment import Attachment
from proofplate.schema import Schema


class Map(Schema):
    geometry: Attachment | None = None


class MapLook(Schema):
    """What a repair may change in a map."""
