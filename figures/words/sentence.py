"""Fills in what a request leaves open from its prompt."""

import json
from dataclasses import dataclass, field

from figures.router import route
from figures.spec.request import FigureRequest
from figures.tables import Table
from figures.words import settings
from figures.words.draft import Draft
from figures.words.filters import read_filters
from figures.words.flows import introduction, read_flow
from figures.words.relations import read_chart_columns, read_map_columns
from figures.words.switches import read_switches
from proofplate.errors import Refusal


@dataclass(frozen=True)
class Reading:
    request: FigureRequest
    is_understood: bool = True
    """False if the request rests on its prompt, and the rules could not tell what that asks."""
    notes: list[str] = field(default_factory=list)
    problem: Refusal | None = None
    """Why nothing should be drawn, unless a writer model makes more of the prompt."""


def needs_table(request: FigureRequest) -> bool:
    """Whether the prompt is to choose the columns, because nothing else does."""
    chart, kind = request.chart, route(request).kind
    if not request.prompt.strip() or request.data.series:
        return False
    if kind == "maps":
        return not (request.map and (request.map.value or request.map.color or request.map.lon))
    return kind == "charts" and not (chart.x or chart.y or chart.value)


def read_sentence(request: FigureRequest, table: Table | None) -> Reading:
    kind = route(request).kind
    if kind == "diagrams" and request.prompt.strip() and not _has_diagram(request):
        return _read_diagram(request)
    if not (table and needs_table(request)):
        return _read_type(request) if kind == "charts" else Reading(request)
    draft = Draft(request, "map" if kind == "maps" else "chart", table, request.prompt)
    settings.read_wording(draft)
    settings.read_sheet(draft)
    if draft.block == "chart":
        settings.read_axes(draft)
    read_switches(draft)
    settings.read_roles(draft)
    read_filters(draft)
    try:
        read_columns = read_map_columns if kind == "maps" else read_chart_columns
        is_understood = read_columns(draft)
    except Refusal as problem:
        return Reading(request, is_understood=False, problem=problem)
    settings.read_colors(draft)
    reading = _filled_in(draft)
    unread = [] if is_understood else ["The prompt does not say which columns to draw."]
    return Reading(reading.request, is_understood, [*reading.notes, *unread])


def _read_type(request: FigureRequest) -> Reading:
    """Where the columns are given, the prompt may still name the type."""
    draft = Draft(request, "chart", None, request.prompt)
    read_switches(draft)
    draft.changes = {path: value for path, value in draft.changes.items() if path[-1] == "type"}
    return _filled_in(draft) if draft.changes else Reading(request)


def _has_diagram(request: FigureRequest) -> bool:
    given = request.diagram.as_given() if request.diagram else {}
    return bool(given.keys() - {"title", "direction"})


def _read_diagram(request: FigureRequest) -> Reading:
    flow = read_flow(request.prompt)
    if flow is None:
        problem = Refusal(
            "The prompt does not spell out the diagram's steps, and Proofplate makes none up.",
            field="diagram",
            suggestion='Write them as "A -> B -> C", or give diagram.source in Mermaid or DOT.',
        )
        return Reading(request, is_understood=False, problem=problem)
    draft = Draft(request, "diagram", None, introduction(request.prompt))
    settings.read_wording(draft)
    settings.read_sheet(draft)
    read_switches(draft)
    notes = _filled_in(draft).notes
    for key, value in flow.items():
        draft.set(key, value)
    return Reading(draft.result(), notes=["The diagram was read from the prompt.", *notes])


def _filled_in(draft: Draft) -> Reading:
    """A field of the request outranks its prompt."""
    given = draft.request.as_given()
    for path, value in list(draft.changes.items()):
        holder = given
        for key in path[:-1]:
            holder = holder.get(key, {})
        if value is None or path[-1] in holder:
            del draft.changes[path]
    said = [
        f"{'.'.join(path)} = {json.dumps(value, ensure_ascii=False)}"
        for path, value in draft.changes.items()
    ]
    notes = [f"Read from the prompt: {'; '.join(said)}."] if said else []
    return Reading(draft.result(), notes=notes)
