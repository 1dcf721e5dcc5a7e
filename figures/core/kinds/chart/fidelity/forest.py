"""A forest plot's rows, weights and pooled estimates."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.graphics.text import markup
from figures.core.kinds.chart.claims import Effects
from figures.core.kinds.chart.drawing.artists import SMALLEST_SQUARE
from figures.core.kinds.chart.fidelity import formulas
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.marks import as_shown
from figures.core.kinds.chart.fidelity.printed import states_numbers, states_p
from figures.core.kinds.chart.fidelity.tracing import Untrue
from figures.core.scene.model import Text
from figures.core.spec.chart import LARGEST_VALUE

_OVERALL = {"fixed": "Overall, fixed effect", "random": "Overall, random effects"}
_HETEROGENEITY = re.compile(r"I² = (\d+)%, (.*)")


@dataclass
class _Lines:
    """What the table gives for each line of the plot, by its place from the top."""

    values: dict[int, Floats] = field(default_factory=dict)
    """An estimate and its limits."""
    rows: dict[int, int] = field(default_factory=dict)
    """Of the table."""
    headings: dict[int, str] = field(default_factory=dict)
    weights: dict[int, float] = field(default_factory=dict)
    """By the table's row."""


def are_ratios(frame: ReadFrame) -> bool:
    claim, asked = frame.series[0].claim(Effects), frame.chart.effect
    if asked or frame.tracer.up.axis.kind == "log":
        return asked != "difference"
    return bool(claim and claim.are_ratios)


def check_effects(frame: ReadFrame) -> None:
    tracer, (series,) = frame.tracer, frame.series
    lines = _Reader(frame).read()
    diamonds = series.marks("diamond")
    # Without pooling, a summary row of the table's own may be a diamond.
    drawn = set(tracer.along.value(tracer.centers(diamonds)[:, 0]).round().tolist())
    studies = [at for at in lines.rows if frame.chart.pool or at not in drawn]
    totals = [at for at in lines.values if at not in studies]

    x, (middle, lower, upper) = _gathered(lines, totals)
    tracer.outlines(diamonds, (x, lower), (x, middle), (x, upper), (x, middle))
    x, (middle, lower, upper) = _gathered(lines, studies)
    tracer.outlines(series.marks("error-bar"), (x, lower), (x, upper))
    is_placed = np.isfinite(middle) & ((middle > 0) | (not are_ratios(frame)))
    squares, sizes = series.marks("points"), []
    weights = np.array([lines.weights.get(lines.rows[at], 0) for at in studies])[is_placed]
    if len(sides := np.array([np.ptp(each[:, 0]) for each in tracer.pieces(squares)])):
        shares = weights / weights.max() if weights.any() else np.ones(len(weights))
        sizes = [np.maximum(sides.max() * np.sqrt(shares), SMALLEST_SQUARE), sides]
    expected = tracer.place(x[is_placed], middle[is_placed])
    tracer.same(squares, expected[:, None], tracer.centers(squares)[:, None], sizes)
    # A summary row that has no interval is a square, and still comes last.
    _check_order(frame, lines, [at for at in studies if np.isfinite(lines.values[at]).all()])
    _check_printed(frame, lines)
    tracer.checked.update({"estimate": len(lines.rows), "weight": len(lines.weights)})
    tracer.checked["pooled estimate"] += len(lines.values) - len(lines.rows)


def _gathered(lines: _Lines, places: list[int]) -> tuple[Floats, Floats]:
    values = np.array([lines.values[at] for at in places]).reshape(-1, 3).T
    return np.array(places, dtype=float), values


class _Reader:
    """Goes down the names, and finds each in the table or pools the rows above it."""

    def __init__(self, frame: ReadFrame) -> None:
        self.frame, self.lines, self.is_ratio = frame, _Lines(), are_ratios(frame)
        columns, chart = frame.columns, frame.chart
        self.values, self.errors = self._intervals()
        with np.errstate(divide="ignore", invalid="ignore"):
            self.effects = np.log(self.values[:, 0]) if self.is_ratio else self.values[:, 0]
        self.can_pool = np.isfinite(self.effects) & np.isfinite(self.errors)
        names = columns.names(chart.label) or columns.x
        assert names
        texts = names.categories().texts()
        groups = columns.group.categories().texts() if columns.group else [""] * len(texts)
        rows = np.flatnonzero(frame.rows & columns.is_plottable)
        claim = frame.series[0].claim(Effects)
        assert claim
        if len(lost := np.setdiff1d(rows, claim.rows)):
            if not (chart.pool and frame.is_told("left_out", len(lost))):
                raise Untrue(f"“{texts[lost[0]]}” is not drawn, and no cause is given.", [])
            rows = np.setdiff1d(rows, lost)
        self.waiting: dict[tuple[str, str], list[int]] = {}
        for row in rows.tolist():
            key = as_shown(frame, groups[row]), as_shown(frame, texts[row])
            self.waiting.setdefault(key, []).append(row)

    def read(self) -> _Lines:
        frame, lines, heading, pooled = self.frame, self.lines, "", None
        table, pool = frame.subject.plot.table, frame.chart.pool
        assert table
        for at, name in enumerate(map(markup.plain, frame.tracer.along.axis.categories)):
            stated = table.rows[at].values
            if not stated and pooled and (found := _HETEROGENEITY.fullmatch(name)):
                is_near = abs(int(found[1]) - pooled.i_squared) <= 0.5001
                if not (is_near and states_p(found[2], "", (pooled.heterogeneity_p,) * 2)):
                    raise Untrue(f"“{name}” is not the heterogeneity of these studies.", [])
            elif not stated:
                heading = name
            elif key := next(
                (x for x in ((heading, name), ("", name)) if self.waiting.get(x)), None
            ):
                # Of rows that share a name, any may come first.
                row = min(
                    self.waiting[key],
                    key=lambda row: (
                        not np.allclose(self.values[row, : len(stated)], stated, 1e-9, 0)
                    ),
                )
                self.waiting[key].remove(row)
                lines.values[at], lines.rows[at], lines.headings[at] = self.values[row], row, key[0]
            elif pool and name in ("Subtotal", _OVERALL[pool]):
                own = [x for x in lines.rows if name != "Subtotal" or lines.headings[x] == heading]
                pooled = self._pool(at, np.array([lines.rows[x] for x in own], dtype=np.intp))
            else:
                raise Untrue(f"The table has no row “{name}” for that place in the plot.", [])
        if lost := [name for (_, name), rows in self.waiting.items() if rows]:
            raise Untrue(f"“{lost[0]}” is not drawn, and no cause is given.", [])
        if pool and len(lines.values) - len(lines.rows) not in self._diamond_counts():
            raise Untrue("The pooled estimates are not one for each group and one for all.", [])
        return lines

    def _diamond_counts(self) -> set[int]:
        """Groups that share their studies have no overall estimate, and the caption says so."""
        lines = self.lines
        sizes = Counter(lines.headings[at] for at, row in lines.rows.items() if self.can_pool[row])
        groups = sum(size > 1 for heading, size in sizes.items() if heading)
        groups *= len(set(lines.headings.values())) > 1
        return {groups + 1, groups} if groups and self.frame.is_told("left_out") else {groups + 1}

    def _pool(self, at: int, rows: Rows) -> formulas.Pooled:
        rows, is_random = rows[self.can_pool[rows]], self.frame.chart.pool == "random"
        found = formulas.pooled(self.effects[rows], self.errors[rows], random=is_random)
        self.lines.values[at] = np.exp(found.values) if self.is_ratio else found.values
        self.lines.weights |= dict(zip(rows.tolist(), found.weights.tolist(), strict=True))
        return found

    def _intervals(self) -> tuple[Floats, Floats]:
        """Each row's estimate and limits, and its standard error on the scale that is pooled."""
        chart, columns = self.frame.chart, self.frame.columns

        def numbers(name: str | None) -> Floats:
            values = columns.numbers(name or "")
            return np.where(np.abs(values) > LARGEST_VALUE, np.copysign(np.inf, values), values)

        middle = numbers(columns.ys[0].name)
        with np.errstate(all="ignore"):
            if column := columns.column(chart.se):
                is_variance = re.fullmatch(r"(?i)vi|sampling.var(iance)?", column.name)
                errors = numbers(chart.se) ** (0.5 if is_variance else 1)
                reach = np.outer((-formulas.Z, formulas.Z), errors)
                limits = middle * np.exp(reach) if self.is_ratio else middle + reach
            else:
                limits = np.array([numbers(chart.lower), numbers(chart.upper)])
                if chart.pool:  # a reference category is written as 1 (1 to 1), and has no interval
                    limits[:, (limits == self.is_ratio).all(axis=0)] = np.nan
                lower, upper = np.log(limits) if self.is_ratio else limits
                errors = (upper - lower) / (2 * formulas.Z)
        return np.column_stack([middle, *limits]), errors


def _check_order(frame: ReadFrame, lines: _Lines, places: list[int]) -> None:
    sort = frame.chart.sort
    for above, below in pairwise(places if sort else []):
        rise = (lines.values[below][0] - lines.values[above][0]) * (
            1 if sort == "ascending" else -1
        )
        if rise < 0 and lines.headings[above] == lines.headings[below]:
            raise Untrue(f"The rows are not in {sort} order.", [frame.tracer.frame])


def _check_printed(frame: ReadFrame, lines: _Lines) -> None:
    table, axis = frame.subject.plot.table, frame.tracer.along
    texts = sorted(frame.scene.find(Text, "estimate"), key=lambda text: text.box.center[1])
    if not texts and table and table.estimates == "left out":
        return
    if len(texts) != len(lines.values):
        message = f"{len(texts)} estimates are printed beside {len(lines.values)} rows."
        raise Untrue(message, [text.box for text in texts])
    for text, (at, values) in zip(texts, lines.values.items(), strict=True):
        name = markup.plain(axis.axis.categories[at])
        shown = values[:1] if np.isnan(values).any() else values
        if abs(axis.value(np.array(text.box.center[1])) - at) > 1 / 3:
            raise Untrue(f"The estimate of “{name}” is not level with its row.", [text.box])
        if not states_numbers(text.with_powers, shown.tolist()):
            true = ", ".join(f"{value:.4g}" for value in shown)
            raise Untrue(f"“{name}” reads {text.words} where the values are {true}.", [text.box])
    frame.tracer.checked["printed estimate"] += len(texts)
