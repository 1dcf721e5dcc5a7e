"""A figure response: the file, and the evidence for it."""

from typing import Any, Literal

from figures.core.spec.request import FigureStyle
from proofplate.schema import Schema

Verdict = Literal["pass", "fail", "incomplete", "not_run"]
Severity = Literal["hard", "soft"]
Status = Literal["pass", "warn", "fail", "not_applicable", "unchecked"]


class BoxMm(Schema):
    """A place on the figure, in millimetres from its top left corner."""

    x: float
    y: float
    width: float
    height: float


class CheckResult(Schema):
    id: str
    severity: Severity
    status: Status
    message: str
    boxes: list[BoxMm] = []


class Repair(Schema):
    attempt: int
    """The attempt that first showed this change."""
    check: str
    before: dict[str, Any]
    after: dict[str, Any]


class Statistic(Schema):
    name: str
    group: str | None
    value: float
    method: str


class Size(Schema):
    width_mm: float
    height_mm: float
    dpi: int


class Resource(Schema):
    uri: str
    name: str
    mime_type: str


class Metadata(Schema):
    engine_used: Literal["vector", "image"]
    figure_style: FigureStyle | None
    """As given or inferred; null for panels."""
    route_reason: str
    """Why this engine drew it."""
    ai_generated: bool
    """Whether an image model made the picture, or a part of it."""
    attempts: int
    """Every drawing made, the first included."""
    delivered_attempt: int
    """The one that the files show: the first to pass, or else the best."""
    verdict: Verdict
    qa_passed: bool
    qa_score: float | None
    """The weighted share of applicable checks that pass (hard 3, soft 1); null with QA off."""
    checks: list[CheckResult]
    repairs: list[Repair]
    notes: list[str]
    files: dict[str, str]
    """A URI each for `svg`, `pdf`, `png`, `tiff` if made, `sidecar`, and `data` if any is drawn."""
    statistics: list[Statistic]
    size: Size
    caption: str = ""
    """The request's own, or else one drafted from the spec and the statistics."""
    alt_text: str = ""
    """Likewise."""


class FigureResponse(Schema):
    type: Literal["resource"] = "resource"
    resource: Resource
    metadata: Metadata
