from collections.abc import Iterator

from figures.core.graphics.geometry import Box
from figures.core.graphics.text import markup
from figures.core.kinds.chart.fidelity.covering import hidden_series
from figures.core.kinds.chart.fidelity.series_labels import ROLES as SERIES_LABELS
from figures.core.kinds.chart.fidelity.series_labels import misplaced_names
from figures.core.kinds.chart.fidelity.tracing import label_beside
from figures.core.kinds.chart.overlaps import coinciding
from figures.core.kinds.chart.subject import ChartSubject
from figures.core.qa.check import (
    Check,
    Finding,
    combined,
    failed,
    gettext_noop,
    not_applicable,
    passed,
    quoted,
)
from figures.core.qa.series_styles import look_of, lookalikes, series_keys
from figures.core.scene.model import Element, Shape, Text

_CLUSTER = 30
"""Fewer points would be hidden by their label."""


def find(subject: ChartSubject) -> Finding:
    scene, plot = subject.scene, subject.painted
    labels = scene.find(Text, "legend-label")
    has_several = len({mark.series for mark in subject.marks} - {None}) > 1
    needed = (has_several and not plot.axis_names_series) or plot.size
    if plot.color and not scene.find(Shape, "color-bar"):
        return failed("The colours have no colour bar.")
    if not labels and scene.find(Text, *SERIES_LABELS):
        amiss = (failed(*each, {"chart.legend": "auto"}) for each in misplaced_names(subject))
        praise = passed("Each series is named at the end of its line or on its cluster.")
        return combined([*amiss, *_told_apart(subject)], praise)
    if not labels and scene.find(Shape, "risk-key"):
        praise = passed("The numbers at risk name each curve beside its key.")
        return combined(
            [*(x for part in subject.parts for x in _risk_rows(part)), *_told_apart(subject)],
            praise,
        )
    if not labels:
        if needed:
            # Whoever turned the legend off would rather have labels on the data.
            is_off = subject.spec.chart.legend == "none" and not subject.spec.chart.legend_title
            is_sparse = not any(x.role == "line" or len(x.points) >= _CLUSTER for x in plot.layers)
            place = "direct" if is_off and plot.can_name_directly and not is_sparse else "auto"
            return failed("The series or sizes have no legend.", repair={"chart.legend": place})
        if plot.color:
            return passed("A colour bar explains the colours.")
        if has_several:
            return passed("The axis names each series.")
        return not_applicable("One series needs no legend.")
    findings = [*_entries(subject, labels), *_told_apart(subject), *_place(subject)]
    return combined(findings, passed("The legend is whole, matches the marks and covers no data."))


def _entries(subject: ChartSubject, labels: list[Text]) -> Iterator[Finding]:
    plot, keys = subject.painted, series_keys(subject.scene)
    if plot.size and not subject.scene.find(Shape, "key-size"):
        yield failed("The markers' sizes have no key.")
    for index, name in enumerate(map(markup.plain, plot.series)):
        marks = [mark for mark in subject.series_marks if mark.series == index]
        if not (name and any(mark.series == index for mark in subject.marks)) or (
            (plot.category_colors or plot.axis_names_series) and not keys
        ):
            continue
        own = keys.get(index, [])
        beside = [label_beside(key, labels) for key in own]
        boxes = [key.box for key in own]
        if not own or any(
            not t or markup.squeezed(t.words) != markup.squeezed(name) for t in beside
        ):
            yield failed(f"The legend does not name “{name}” beside its key.", boxes)
        elif not all(_matches(key, marks) for key in own):
            yield failed(f"The key for “{name}” does not look like its marks.", boxes)


def _told_apart(subject: ChartSubject) -> Iterator[Finding]:
    plot = subject.painted
    if plot.axis_names_series:
        return
    names = [markup.plain(name) for name in plot.series]
    for twins in lookalikes(subject.series_marks):
        message = f"{quoted(names[index] for index in twins.series)} look the same"
        if twins.differ_in_shape:
            message += ": their markers are too small for the shape to tell. Draw fewer groups"
        yield failed(f"{message}.", twins.boxes, subject.default_colors)
    # The caption tells of series that lie exactly on others, which no drawing could part.
    excused = {under for part in subject.parts for under, _ in coinciding(part.painted)}
    for index in sorted(hidden_series(subject.series_marks) - excused):
        yield failed(
            f"“{names[index]}” is hidden under the series that are drawn over it. Draw fewer "
            "groups, or give each a facet of its own.",
            [mark.box for mark in subject.series_marks if mark.series == index],
        )


def _risk_rows(subject: ChartSubject) -> Iterator[Finding]:
    """That each row has the right name is for `data_fidelity`."""
    keys = {key.series: key for key in subject.scene.find(Shape, "risk-key")}
    for curve in subject.scene.find(Shape, "line"):
        name, key = markup.plain(subject.plot.series[curve.series or 0]), keys.get(curve.series)
        if key is None or look_of(key) != look_of(curve):
            yield failed(f"The curve of “{name}” has no key that looks like it.", [curve.box])


def _matches(key: Shape, marks: list[Element]) -> bool:
    kin = [mark for mark in marks if f"key-{mark.role}" == key.role]
    wanted = look_of(key)
    # Pixels have a colour to compare, but no outline.
    return bool(kin) and all(
        look_of(mark) == wanted if isinstance(mark, Shape) else look_of(mark).color == wanted.color
        for mark in kin
    )


def _place(subject: ChartSubject) -> Iterator[Finding]:
    scene = subject.scene
    parts = [e for e in scene.elements if e.role.startswith(("legend-", "key-"))]
    whole = Box.union(part.box for part in parts)
    if not scene.page.padded(0.1).contains(whole):
        yield failed("The legend runs off the page.", [whole], subject.more_room(parts))
    elif any(mark.enters(whole) for mark in [*subject.marks, *scene.find(Shape, "cut-sign")]):
        yield failed("The legend covers data.", [whole], {"chart.legend": "auto"})


CHECK = Check(
    "legend",
    "hard",
    gettext_noop("Legend"),
    gettext_noop(
        "Several series, or markers sized by value, have a legend, and a heatmap has a colour bar. "
        "Each key looks like its marks, and the legend is whole and covers no data. As printed, no "
        "two series look the same, and none is hidden under others. Labels that stand in for a "
        "legend are at the end of their own line, or on their own cluster."
    ),
    repair="Shows the legend, moves it clear of the data, or goes back to the default colours.",
    find=find,
)
