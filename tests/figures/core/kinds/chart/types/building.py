"""A chart's plot and statistics, without the drawing."""

from figures.core.kinds.chart.build import build_plot
from figures.core.pipeline import prepare
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile
from figures.core.tables.loading import load_table


def built(chart, table, **data):
    file = TableFile("table.csv", table.encode())
    _, prepared = prepare(FigureRequest.parse({"chart": chart, "data": data}), {"data": file})
    return build_plot(prepared.spec, load_table(prepared.spec.data, file))


def numbers(found):
    return {(each.name, each.group): each.value for each in found.evidence.statistics}


def layers(found, role):
    return [layer for layer in found.plot.layers if layer.role == role]
