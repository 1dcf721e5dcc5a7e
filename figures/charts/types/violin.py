from figures.charts.plot import Plot
from figures.charts.source import Source
from figures.charts.types import ON_NUMBER_AXES
from proofplate.errors import Refusal

OPTIONS = ON_NUMBER_AXES


def build(source: Source) -> Plot:
    raise Refusal("This version has no violin charts.", field="chart.type")
