"""One small figure from each engine, which loads its libraries, fonts and data."""

from figures.examples import example_request, example_table
from figures.export.bundle import bundle
from figures.pipeline import Outcome, make_figure
from figures.spec.request import FigureRequest
from figures.tables import TableFile

_DIAGRAM = {"diagram": {"source": "flowchart LR\n  Make --> Check"}}
_MAP = {"data": {"rows": [{"country": "Peru", "cases": 1}]}, "map": {}}


def drawn_examples() -> dict[str, Outcome]:
    chart = make_figure(example_request(), {"data": TableFile(*example_table())})
    bundle(chart)
    return {
        "chart": chart,
        "diagram": make_figure(FigureRequest.parse(_DIAGRAM)),
        "map": make_figure(FigureRequest.parse(_MAP)),
    }
