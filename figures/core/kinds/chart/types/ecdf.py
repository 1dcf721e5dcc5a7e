from collections.abc import Iterable

from figures.core.graphics.axes.title import unit_of
from figures.core.kinds.chart.caption import alt_text, results, topics
from figures.core.kinds.chart.caption.facts import Facts, place_on
from figures.core.kinds.chart.chart_type import A_CHART, SERIES_ON_AXES, ChartType, Icon
from figures.core.kinds.chart.data.distribution import Distribution
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import LayerSpec, draw
from figures.core.kinds.chart.marks.lines import staircase
from figures.core.kinds.chart.plot import Plot
from figures.core.kinds.chart.statistics.cumulative import Cumulative, proportion_axis
from proofplate.wording import MOST_LISTED, listed


class Ecdf(ChartType):
    """The proportion of the values that lie at or below each `x`, as a curve for each group."""

    label = "ECDF"
    noun = "Cumulative distribution"
    rank = 45
    icon = Icon(strokes="M3 27h6v-3h5v-5h4v-7h5V7h6V4h9")
    words = (
        r"(?:e?cdfs?|(?:empirical )?cumulative (?:frequency )?distributions?(?: functions?)?)"
        rf"(?: curves?| {A_CHART})?"
    )
    options = SERIES_ON_AXES - {"y_scale", "layers"}
    counts_rows = is_distribution = is_cumulative = True

    def plot(self, source: Source) -> Plot:
        distribution = Distribution.of(source)
        layers = draw([LayerSpec(Cumulative(distribution), staircase(len(source.all_series)))])
        return source.plot(distribution.axis, proportion_axis(source), layers)

    def topic(self, facts: Facts) -> str:
        return f"cumulative {topics.distribution(facts)}"

    def marks(self, facts: Facts) -> Iterable[str]:
        yield "Curves show the proportion of the values that lie at or below each value of x"

    def heading(self, facts: Facts) -> str:
        return f"Plot of the {self.topic(facts)}"

    def describe(self, facts: Facts) -> Iterable[str]:
        x = alt_text.known_points(facts, facts.layers("line"))[:, 0]
        yield f"The values run from {alt_text.between(facts.along, x.min(), x.max())}"
        medians = [
            " ".join(filter(None, [place_on(facts.along, each.value), unit_of(facts.along.title)]))
            + (f" ({facts.called(each.group)})" if each.group else "")
            for each in facts.named("median")
        ]
        if len(medians) <= MOST_LISTED:
            yield f"The median is {listed(medians)}"
        yield from results.sample_sizes(facts)
