from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from figures.core.kinds.chart import claims
from figures.core.kinds.chart.caption import alt_text, topics
from figures.core.kinds.chart.caption.facts import Facts
from figures.core.kinds.chart.chart_type import A_CHART, RANGES, ChartType, Icon
from figures.core.kinds.chart.choosing.columns import FreeColumns
from figures.core.kinds.chart.data.axes import number_axis
from figures.core.kinds.chart.data.series import Series
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, LayerSpec, Statistic, draw
from figures.core.kinds.chart.marks.dots import Dots
from figures.core.kinds.chart.marks.lines import Curve
from figures.core.kinds.chart.plot import Plot
from figures.core.spec.chart import Chart
from figures.core.tables import Table
from proofplate.errors import Refusal


class Qq(ChartType):
    """The values in `y` against the quantiles of a normal distribution, with a line through the
    quartiles."""

    label = "Q-Q"
    noun = "Normal Q–Q plot"
    rank = 135
    icon = Icon(strokes="M5 26L37 4", dots="M7 21h0M13 20h0M20 16h0M27 10h0M34 9h0")
    words = (
        rf"(?:normal )?(?:q[ –-]?q|quantile[ –-]quantile)(?: {A_CHART})?|normal probability plot"
    )
    options = RANGES | {"group", "facet"}
    roles = (("y",),)

    def with_columns(self, chart: Chart, table: Table) -> Chart:
        if chart.x and not chart.y:
            return chart.model_copy(update={"x": None, "y": chart.x})
        return super().with_columns(chart, table)

    def fill_roles(self, free: FreeColumns) -> Chart:
        return free.with_roles(y=free.first(free.numbers))

    def plot(self, source: Source) -> Plot:
        source.required_y()
        if source.x:
            raise Refusal(
                "A Q-Q plot works out its own x.",
                field="chart.x",
                suggestion="Name the values in chart.y, and any groups in chart.group.",
            )
        source.series(average="at each x")
        quantiles = Quantiles(source)
        lines = LayerSpec(ThroughQuartiles(quantiles), Curve("thin", "quartile-line"), z=-1)
        layers = draw([LayerSpec(quantiles, Dots("cloud", keyed=True)), lines])
        title = source.titles.computed("x", "Standard normal quantile", "a quantile")
        x = replace(number_axis(source, "x", []), title=title, whole_numbers=False)
        return source.plot(x, number_axis(source, "y", source.ys), layers, shape=0.75)

    def topic(self, facts: Facts) -> str:
        return f"{self.noun} of {''.join(topics.measure_and_groups(facts))}"

    def heading(self, facts: Facts) -> str:
        return self.topic(facts)

    def marks(self, facts: Facts) -> Iterable[str]:
        yield "Points are the ordered values, at Blom's plotting positions"
        yield "Each line passes through the first and third quartiles"

    def describe(self, facts: Facts) -> Iterable[str]:
        return alt_text.cloud(facts)


@dataclass(frozen=True, eq=False)
class Quantiles(Statistic):
    source: Source

    def compute(self) -> list[Computed]:
        return list(map(self._ordered, self.source.all_series))

    def _ordered(self, series: Series) -> Computed:
        from scipy.special import ndtri

        values = np.sort(self.source.values(series))
        if (count := len(values)) < 3:
            message = f"A Q-Q plot needs three values, and there are fewer{series.mention('of')}."
            raise Refusal(message, field="chart.y")
        self.source.record_n(series.name, series.rows, " plotted")
        expected = ndtri((np.arange(1, count + 1) - 0.375) / (count + 0.25))
        return Computed(series.index, claims.NormalQuantiles(series.rows), expected, values)


@dataclass(frozen=True, eq=False)
class ThroughQuartiles(Statistic):
    quantiles: Quantiles

    def compute(self) -> list[Computed]:
        from scipy.special import ndtri

        lines = []
        for found in self.quantiles.results:
            ends, (q1, q3) = found.x[[0, -1]], np.quantile(found.y, (0.25, 0.75))
            lines.append(replace(found, x=ends, y=(q1 + q3 + (q3 - q1) * ends / ndtri(0.75)) / 2))
        return lines
