"""The JSON of the routes for manuscripts."""

from datetime import datetime
from typing import Literal, Self
from uuid import UUID

from pydantic import model_validator

from figures.core.spec.request import ColumnWidth, JournalName
from figures.core.spec.response import Size, Verdict
from figures.services.manuscripts.entries import Addition
from figures.services.manuscripts.progress import Stage
from proofplate.api.errors import Error
from proofplate.api.pagination import ListQuery
from proofplate.api.shapes import Named, WorkStatus
from proofplate.schema import Schema

FileFormat = Literal["pdf", "tiff", "png"]


class ManuscriptAddition(Schema):
    """A figure to add. In a list, an id alone will do."""

    figure: UUID | None = None
    """A figure's id, for its current version."""
    version: UUID | None = None
    id: UUID | None = None
    """Either kind of id."""
    caption: str = ""
    """By default, the version's."""
    alt_text: str = ""

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if not (self.version or self.figure or self.id):
            raise ValueError("Give `figure` or `version`")
        return self

    def addition(self, field: str) -> Addition:
        named = self.version or self.figure or self.id
        assert named
        return Addition(named, self.caption, self.alt_text, field)


class ManuscriptRequest(Schema):
    title: str
    journal: JournalName
    figures: list[ManuscriptAddition | UUID] = []
    """In order. One that was made for another journal is refitted, as a new version."""

    def additions(self) -> list[Addition]:
        named = (ManuscriptAddition(id=e) if isinstance(e, UUID) else e for e in self.figures)
        return [each.addition(f"figures.{index}") for index, each in enumerate(named)]


class _Write(Schema):
    based_on: UUID | None = None
    """The `revision` that you saw. The answer is 409 if it is no longer current."""


class ManuscriptChange(_Write):
    title: str | None = None
    journal: JournalName | None = None
    """Another journal refits and rechecks every figure, as a new version."""
    order: list[UUID] | None = None
    """Each figure once, by its `id`, `figure` or `version`."""


class ManuscriptFigureChange(_Write):
    version: UUID | None = None
    """A version's id, or a figure's for its current version."""
    caption: str | None = None
    """Blank follows the version's."""
    alt_text: str | None = None


class RefitRequest(_Write):
    column: ColumnWidth | None = None
    """By default, the one that it has."""


class ApprovalRequest(Schema):
    based_on: UUID
    """The figure's `revision`, which stands for the version and the words that you saw."""


class CommentRequest(Schema):
    text: str
    figure: UUID | None = None
    """The `id`, `figure` or `version` of one of the manuscript's figures."""


class ExportRequest(_Write):
    format: FileFormat | None = None
    """Of the figures' files. By default, the one that the journal prefers."""
    override_reason: str = ""
    """Lets every figure through that failed, was not fully checked or is for another journal."""
    overrides: dict[UUID, str] = {}
    """A reason for each such figure, by its `id`, `figure` or `version`."""


class ManuscriptQuery(ListQuery):
    q: str | None = None
    """Text to find in the title."""
    journal: JournalName | None = None


class Approval(Schema):
    author: Named
    version: UUID
    created_at: datetime


class ExportObstacle(Schema):
    message: str
    can_override: bool


class CorrectedPanel(Schema):
    """A panel whose own figure has been changed since it was placed."""

    number: int
    """Of the manuscript's figure."""
    letter: str
    version: UUID
    newer_version: UUID


class ManuscriptFigure(Schema):
    id: UUID
    url: str
    number: int
    revision: UUID
    """Changes with the version, the caption and the alt text."""
    figure: UUID
    version: UUID
    version_number: int
    version_url: str
    title: str
    caption: str
    alt_text: str
    status: WorkStatus
    """`running` while it is drawn or refitted."""
    verdict: Verdict | None
    journal: JournalName | None
    """The one that this version was made for."""
    size: Size | None
    fits_journal: bool
    """Whether it was made for the manuscript's journal and passed `journal_rules`."""
    refit_error: Error | None
    """Why it is still the version from before the last refit."""
    newer_version: UUID | None
    corrected_panels: list[CorrectedPanel]
    approval_state: Literal["approved", "lapsed", "none"]
    approval: Approval | None
    obstacle: ExportObstacle | None
    """What stops an export."""


class ListedManuscript(Schema):
    id: UUID
    url: str
    page: str
    title: str
    journal: JournalName
    revision: UUID
    """Changes with the title, the journal and the list of figures."""
    author: Named
    created_at: datetime
    updated_at: datetime


class Manuscript(ListedManuscript):
    status: Literal["running", "complete"]
    """`running` while any figure is drawn or refitted."""
    ready: bool
    """Whether it can be exported now with no override."""
    figures: list[ManuscriptFigure]


class ManuscriptComment(Schema):
    id: UUID
    text: str
    figure: UUID | None
    """The `id` of the manuscript's figure that it is about."""
    version: UUID | None
    author: Named
    created_at: datetime


class ExportProgress(Schema):
    stage: Stage | None
    done: int
    total: int
    """A step for each figure, one for the PDF and one for the ZIP."""


class ExportOverride(Schema):
    number: int
    version: UUID
    problem: str
    reason: str


class ExportFiles(Schema):
    pdf: str
    zip: str


class ManuscriptExport(Schema):
    id: UUID
    url: str
    page: str
    manuscript: UUID
    number: int
    journal: JournalName
    format: FileFormat
    status: WorkStatus
    error: Error | None
    progress: ExportProgress
    overrides: list[ExportOverride]
    corrected_panels: list[CorrectedPanel]
    files: ExportFiles | None
    """Their URLs, once it is complete."""
    author: Named
    created_at: datetime
