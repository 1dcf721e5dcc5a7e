"""How far an export has come."""

from dataclasses import dataclass
from typing import Literal

from django.db.models import Count

from figures.models.manuscripts import ManuscriptExport

Stage = Literal["waiting", "figures", "pdf", "zip"]


@dataclass(frozen=True)
class Progress:
    stage: Stage | None
    done: int
    total: int
    """A step for each figure, one for the PDF and one for the ZIP."""

    @property
    def figure_count(self) -> int:
        return self.total - 2


def progress_of(export: ManuscriptExport) -> Progress:
    counts = export.figures.aggregate(all=Count("pk"), made=Count("artwork"))
    figures = counts["all"] or export.manuscript.entries.filter(removed_at=None).count()
    done = counts["made"] + bool(export.pdf_id) + bool(export.archive_id)
    stage: Stage = "zip" if export.pdf_id else "pdf" if done == figures else "figures"
    if not counts["all"]:
        stage = "waiting"
    return Progress(None if export.is_finished else stage, done, figures + 2)
