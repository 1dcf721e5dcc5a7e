"""The `illustration` part of a request."""

from proofplate.schema import Schema


class Illustration(Schema):
    """How the image loop is run."""
