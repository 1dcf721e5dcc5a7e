"""Panels whose own figure has been changed since they were placed."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from figures.core.kinds.panels.letters import lettering_of
from figures.models import FigureSpec
from figures.models.manuscripts import ManuscriptExport

_SET_BY_THE_FIGURE = {"journal", "column", "heightMm", "dimensions", "outputFormat"}


@dataclass(frozen=True)
class CorrectedPanel:
    letter: str
    shown: FigureSpec
    newer: FigureSpec


def corrected_panels(version: FigureSpec, at: datetime | None = None) -> list[CorrectedPanel]:
    """As things stand now, or stood `at` an earlier time."""
    return list(_corrected(version, at)) if version.chart_type == "panels" else []


def corrected_in(export: ManuscriptExport) -> list[tuple[int, CorrectedPanel]]:
    """Each with the number of its figure."""
    figures = export.figures.filter(version__chart_type="panels").order_by("number")
    return [
        (figure.number, panel)
        for figure in figures.select_related("version__figure__team")
        for panel in corrected_panels(figure.version, export.created_at)
    ]


def _corrected(version: FigureSpec, at: datetime | None) -> Iterator[CorrectedPanel]:
    drawn = FigureSpec.objects.of_team(version.figure.team).exclude(verdict="").order_by("number")
    for index, panel in enumerate(version.request.panels):
        if panel.version and (shown := drawn.filter(pk=panel.version).first()):
            later = drawn.filter(figure=shown.figure_id, number__gt=shown.number)
            newer = (later.filter(created_at__lte=at) if at else later).last()
            if newer and _as_panel(newer) != _as_panel(shown):
                yield CorrectedPanel(
                    lettering_of(version.request.journal).letter(index), shown, newer
                )


def _as_panel(version: FigureSpec) -> tuple[dict[str, Any], object]:
    """A refit to another journal or size changes nothing in a panel."""
    given = version.request.as_given()
    return {key: given[key] for key in given.keys() - _SET_BY_THE_FIGURE}, version.picture_id
