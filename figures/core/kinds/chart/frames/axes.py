"""Gives the frames that share an axis one title and one baseline, or says why they cannot share."""

from dataclasses import replace

from figures.core.graphics.axes.title import AxisKey, Title
from figures.core.graphics.text import markup
from figures.core.kinds.chart.frames.drafts import Draft
from figures.core.kinds.chart.plot import Axis, Frame
from figures.core.tables import Column
from proofplate.errors import Refusal

_HOLDS = {"category": "categories", "date": "dates", "linear": "numbers", "log": "numbers"}
_TO_THE_RIGHT = 'Give the layer a y axis of its own, with "axis": "right".'

Shown = list[tuple[Draft, Axis]]


def with_shared_axes(drafts: list[Draft]) -> list[Frame]:
    if len(drafts) == 1 and not drafts[0].frame.y.is_right:
        return [drafts[0].frame]
    for draft in drafts:
        _refuse_other_direction(draft, drafts[0])
    frames = [draft.frame for draft in drafts]
    barred = {x.overlay: None for x in frames if any(layer.role == "bar" for layer in x.layers)}
    if len(barred) > 1:
        raise Refusal(
            "The bars of one layer would hide those of another.",
            field=f"chart.layers.{max(x or 0 for x in barred)}.type",
            suggestion="List both columns in chart.y, or draw the layer as a line or as points.",
        )
    for name, is_right in (("x", False), ("y", False), ("y", True)):
        axes = {index: getattr(frame, name) for index, frame in enumerate(frames)}
        axes = {index: axis for index, axis in axes.items() if axis.is_right == is_right}
        if axes:
            common = _common([(drafts[index], axis) for index, axis in axes.items()], name)
            for index, axis in axes.items():
                frames[index] = replace(frames[index], **{name: replace(axis, **common)})
    return frames


def unshared_axes(frames: list[Frame]) -> frozenset[AxisKey]:
    """Those whose categories are not the same in every facet, so that each must name its own."""
    names: dict[AxisKey, set[tuple[str, ...]]] = {}
    for axis in (axis for frame in frames for axis in (frame.x, frame.y)):
        names.setdefault(axis.key, set()).add(tuple(axis.categories))
    return frozenset(key for key, lists in names.items() if len(lists) > 1)


def _refuse_other_direction(draft: Draft, first: Draft) -> None:
    frame = draft.frame
    if frame.y.is_right and (frame.y.kind == "category" or first.frame.y.kind == "category"):
        raise _refusal(draft, "axis", "A chart that lies on its side has no right axis.", None)
    if frame.x.key != first.frame.x.key:
        message = "One layer lies on its side and the other does not."
        raise _refusal(draft, "type", message, "Put the categories in x, and the numbers in y.")


def _common(shown: Shown, name: str) -> dict[str, object]:
    """The fields that all of these axes must have alike."""
    first = shown[0][1]
    advice = _TO_THE_RIGHT if name == "y" and not first.is_right else None
    in_facet: dict[object, Axis] = {}
    for draft, axis in shown:
        if _HOLDS[axis.kind] != _HOLDS[first.kind]:
            message = (
                f"One {name} axis cannot show both {_HOLDS[first.kind]} and {_HOLDS[axis.kind]}."
            )
            raise _refusal(draft, axis.key, message, advice)
        if axis.categories != in_facet.setdefault(draft.frame.facet, axis).categories:
            message = f"The layers have different categories on {name}."
            raise _refusal(draft, axis.key, message, "Give them the same column.")
    axes = [axis for _, axis in shown]
    return {
        "title": _title(shown, name, advice),
        "owner": first.owner,
        "from_zero": any(axis.from_zero for axis in axes),
        "origin": max(axis.origin for axis in axes),
        "whole_numbers": all(axis.whole_numbers for axis in axes),
    }


def _title(shown: Shown, name: str, advice: str | None) -> Title:
    first_draft, first = shown[0]
    titles = [axis.title for _, axis in shown]
    if len({draft.frame.overlay for draft, _ in shown}) == 1:
        return first.title
    for draft, axis in shown:
        if (theirs := _unit(axis.title)) != (ours := _unit(first.title)):
            message = f"One {name} axis cannot show different units ({ours} and {theirs})."
            also = " If the unit is the same, state it for each column in data.units."
            raise _refusal(draft, axis.key, message, ((advice or "") + also).strip())
    if len({title.text for title in titles}) == 1:
        # The gate must hear of any layer whose unit is missing.
        return min(titles, key=lambda title: bool(title.unit or title.exemption))
    columns: dict[str, Column] = {}
    for draft, axis in shown:
        if not (own := _columns(draft, axis)):
            message = (
                f"One {name} axis cannot show both “{markup.plain(first.title.text)}” and "
                f"“{markup.plain(next(x.text for x in titles if x.text != first.title.text))}”."
            )
            raise _refusal(shown[-1][0], axis.key, message, advice)
        columns |= {column.name: column for column in own}
    return first_draft.source.titles.of(first.key, list(columns.values()))


def _unit(title: Title) -> str:
    return markup.plain(title.other_unit or title.unit or "no unit")


def _columns(draft: Draft, axis: Axis) -> list[Column]:
    """Those whose values the axis shows; none if it shows what was counted or worked out."""
    source = draft.source
    if axis.key == source.x_key:
        return [source.x] if source.x else []
    is_its_own = axis.title.subject in {axis.key, *(column.name for column in source.ys)}
    return source.ys if is_its_own and axis.title.exemption != "a count" else []


def _refusal(draft: Draft, key: str, message: str, advice: str | None) -> Refusal:
    overlay = draft.frame.overlay
    field = "chart.layers" if overlay is None else f"chart.layers.{overlay}.{key}"
    return Refusal(message, field=field, suggestion=advice)
