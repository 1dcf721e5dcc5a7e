"""The `diagram` part of a request."""

from proofplate.schema import Schema


class Diagram(Schema):
    source: str | None = None
    """A Mermaid flowchart, or DOT."""


class DiagramLook(Schema):
    """What a repair may change in a diagram."""
