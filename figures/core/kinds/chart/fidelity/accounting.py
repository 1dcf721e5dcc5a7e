"""Every row is drawn or left out for a stated cause, and all that is asked for is there."""

from dataclasses import replace

import numpy as np

from figures.core.arrays import Mask, Rows
from figures.core.graphics.text import markup
from figures.core.kinds.chart.claims import Summary, Values
from figures.core.kinds.chart.fidelity.comparisons import drop_incomplete_pairs
from figures.core.kinds.chart.fidelity.fits import with_slopes
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.tracing import Untrue
from figures.core.kinds.chart.overlays import charts_of

_MAIN_ROLES = {"bar": "bar", "box": "box", "paired": "pair", "raincloud": "box", "area": "area"}
"""Of the types whose points could pass for the whole chart."""


def leave_out_as_asked(frame: ReadFrame) -> None:
    """Drop the values that the test or the fit cannot use. The claims must have all the others."""
    before = sum(len(sample.rows) for sample in frame.values.values())
    drop_incomplete_pairs(frame)
    frame.values.update({key: with_slopes(frame, each) for key, each in frame.values.items()})
    if sum(len(x.rows) for x in frame.values.values()) < before and not frame.is_told("left_out"):
        raise Untrue("Some subjects are left out, and the caption is given no cause.", [])
    for series, sample in frame.values.items():
        for claim in set(filter(None, series.claims.values())):
            _require_rows(frame, claim.rows, sample.rows, series.name)


def raise_as_asked(frame: ReadFrame) -> None:
    """Adds `chart.offset`: the step that is asked for, which is the one the caption is given."""
    if not (asked := frame.chart.offset):
        return
    told = [each.value for each in frame.subject.evidence.statistics if each.name == "offset"]
    if len(told) != 1 or (asked is not True and told != [asked]):
        raise Untrue("The caption is not given the step between the curves.", [])
    for turn, (series, sample) in enumerate(list(frame.values.items())):
        frame.values[series] = replace(sample, y=sample.y + turn * told[0])


def check_rows_of_all(frame: ReadFrame) -> None:
    """For a frame whose series, if it has any, are not the table's groups."""
    claims = {claim for series in frame.series for claim in series.claims.values() if claim}
    claimed, true = (np.concatenate([x.rows for x in each]) for each in (claims, frame.samples))
    _require_rows(frame, claimed, true, "")


def _require_rows(frame: ReadFrame, claimed: Rows, true: Rows, name: str) -> None:
    subject, count = frame.columns.subject, frame.subject.table.row_count
    if subject:
        claimed, true = (subject.categories().codes[rows] for rows in (claimed, true))
    is_claimed, is_true = (np.bincount(each, minlength=count) > 0 for each in (claimed, true))
    if differing := int((is_claimed != is_true).sum()):
        whose = f" of “{markup.plain(name)}”" if name else ""
        things = "subjects" if subject else "rows"
        message = f"The marks{whose} do not stand on their own {things}: {differing:,} differ."
        raise Untrue(message, [frame.tracer.frame])


def check_nothing_is_lacking(frame: ReadFrame) -> None:
    chart = frame.chart
    role = _MAIN_ROLES.get(chart.type or "")
    if role and not any(series.has(role) for series in frame.series):
        raise Untrue(f"The {frame.series[0].peek(role).name} are not drawn.", [frame.tracer.frame])
    for series, sample in frame.values.items():
        if (
            chart.type == "scatter"
            and series.claim(Summary)
            and not (chart.error or chart.aggregate)
        ):
            raise Untrue("The rows are combined, though nothing asks for that.", [])
        is_combined = len(sample.by_x.keys) < len(sample.x) if chart.points else False
        if is_combined and not series.claim(Values):
            raise Untrue(f"The {series.peek('points').name} are not drawn.", [frame.tracer.frame])
        if chart.error and not (chart.event or series.claim(Summary)):
            raise Untrue(f"The {series.peek('mean').name} are not drawn.", [frame.tracer.frame])


def check_every_row_has_a_frame(frames: list[ReadFrame]) -> None:
    """For the chart and for each of its layers."""
    for index in range(len(charts_of(frames[0].whole.request.chart))):
        own = [frame for frame in frames if frame.overlay == (index - 1 if index else None)]
        if not own:
            raise Untrue("A layer that is asked for is not drawn.", [])
        is_plottable: Mask = own[0].columns.is_plottable
        homes = np.sum([frame.rows for frame in own], axis=0)
        if lost := int((is_plottable & (homes != 1)).sum()):
            raise Untrue(f"{lost:,} of the rows are in no facet, or in two.", [])
        if not is_plottable.all() and not own[0].is_told("left_out"):
            raise Untrue("Rows that lack a value are left out, and the caption is not told.", [])
