"""`chart.layers`: further charts on the same axes."""

from figures.core.spec.chart import Chart, ChartOptions, Overlay

_INHERITED = ("type", "x", "y", "group", "subject")
_OF_X = ("x_label", "x_scale", "x_range")
_OF_Y = ("y_label", "y_scale", "y_range")


def charts_of(chart: Chart) -> list[Chart]:
    """The chart itself, then each of its layers as a complete chart."""
    if not chart.layers:
        return [chart]
    own = chart.model_copy(update={"layers": []})
    return [own, *(_completed(layer, chart) for layer in chart.layers)]


def _completed(layer: Overlay, chart: Chart) -> Chart:
    values = {name: getattr(layer, name) for name in ChartOptions.model_fields}
    for name in _INHERITED:
        values[name] = getattr(chart, name) if values[name] is None else values[name] or None
    shared = (*_OF_X, *(() if layer.axis == "right" else _OF_Y), "facet")
    return Chart.model_construct(**values | {name: getattr(chart, name) for name in shared})
