"""A stored figure as an input of one that has it as a panel, so that a replay needs no server."""

from typing import Any, Literal

from proofplate.schema import Schema


class StoredFigure(Schema):
    format_version: Literal[1] = 1
    request: dict[str, Any]
    """Its files, and the picture of an illustration, are inputs at the panel's own paths."""
