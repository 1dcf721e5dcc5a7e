"""How a request names a file that is not its table."""

from typing import Self
from uuid import UUID

from pydantic import model_validator

from proofplate.schema import Schema


class Attachment(Schema):
    file: str | None = None
    """A path, relative to the request. Commands and local MCP only."""
    dataset: UUID | None = None
    """The id of an uploaded file."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.file is None) == (self.dataset is None):
            raise ValueError("Give either `file` or `dataset`")
        return self
