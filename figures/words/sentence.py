"""Fills in what a request leaves open from its prompt."""

import json
from dataclasses import dataclass, field
from typing import Any

from figures.router import route
from figures.spec.request import FigureRequest
from figures.tables import Table
from figures.words import values
from figures.words.draft import Draft
from figures.words.filters import read_filters
from figures.words.flows import closing_clauses, introduction, read_flow, read_steps
from figures.words.relations import read_chart_columns, read_map_columns
from figures.words.switches import read_switches
from figures.words.unread import sorting_notes, unread_notes
from proofplate.errors import Refusal

# What every chart type takes, so that a word in passing cannot get a request refused.
_FOR_SERIES = {"title", "xLabel", "yLabel", "xScale", "yScale", "xRange", "yRange", "legend"}


@dataclass(frozen=True)
class Interpretation:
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


def read_sentence(request: FigureRequest, table: Table | None) -> Interpretation:
    kind = route(request).kind
    if kind == "diagrams" and request.prompt.strip() and not _has_diagram(request):
        return _read_diagram(request)
    if not (table and needs_table(request)):
        return _read_look(request) if kind == "charts" else Interpretation(request)
    draft = Draft(request, "map" if kind == "maps" else "chart", table, request.prompt)
    _read_options(draft)
    sorting = sorting_notes(draft)
    values.read_roles(draft)
    read_filters(draft)
    try:
        read_columns = read_map_columns if kind == "maps" else read_chart_columns
        is_understood = read_columns(draft)
        values.read_colors(draft)
        if kind == "charts":
            values.read_single_color(draft)
            values.read_horizontal(draft, is_feedback=False)
        unread = unread_notes(draft, is_understood=is_understood)
    except Refusal as problem:
        return Interpretation(request, is_understood=False, problem=problem)
    reading = _filled_in(draft)
    return Interpretation(reading.request, is_understood, [*reading.notes, *sorting, *unread])


def _read_options(draft: Draft) -> Draft:
    values.read_wording(draft)
    values.read_page(draft)
    if draft.block == "chart":
        values.read_axes(draft)
    read_switches(draft)
    return draft


def _read_look(request: FigureRequest) -> Interpretation:
    """Where the columns are given, the prompt may still name the type.

    It sets more only for series with no `chart`: otherwise an option could never be turned off.
    """
    draft = _read_options(Draft(request, "chart", None, request.prompt))
    _drop_outranked(draft)
    taken = {"type"}
    if request.data.series and "chart" not in request.model_fields_set:
        taken |= _FOR_SERIES | {"journal", "column", "heightMm"}
        taken |= {"stacked"} if draft.get("type") == "bar" else set()
        taken |= {"fit"} if draft.get("type") in {None, "scatter"} else set()
    left = {path: draft.changes.pop(path) for path in list(draft.changes) if path[-1] not in taken}
    reading = _filled_in(draft) if draft.changes else Interpretation(request)
    note = f"Not taken from the prompt; give it as a field if you want it: {_listed(left)}."
    return Interpretation(reading.request, notes=reading.notes + [note] * bool(left))


def _has_diagram(request: FigureRequest) -> bool:
    given = request.diagram.as_given() if request.diagram else {}
    return bool(given.keys() - {"title", "direction"})


def _read_diagram(request: FigureRequest) -> Interpretation:
    steps, closing = _closing_options(request)
    flow, source = read_flow(steps), "the prompt"
    if flow is None and (flow := read_steps(steps, request.data.labels)):
        source = "data.labels, as steps in their order"
    if flow is None:
        problem = Refusal(
            "The prompt does not spell out the diagram's steps, and Proofplate makes none up.",
            field="diagram",
            suggestion='Write them as "A -> B -> C", give diagram.source in Mermaid or DOT, '
            "or give diagram.template with its counts.",
        )
        return Interpretation(request, is_understood=False, problem=problem)
    draft = _read_options(Draft(request, "diagram", None, f"{introduction(steps)}; {closing}"))
    notes = _filled_in(draft).notes
    for key, value in flow.items():
        draft.set(key, value)
    return Interpretation(draft.result(), notes=[f"The diagram was read from {source}.", *notes])


def _closing_options(request: FigureRequest) -> tuple[str, str]:
    """Parts "A -> B" from ", left to right", which is no part of B's name."""
    prompt = request.prompt
    for cut in closing_clauses(prompt):
        draft = _read_options(Draft(request, "diagram", None, prompt[cut:]))
        if draft.changes and not draft.unread_clauses():
            return prompt[:cut], prompt[cut:]
    return prompt, ""


def _filled_in(draft: Draft) -> Interpretation:
    _drop_outranked(draft)
    notes = [f"Read from the prompt: {_listed(draft.changes)}."] if draft.changes else []
    return Interpretation(draft.result(), notes=notes)


def _drop_outranked(draft: Draft) -> None:
    """A field of the request outranks its prompt."""
    given = draft.request.as_given()
    for path, value in list(draft.changes.items()):
        holder = given
        for key in path[:-1]:
            holder = holder.get(key) or {}
        if value is None or path[-1] in holder:
            del draft.changes[path]


def _listed(changes: dict[tuple[str, ...], Any]) -> str:
    return "; ".join(
        f"{'.'.join(path)} = {json.dumps(value, ensure_ascii=False)}"
        for path, value in changes.items()
    )
