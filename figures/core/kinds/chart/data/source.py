"""The table as a chart type sees it: columns by role, and rows by series."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from figures.core.arrays import Floats, Rows
from figures.core.evidence import Evidence
from figures.core.graphics.axes.title import AxisKey, Title
from figures.core.graphics.axes.titles import Titles
from figures.core.graphics.text import markup
from figures.core.kinds.chart.data import omissions, sequences, subjects
from figures.core.kinds.chart.data.recorder import Recorder
from figures.core.kinds.chart.data.series import Series
from figures.core.kinds.chart.layers import Layer
from figures.core.kinds.chart.plot import Axis, Plot
from figures.core.kinds.chart.scope import EmptyFacet, Scope
from figures.core.kinds.chart.types import chart_type
from figures.core.spec.chart import LARGEST_VALUE, Scale, field_of
from figures.core.spec.limits import at_most
from figures.core.spec.normalised import Spec
from figures.core.tables import Categories, Column, Table, in_natural_order, source_csv
from figures.core.tables.caveats import Caveat
from figures.core.tables.cells import folded, number_text
from figures.core.tables.plotted import Plotted
from figures.core.tables.values.spellings import ask_about_twins
from proofplate.errors import Refusal

MAX_SERIES = 200
MAX_CATEGORIES = 2000
MAX_NAMED_CATEGORIES = 300
"""Where none may go unlabelled. It is already more than a printed page has room for."""
LONGEST_NAME = 500
_NAMING = frozenset({"group", "subject", "label"})


class Source(Recorder):
    """`x` is what a chart runs along and `y` what it measures, even if it is drawn on its side."""

    def __init__(self, spec: Spec, table: Table, scope: Scope | None = None) -> None:
        self.spec, self.chart, self.table = spec, spec.chart, table
        self.scope = scope or Scope()
        self.caveats_of_all_facets: list[Caveat] = []
        self.kind = chart_type(spec.chart.type)
        self.titles = Titles(spec, table, is_grid=self.kind.is_grid)
        self._used: dict[str, Column] = {}
        self.settled: dict[str, str] = {}
        self._plotted = np.zeros(table.row_count, dtype=bool)
        self._stacked_rows: Rows | None = None
        self.all_series: list[Series] = []
        self.x = self.column("x")
        self.ys = [self._use(name, "chart.y") for name in self.chart.y_columns]
        self.group = self.column("group")
        self.facets = [self.as_names(self._use(x, "chart.facet")) for x in self.chart.facet_columns]
        super().__init__(self.column("subject"))
        self._can_average = False
        self.averages_x = False
        self._subjects: subjects.Subjects | None = None
        self.x_key: AxisKey = "x"
        self.y_key: AxisKey = "y"

    def column(self, option: str) -> Column | None:
        name = getattr(self.chart, option)
        column = None if name is None else self._use(name, field_of(option))
        if column and option == "subject":
            ask_about_twins(column)
        return self.as_names(column) if column and option in _NAMING else column

    def as_names(self, column: Column) -> Column:
        """The column where it names things: `None` beside 10 and 100 is then a group."""
        self._used[column.name] = column.as_names()
        return self._used[column.name]

    def required(self, column: Column | None, option: str, *, by: str = "") -> Column:
        if column is None:
            raise Refusal(
                f"{by or f'A {self.chart.type} chart'} needs {field_of(option)}.",
                field=field_of(option),
                suggestion=f"Name one of: {', '.join(c.name for c in self.table.columns[:40])}.",
            )
        return column

    def required_y(self) -> Column:
        return self.required(self.ys[0] if self.ys else None, self.y_key)

    def turn_if_categories_are_y(self) -> None:
        """Numbers in `x` and names in `y` ask for a chart on its side."""
        if len(self.ys) == 1 and self.ys[0].holds_names and not (self.x and self.x.holds_names):
            self.x, self.ys = self.ys[0], [self.x] if self.x else []
            self.x_key, self.y_key = "y", "x"

    def take_categories(self) -> None:
        """For a type whose `x` always names categories, unless it is on its side."""
        self.turn_if_categories_are_y()
        self.x = self.x and self.as_names(self.x)

    def numbers(self, column: Column, option: str) -> Floats:
        values = column.numbers(field_of(option))
        if (np.abs(values) > LARGEST_VALUE).any():
            raise Refusal(
                f"Column {column.name!r} holds a value that is infinite or too large to draw.",
                field=field_of(option),
                suggestion="List it in data.missing, or leave it out with data.where.",
            )
        return values

    def series(
        self, *needed: Column | None, average: Literal["at each x", "over x"] | None = None
    ) -> list[Series]:
        """Split the rows by group and by y column, leaving out those that lack a value.

        `average` says which of a subject's rows become their mean: those that share an x and
        the `needed` columns, or all of them, whose x is then averaged too.
        """
        conditions = [column for column in (self.x, self.group, *needed) if column]
        columns = [*conditions, *([self.subject] if self.subject else []), *self.facets]
        complete = np.ones(self.table.row_count, dtype=bool)
        for column in columns:
            complete &= ~column.missing
        measured = np.any([~y.missing for y in self.ys] or [complete], axis=0)
        self._plotted = complete & measured
        self.notes += omissions.notes(self._plotted, columns, self.ys)
        own = (caveat for column in (*columns, *self.ys) for caveat in column.caveats)
        told = sum(caveat.count or 0 for caveat in own if caveat.kind == "left_out")
        gapped = [] if self.table.is_stacked else self.ys
        self.caveats += omissions.caveats(self._plotted, self.x, gapped, told)
        self.caveats_of_all_facets = [*self.caveats]
        if self.scope.rows is not None:
            complete &= self.scope.rows
            self._plotted &= self.scope.rows
            if not self._plotted.any():
                raise EmptyFacet
        self._can_average = bool(average)
        if average and self.subject:
            self.averages_x = average == "over x"
            complete &= self._average_subjects(self.subject, conditions, average == "over x")
        found: list[Series] = []
        measures: Sequence[Column | None] = self.ys or [None]
        for code, group, rows in self._groups(np.flatnonzero(complete)):
            for place, y in enumerate(measures):
                absent = y.missing[rows] if y else np.zeros(len(rows), dtype=bool)
                parts = [group, self.titles.name(y) if y and len(self.ys) > 1 else ""]
                name = ", ".join(filter(None, parts))
                if not absent.all():
                    rank = code, place
                    found.append(Series(len(found), name, y, rows[~absent], rows[absent], rank))
                elif name:
                    self.notes.append(f"{markup.plain(name)!r} has no values and is not drawn.")
                    self.caveats += [omissions.without_values([markup.plain(name)])]
        self.all_series = found
        return found

    @property
    def has_averaged_subjects(self) -> bool:
        firsts = self._subjects.firsts if self._subjects else np.arange(0)
        return bool((firsts != np.arange(len(firsts))).any())

    def keep(self, kept: Sequence[Series]) -> None:
        """Draw these series, which are `all_series` with some rows left out."""
        self.all_series = list(kept)
        rows = np.concatenate([self.table_rows(series) for series in kept])
        firsts = self._subjects.firsts if self._subjects else np.arange(self.table.row_count)
        self._plotted &= np.isin(firsts, rows)

    def values(self, series: Series) -> Floats:
        return self.numbers(self.required(series.y, self.y_key), self.y_key)[series.rows]

    def value_name(self, column: Column, value: str) -> str:
        """What the request's author typed is markup; what comes from a table is text."""
        at_most(len(value), LONGEST_NAME, f"characters in a cell of {column.name!r}", "data")
        typed = {new for names in self.spec.data.rename.values() for new in names.values()}
        is_typed = value in typed or (bool(self.spec.data.series) and column.name == "series")
        return value if is_typed else markup.escape(value)

    def table_rows(self, series: Series) -> Rows:
        """Where its values stand in the table, even if columns were stacked to make it."""
        return series.rows if self._stacked_rows is None else self._stacked_rows[series.rows]

    def category_axis(self, key: AxisKey, column: Column, **options: Any) -> tuple[Axis, Floats]:
        """An axis of the column's values that have plotted rows, and each row's place on it."""
        categories = self._in_order(column)
        own = np.unique(categories.codes[self._plotted])
        present = np.unique(
            np.concatenate(self.scope.pooled(("categories", column.name), own, key))
        )
        sequence = None if column.kind == "text" or column.is_ordered else column.kind
        most = MAX_CATEGORIES if sequence or options.get("is_grid") else MAX_NAMED_CATEGORIES
        at_most(len(present), most, f"values of {column.name!r}", field_of(key))
        places = np.full(len(categories.names) + 1, np.nan)
        places[present] = np.arange(len(present))
        title = self.titles.of(key, [column])
        names = [self.value_name(column, categories.names[code]) for code in present]
        if sequence == "date" or (sequence and len(names) > sequences.MOST_NAMED):
            values = np.unique(self.numbers(column, key)[np.isin(categories.codes, present)])
            if len(values) == len(names) and sequences.is_uneven(values):
                if run := sequences.with_gaps(column, values, most):
                    names, places[present] = run
                else:
                    self.notes.append(
                        f"The values of {column.name!r} are drawn side by side, though the steps "
                        "between them differ."
                    )
        axis = Axis(key, "category", title, categories=names, sequence=sequence, **options)
        return axis, places[categories.codes]

    def series_as_categories(self) -> tuple[Axis, Floats, Series]:
        """For a chart with no `x`: each series becomes a category of a single one."""
        found = self.all_series
        names = [series.name or self.titles.name(self.ys[0]) for series in found]
        title = self.titles.of("x", [self.group] if self.group else [])
        x = np.repeat(np.arange(len(found), dtype=float), [len(series.rows) for series in found])
        y, rows = self._stacked(), np.arange(len(x))
        self.all_series = [Series(0, "", y, rows, rows[:0])]
        return Axis("x", "category", title, categories=names), x, self.all_series[0]

    def columns_as_categories(self) -> tuple[Floats, list[Series]]:
        """For a wide table: each `y` column becomes a category, and each group one series."""
        found, y = self.all_series, self._stacked()
        places = [self.ys.index(series.y) for series in found if series.y]
        x = np.repeat(np.array(places, dtype=float), [len(series.rows) for series in found])
        assert self._stacked_rows is not None
        rows = np.arange(len(x))
        self.all_series = [Series(0, "", y, rows, rows[:0])]
        if self.group:
            names = self._in_order(self.group)
            codes = names.codes[self._stacked_rows]
            self.all_series = [
                Series(index, name, y, rows[codes == code], rows[:0], (code, 0))
                for index, code in enumerate(np.unique(codes).tolist())
                for name in [self.value_name(self.group, names.names[code])]
            ]
        return x, self.all_series

    def number_axis(self, key: AxisKey, columns: Sequence[Column], **options: Any) -> Axis:
        """An axis of these columns' values, or of counts if there are no columns."""
        is_date = bool(columns) and all(column.kind == "date" for column in columns)
        if not is_date and any(column.kind == "date" for column in columns):
            raise Refusal("One axis cannot show both dates and numbers.", field=field_of(key))
        scale: Scale = getattr(self.chart, f"{key}_scale", None) or "linear"
        if is_date and scale == "log":
            raise Refusal("Dates cannot go on a log axis.", field=f"chart.{key}Scale")
        field = f"chart.{key}Range"
        ends = getattr(self.chart, f"{key}_range", None) or (None, None)
        start, end = (None if e is None else position(e, field, is_date=is_date) for e in ends)
        title = self.titles.of(key, columns, counts=not columns)
        whole = title.exemption in {"a count", "a year or date"}
        return Axis(
            key, "date" if is_date else scale, title, (start, end), whole_numbers=whole, **options
        )

    def x_axis(self) -> tuple[Axis, Floats]:
        """The axis of `x` as its kind asks, and each row's place on it."""
        column = self.required(self.x, self.x_key)
        # A line that is drawn over bars takes their categories, even if those are numbers.
        is_named = column.holds_names or self.scope.offered(("categories", column.name), self.x_key)
        if is_named and getattr(self.chart, f"{self.x_key}_scale") != "log":
            return self.category_axis(self.x_key, column)
        return self.number_axis(self.x_key, [column]), self.numbers(column, self.x_key)

    def plot(self, x: Axis, y: Axis, layers: Sequence[Layer], **parts: Any) -> Plot:
        legend_title = self.titles.of(None, [self.group]) if self.group else Title()
        drawn = [layer for layer in layers if len(layer.points)]
        names = [series.name for series in self.all_series]
        plot = Plot.of(x, y, drawn, **{"series": names, "legend_title": legend_title} | parts)
        turned = self.x_key == "y" or self.spec.look.horizontal
        return plot.on_its_side() if turned else plot

    def evidence(self) -> Evidence:
        self.sampling.individuals = subjects.individuals(self.table, list(self._used))
        if not self.subject and (self.sampling.tested or self.chart.error):
            self._account_for_shared_subjects()
        read = [note for column in self._used.values() for note in column.notes]
        notes = list(dict.fromkeys([*self.table.notes, *read, *self.titles.notes, *self.notes]))
        of_columns = [caveat for column in self._used.values() for caveat in column.caveats]
        averaged = self._subjects.caveats(np.flatnonzero(self._plotted)) if self._subjects else []
        caveats = list(dict.fromkeys([*self.table.caveats, *of_columns, *self.caveats, *averaged]))
        notes += [f"{caveat.text}." for caveat in averaged]
        rows, used = np.flatnonzero(self._plotted), list(self._used.values())
        plotted = Plotted(
            self.spec.data, self.table, rows, used, self.settled | self.titles.prompted
        )
        if self.kind.joins_points:
            plotted = replace(plotted, gaps=np.concatenate([x.gaps for x in self.all_series]))
        return Evidence(
            notes,
            self.statistics,
            self._source_data,
            caveats=self.table.caveats if self.table.is_excerpt else caveats,
            sampling=self.sampling,
            plotted=plotted,
            filtered=self.table.filtered,
        )

    def _account_for_shared_subjects(self) -> None:
        sampling = self.sampling
        samples = [sampling.drawn[group] for group in sampling.summarised]
        samples += [tested.rows for tested in sampling.tested]
        shared = [each for each in sampling.individuals if subjects.repeats_in(each, samples)]
        if not shared:
            return
        if not self.spec.data.independent:
            subjects.ask_for_unit(shared, samples, can_average=self._can_average)
        text = f"Observations are taken as independent, though some share a “{shared[0].name}”"
        self.disclose("assumed", text)

    def _average_subjects(
        self, subject: Column, conditions: list[Column], over_x: bool
    ) -> NDArray[np.bool_]:
        """Replace the measured columns by subjects' means, and give the rows that hold those."""
        conditions = conditions[1:] if over_x and self.x else conditions
        rows = np.flatnonzero(self._plotted)
        found = self._subjects = subjects.Subjects.of(subject, conditions, rows)
        for y in self.ys:
            self.numbers(y, self.y_key)
        self.ys = [found.means(y, rows) for y in self.ys]
        if over_x and self.x:
            self.numbers(self.x, self.x_key)
            self.x = found.means(self.x, rows)
        firsts: NDArray[np.bool_] = found.firsts == np.arange(self.table.row_count)
        return firsts

    def _in_order(self, column: Column) -> Categories:
        categories, notes = in_natural_order(column)
        self.notes += notes
        return categories

    def _stacked(self) -> Column:
        """Every series' values, one after another."""
        found = self.all_series
        self._stacked_rows = np.concatenate([series.rows for series in found])
        return replace(self.ys[0], values=np.concatenate([self.values(each) for each in found]))

    def _source_data(self) -> bytes:
        used = replace(self.table, columns=list(self._used.values()))
        return source_csv(used.take(self._plotted), list(self._used))

    def _use(self, name: str, field: str) -> Column:
        column = self.table.column(name, field)
        return self._used.setdefault(column.name, column)

    def _groups(self, rows: Rows) -> list[tuple[int, str, Rows]]:
        """Each one's place among all groups, its name and its rows."""
        if self.group is None:
            at_most(len(self.ys), MAX_CATEGORIES, "columns", "chart.y")
            return [(0, "", rows)]
        categories = self._in_order(self.group)
        rows = rows[np.argsort(categories.codes[rows], kind="stable")]
        codes, starts = np.unique(categories.codes[rows], return_index=True)
        count = len(codes) * max(1, len(self.ys))
        at_most(count, MAX_SERIES, f"series by {self.group.name!r}", "chart.group")
        names = [self.value_name(self.group, categories.names[code]) for code in codes]
        return list(zip(codes.tolist(), names, np.split(rows, starts[1:]), strict=False))


def is_called(name: str, wanted: object) -> bool:
    """Whether a request means this category or series: 2, 2.0 and "2" are one name."""
    text = number_text(float(wanted)) if isinstance(wanted, int | float) else str(wanted)
    return folded(markup.plain(name)) in {folded(text), folded(markup.plain(text))}


def position(value: float | str, field: str, *, is_date: bool) -> float:
    """A place on a number or date axis, as a request writes it."""
    try:
        if not is_date:
            if abs(number := float(value)) <= LARGEST_VALUE:
                return number
            raise ValueError(value)
        text = str(value)
        moment = datetime.fromisoformat(text + {4: "-01-01", 7: "-01"}.get(len(text), ""))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86400
    except (ValueError, OverflowError):
        wanted = "a date such as 2024-03-01" if is_date else "a number that can be drawn"
        raise Refusal(f"{field} needs {wanted}, not {value!r}.", field=field) from None
