"""Which tests a request asks for in one frame, and the P value that the table gives for each."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.axes.title import name_of, unit_of
from figures.core.graphics.text import markup
from figures.core.kinds.chart.fidelity import analyses, p_values
from figures.core.kinds.chart.fidelity.frame import ReadFrame, Series
from figures.core.kinds.chart.fidelity.p_values import Bounds
from figures.core.kinds.chart.fidelity.placing import Slot
from figures.core.kinds.chart.fidelity.samples import Sample, is_called, names_of
from figures.core.kinds.chart.fidelity.survival import cohorts_of
from figures.core.spec.chart import COUNT_TESTS, PAIRED_TESTS, Compared
from figures.core.tables import Column
from figures.core.tables.names.units import split_unit

OVERALL = ("anova", "welch_anova", "kruskal")
Pair = tuple[Slot, Slot]


class Expected(NamedTuple):
    p: Bounds
    leads: Sequence[str] = ()
    """What may go before it, if it is printed in a corner and not on a bracket."""
    pair: Pair | None = None
    needs_holm: bool = False
    is_overall: bool = False


class Tests:
    """A slot's x is its place among the categories, or among a line's times or doses."""

    def __init__(self, frame: ReadFrame) -> None:
        self.frame, self.chart = frame, frame.chart
        self.is_line = self.chart.type == "line"
        self.joins_subjects = any(series.has("pair") for series in frame.series)

    def expected(self) -> Iterator[Expected]:
        chart, test = self.chart, self.chart.compare
        for each in chart.p_values or []:
            yield from (Expected((each.p, each.p), pair=x) for x in self._named(each.pair))
        if test == "logrank":
            yield from self._logrank()
        elif test in COUNT_TESTS:
            yield from self._of_counts()
        elif test in OVERALL:
            yield from self._overall()
            yield from self._posthoc()
        elif test:
            for pair in self.pairs:
                p = p_values.OF_TWO_SAMPLES[test](*map(self._values, pair))
                yield Expected(p, pair=pair, needs_holm=True)

    @cached_property
    def slots(self) -> list[Slot]:
        """A test of counts is of whole categories, for which the first series stands."""
        found = [
            Slot(series, x)
            for series, own in self.frame.values.items()
            for x in np.searchsorted(self._places, own.by_x.keys).tolist()
        ]
        if self.chart.compare in COUNT_TESTS:
            return [
                Slot(found[0].series, x) for x in np.flatnonzero(self._counts.any(axis=1)).tolist()
            ]
        return found

    @cached_property
    def pairs(self) -> list[Pair]:
        """As named; or the series within each category; or else every two groups.

        Where subjects are joined by lines, each series is compared with itself.
        """
        chart, slots = self.chart, self.slots
        if chart.pairs:
            named = (pair for names in chart.pairs for pair in self._named(names))
            return list({frozenset(pair): pair for pair in named}.values())
        is_asked = chart.posthoc or chart.control is not None
        if chart.posthoc == "none" or (self.is_line and not is_asked):
            return []
        if self.is_line and len(self.frame.values) > 1:
            slots = [slot for slot in slots if slot.x == len(self._places) - 1]
        if chart.control is not None:
            controls = [slot for slot in self._called(chart.control) if slot in slots]
            every = [(a, b) for a in slots for b in controls if a not in controls]
            return every if len(controls) == 1 else list(filter(_are_alike, every))
        every, part = list(combinations(slots, 2)), 0 if self.joins_subjects else 1
        alike = [(a, b) for a, b in every if a[part] == b[part]]
        return every if chart.p_style == "letters" else alike or every

    def sample(self, slot: Slot) -> Sample:
        own = self.frame.values[slot.series]
        return own.take(own.x == self._places[slot.x])

    def _values(self, slot: Slot) -> Floats:
        own = self.sample(slot)
        is_matched = self.chart.compare in (*PAIRED_TESTS, "anova")
        values = own.y[np.argsort(own.subjects)] if is_matched else own.y
        return np.log(values) if self.chart.tests_logarithms else values

    @cached_property
    def _places(self) -> Floats:
        if categories := self.frame.tracer.along.axis.categories:
            return np.arange(len(categories), dtype=float)
        return np.unique(np.concatenate([own.by_x.keys for own in self.frame.values.values()]))

    def _x_name(self, slot: Slot) -> str:
        axis, x = self.frame.tracer.along.axis, self._places[slot.x]
        if axis.kind == "date":
            return str(np.datetime64(round(x * 86400), "s")).removesuffix("T00:00:00")
        return axis.categories[slot.x] if axis.categories else f"{x:.12g}"

    def _named(self, names: list[Compared]) -> list[Pair]:
        firsts, seconds = map(self._called, names)
        every = [(a, b) for a in firsts for b in seconds]
        return every if len(every) == 1 else list(filter(_are_alike, every))

    def _called(self, name: Compared) -> list[Slot]:
        x = name[0] if isinstance(name, list) else name
        at_x = [slot for slot in self.slots if is_called(self._x_name(slot), x)]
        if isinstance(name, list):
            return [slot for slot in at_x if is_called(slot.series.group, name[1])]
        return at_x or [slot for slot in self.slots if is_called(slot.series.group, name)]

    @cached_property
    def _grid(self) -> list[list[Slot]]:
        """By series and by x, if both vary; or else one row."""
        if len({slot.x for slot in self.slots}) in (1, len(self.slots)):
            return [self.slots]
        return [[x for x in self.slots if x.series is own] for own in self.frame.values]

    @cached_property
    def _repeats(self) -> tuple[bool, bool]:
        """Whether subjects recur down the grid, and across it."""
        grid = self._grid
        down = len(grid) > 1 and self._share_subjects(grid[0][0], grid[1][0])
        return down, self._share_subjects(grid[0][0], grid[0][1])

    def _share_subjects(self, *pair: Slot) -> bool:
        if self.chart.compare != "anova" or not (self.chart.subject or self.joins_subjects):
            return False
        first, second = (self.sample(slot).subjects for slot in pair)
        return bool(np.isin(first, second).any())

    @cached_property
    def _independent(self) -> analyses.Independent:
        return analyses.Independent([self._values(slot) for slot in self.slots])

    def _overall(self) -> Iterator[Expected]:
        """One factor's P is printed only where no comparison of pairs stands for it."""
        chart, columns, is_two_way = self.chart, self.frame.columns, len(self._grid) > 1
        if self.pairs and not (is_two_way or self.is_line):
            return
        of_group = _factor_names(columns.group, chart.legend_title)
        label = getattr(chart, f"{self.frame.tracer.along.axis.key}_label")
        of_x = _factor_names(columns.x or (None if columns.ys[1:] else columns.group), label)
        is_of_groups = len({slot.x for slot in self.slots}) == 1
        effects = {(False, True): of_group if is_of_groups else of_x}
        if is_two_way:
            both = [f"{a} × {b}" for a in of_group for b in of_x]
            effects = {(True, False): of_group, **effects, (True, True): both}
        for tested, names in effects.items():
            if chart.compare == "anova":
                p = self._anova_p(tested)
            else:
                p = getattr(self._independent, chart.compare or "")()
            yield Expected((p, p), [f"{name}:" for name in names], is_overall=True)

    def _anova_p(self, tested: tuple[bool, bool]) -> float:
        shape = len(self._grid), len(self._grid[0])
        groups: dict[tuple[int, ...], list[Floats]] = {}
        for place in np.ndindex(shape):
            key = tuple(at for at, again in zip(place, self._repeats, strict=True) if not again)
            groups.setdefault(key, []).append(self._values(self._grid[place[0]][place[1]]))
        sides = [analyses.projection(n, is_tested=x) for n, x in zip(shape, tested, strict=True)]
        between, within = (
            np.kron(
                *(sides[at] if self._repeats[at] == kind else np.eye(1) for at in (0, 1))
            ).astype(float)
            for kind in (False, True)
        )
        return analyses.anova_p([np.column_stack(x) for x in groups.values()], between, within)

    def _posthoc(self) -> Iterator[Expected]:
        chart, own, method = self.chart, self._independent, self._posthoc_method()
        family = [(self.slots.index(a), self.slots.index(b)) for a, b in self.pairs]
        for pair, (a, b) in zip(self.pairs, family, strict=True):
            if method == "dunnett":
                p = own.dunnett(a, b, family)
            elif method != "sidak":
                p = getattr(own, method)(a, b)
            else:
                if chart.compare == "anova" and not any(self._repeats):
                    raw = p_values.of_t(*own.pooled_t(a, b))
                else:
                    test = p_values.paired_t if self._share_subjects(*pair) else p_values.welch
                    raw = test(own.samples[a], own.samples[b])
                p = (1 - (1 - raw[0]) ** len(family),) * 2
            yield Expected(p, self._leads(*pair), pair, needs_holm=method == "dunn")

    def _posthoc_method(self) -> str:
        chart, is_plain = self.chart, self.chart.compare == "anova" and not any(self._repeats)
        if chart.posthoc or chart.compare == "kruskal":
            return chart.posthoc or "dunn"
        if chart.control is not None and is_plain:
            return "dunnett"
        is_of_all = len(self._grid) == 1 or chart.p_style == "letters"
        if not is_of_all or chart.pairs or chart.control is not None or any(self._repeats):
            return "sidak"
        return "tukey" if is_plain else "games_howell"

    def _leads(self, *pair: Slot) -> list[str]:
        """On a line chart. A number may have its unit after it, or its axis's name before it."""
        if not self.is_line:
            return []
        title = self.frame.tracer.along.axis.title
        name, unit = name_of(title), unit_of(title)
        found = []
        for before, after in (("", ""), (markup.escape(name), ""), ("", markup.escape(unit or ""))):
            for a, b in (pair, pair[::-1]):
                first, second = (
                    ", ".join(filter(None, [x.series.group, f"{before} {self._x_name(x)} {after}"]))
                    for x in (a, b)
                )
                found.append(f"{a.series.group if a.x == b.x else first} vs {second}:")
        return found

    @cached_property
    def _counts(self) -> Floats:
        """A row for each category, and a column for each series."""
        is_counted = self.chart.aggregate == "count"
        columns = (
            np.bincount(x.x.astype(int), None if is_counted else x.y, len(self._places))
            for x in self.frame.values.values()
        )
        return np.column_stack(list(columns)).astype(float)

    def _of_counts(self) -> Iterator[Expected]:
        chart = self.chart
        test = p_values.fisher if chart.compare == "fisher" else p_values.chi_squared
        is_asked = chart.pairs or chart.control is not None
        if chart.compare == "chi_squared" and self.slots[2:] and not is_asked:
            yield Expected(test(self._counts), ["χ² test:"], is_overall=True)
            return
        for a, b in self.pairs:
            yield Expected(test(self._counts[[a.x, b.x]]), pair=(a, b), needs_holm=True)

    def _logrank(self) -> Iterator[Expected]:
        cohorts = cohorts_of(self.frame)
        pairs: list[list[Series]] = [
            [next(each for each in cohorts if is_called(each.group, name)) for name in names]
            for names in self.chart.pairs or []
        ]
        for pair in {frozenset(each): each for each in pairs}.values():
            names = [f"{a.group} vs {b.group}: log-rank" for a, b in (pair, pair[::-1])]
            yield Expected(p_values.logrank([cohorts[x] for x in pair]), names, needs_holm=True)
        if not pairs:
            yield Expected(p_values.logrank([*cohorts.values()]), ["Log-rank"], needs_holm=True)


def _are_alike(pair: Pair) -> bool:
    return pair[0].series is pair[1].series or pair[0].x == pair[1].x


def _factor_names(column: Column | None, label: str | None) -> list[str]:
    if label:
        return [label, split_unit(label)[0]]
    return sorted(names_of(column)) if column else ["Condition"]
