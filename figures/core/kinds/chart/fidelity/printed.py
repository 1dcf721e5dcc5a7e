"""Reads the numbers that a chart prints, and compares them with those that were worked out."""

import re
from collections.abc import Iterator

import numpy as np

from figures.core.graphics.axes.numerals import MINUS, read_numeral
from figures.core.graphics.geometry import Box
from figures.core.graphics.text import markup
from figures.core.kinds.chart.fidelity.readback import TOLERANCE
from figures.core.kinds.chart.fidelity.tracing import Tracer, Untrue
from figures.core.kinds.chart.plot import Plot
from figures.core.kinds.chart.printed import Bracket
from figures.core.scene.model import Scene, Shape, Text

_NUMBER = re.compile(
    r"-?∞|(?=-?\d)(?:(?P<digits>-?\d+(?:\.\d+)?)(?!\d*\^)×?)?(?:10\^\{(?P<power>-?\d+)\})?"
)
_P_VALUE = re.compile(r"(?P<subject>.*)P(?P<relation>[=<>])(?P<number>\d+(?:\.\d+)?)")


def misprints(plot: Plot, tracer: Tracer) -> Iterator[Untrue]:
    yield from _brackets(plot, tracer)
    yield from _remarks(plot, tracer.scene)
    yield from _risk_table(plot, tracer.scene)
    yield from _estimates(plot, tracer)


def printed_count(scene: Scene) -> int:
    return len(scene.find(Text, "p-value", "remark", "risk-count", "estimate"))


def _brackets(plot: Plot, tracer: Tracer) -> Iterator[Untrue]:
    lines, labels = tracer.scene.find(Shape, "bracket"), tracer.scene.find(Text, "p-value")
    if not len(lines) == len(labels) == len(plot.brackets):
        yield Untrue(
            f"There are {len(lines)} brackets and {len(labels)} p values for "
            f"{len(plot.brackets)} comparisons.",
            [each.box for each in [*lines, *labels]] or [tracer.frame],
        )
        return
    dimension = 0 if plot.x.kind == "category" else 1
    axis = tracer.axes["xy"[dimension]]

    def spans(line: Shape, bracket: Bracket) -> bool:
        ends = np.sort(axis.place(np.array([bracket.start, bracket.end])))
        return bool(np.abs(line.box.edges[dimension::2] - ends).max() <= TOLERANCE * 2)

    for bracket in plot.brackets:
        line = next((line for line in lines if spans(line, bracket)), None)
        if line is None:
            yield Untrue("A bracket does not join the groups that were compared.", [tracer.frame])
        elif (label := _label_on(line, labels, dimension)) is None:
            yield Untrue("A bracket has no p value on it.", [line.box])
        elif not _states_p(label, bracket.subject, bracket.p):
            yield Untrue(
                f"“{label.words}” stands where the test gives {bracket.p:.3g}.", [label.box]
            )


def _label_on(line: Shape, labels: list[Text], dimension: int) -> Text | None:
    x, y = line.box.center
    middle = Box.at(x, line.box.top - 3, 1) if dimension == 0 else Box.at(line.box.right + 3, y, 1)
    return next((label for label in labels if label.box.overlaps(middle)), None)


def _remarks(plot: Plot, scene: Scene) -> Iterator[Untrue]:
    texts = scene.find(Text, "remark")
    if len(texts) != len(plot.remarks):
        message = f"{len(texts)} test results are printed, and {len(plot.remarks)} were made."
        yield Untrue(message, [text.box for text in texts])
        return
    for text, remark in zip(texts, plot.remarks, strict=True):
        if not _states_p(text, remark.subject, remark.p):
            yield Untrue(f"“{text.words}” stands where the test gives {remark.p:.3g}.", [text.box])


def _risk_table(plot: Plot, scene: Scene) -> Iterator[Untrue]:
    counts, names = scene.find(Text, "risk-count"), scene.find(Text, "risk-name")
    ticks = scene.find(Text, "x-tick-label")
    if len(counts) != len(ticks) * len(plot.follow_up):
        message = "The numbers at risk are not one for each curve at each tick."
        yield Untrue(message, [count.box for count in counts])
        return
    counts.sort(key=lambda text: (round(text.box.top, 1), text.box.left))
    ticks.sort(key=lambda text: text.box.left)
    for index, times in enumerate(plot.follow_up):
        row, name = counts[index * len(ticks) : (index + 1) * len(ticks)], plot.series[index]
        # A row belongs to the last name that starts level with it or above it.
        over = [text for text in names if text.box.top < row[0].box.center[1]]
        owner = max(over, key=lambda text: text.box.top).words if over else ""
        if markup.squeezed(owner) != markup.squeezed(markup.plain(name)):
            message = f"The numbers at risk of “{markup.plain(name)}” are named “{owner}”."
            yield Untrue(message, [Box.union(count.box for count in row)])
        keys = [key for key in scene.find(Shape, "risk-key") if key.box.top < row[0].box.bottom]
        curves = [line for line in scene.find(Shape, "line") if line.series == index]
        if keys and curves and max(keys, key=lambda key: key.box.top).stroke != curves[0].stroke:
            yield Untrue(f"The row of “{owner}” is not keyed in its curve's colour.", [row[0].box])
        for count, tick in zip(row, ticks, strict=True):
            true = int((times >= (read_numeral(tick.with_powers) or 0)).sum())
            if abs(count.box.center[0] - tick.box.center[0]) > 1:
                yield Untrue("A number at risk does not stand under its time.", [count.box])
            elif read_numeral(count.words) != true:
                message = (
                    f"{count.words} are at risk at {tick.words}, where the table gives {true:,}."
                )
                yield Untrue(message, [count.box])


def _estimates(plot: Plot, tracer: Tracer) -> Iterator[Untrue]:
    texts, axis = tracer.scene.find(Text, "estimate"), tracer.axes["y"]
    rows = plot.table.rows if plot.table and plot.table.estimates != "left out" else []
    filled = [(place, row) for place, row in enumerate(rows) if row.values]
    if len(texts) != len(filled):
        message = f"{len(texts)} estimates are printed beside {len(filled)} rows."
        yield Untrue(message, [text.box for text in texts])
        return
    texts.sort(key=lambda text: text.box.center[1])
    for text, (place, row) in zip(texts, filled, strict=True):
        name, level = markup.plain(row.name), float(axis.place(np.array([float(place)]))[0])
        numbers = list(_NUMBER.finditer(markup.squeezed(text.with_powers).replace(MINUS, "-")))
        if abs(text.box.center[1] - level) > abs(axis.points_per_unit) / 3:
            yield Untrue(f"The estimate of “{name}” is not level with its row.", [text.box])
        elif len(numbers) != len(row.values) or not all(map(_rounds_to, numbers, row.values)):
            true = ", ".join(f"{value:.4g}" for value in row.values)
            yield Untrue(f"“{name}” reads {text.words} where the values are {true}.", [text.box])


def _states_p(text: Text, subject: str, p: float) -> bool:
    found = _P_VALUE.fullmatch(markup.squeezed(text.words))
    if not found or found["subject"] != markup.squeezed(markup.plain(subject)):
        return False
    if found["relation"] == "=":
        number = _NUMBER.fullmatch(found["number"])
        return number is not None and _rounds_to(number, p)
    return p < float(found["number"]) if found["relation"] == "<" else p > float(found["number"])


def _rounds_to(number: re.Match[str], value: float) -> bool:
    """Whether a numeral is the value, to as many digits as it has."""
    if number[0].endswith("∞"):
        return float(number[0].replace("∞", "inf")) == value
    digits, power = number["digits"] or "1", int(number["power"] or 0)
    last_place = 10.0 ** (power - len(digits.partition(".")[2]))
    return abs(float(f"{digits}e{power}") - value) <= last_place * 0.5001
