import numpy as np

from benchmarks.mutations.changes import COMBINE, after, before, changed, edited, reverse
from benchmarks.mutations.figures import chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

CELLS = chart("heatmap", x="diet", y="strain", value="mass_g")
SORTED = CELLS.with_options(aggregate="sum", sort="descending")
LABELLED = CELLS.with_options(valueLabels=True)
CLUSTERED = chart(
    "heatmap",
    x="plant",
    y="diet",
    value="mass_g",
    cluster="both",
    standardize="rows",
    annotationBar="strain",
)
CLUSTER = "chart.statistics.clustering:clustered"
WITH_A_GAP = chart("heatmap", 5, x="diet", y="strain", value="mass_g")
DRAW_CELLS = "chart.drawing.cells:draw_cells"


FAULTS = [
    *usual_faults(CELLS),
    Fault("greatest for mean", CELLS, COMBINE, before(2, lambda _: "max")),
    Fault("colours against the bar", CELLS, DRAW_CELLS, before(4, reverse)),
    Fault(
        "a cell left out",
        CELLS,
        DRAW_CELLS,
        edited("np.unique(levels[known])", "np.unique(levels[known])[1:]"),
    ),
    Fault("numbers in other cells", LABELLED, "chart.printed:in_columns", after(reverse)),
    Fault("a number left out", LABELLED, "chart.printed:in_columns", after(lambda x: x[:-1])),
    Fault("another linkage", CLUSTERED, CLUSTER, edited('"average"', '"complete"')),
    Fault(
        "a tree of other leaves",
        CLUSTERED,
        CLUSTER,
        edited("order.tolist()", "order[::-1].tolist()"),
    ),
    Fault(
        "z-scores by n",
        CLUSTERED,
        "chart.statistics.grid:Standardized.compute",
        edited("ddof=1", "ddof=0"),
    ),
    Fault(
        "groups of other columns",
        CLUSTERED,
        "chart.data.annotation_bar:annotation_bar",
        after(changed(names=reverse)),
    ),
    Fault("columns mirrored", CELLS, DRAW_CELLS, before(1, changed(values=np.fliplr))),
    Fault(
        "names sorted without their cells",
        SORTED,
        "chart.statistics.grid:Reordered.compute",
        edited("[np.ix_(self.rows, self.columns)]", ""),
    ),
    Fault("cells sorted the other way", SORTED, "chart.data.sorting:order_of", after(reverse)),
    Fault(
        "totals called means",
        SORTED,
        "chart.statistics.aggregates:value_axis",
        edited("_LABELS[how]", "'Mean'"),
    ),
    Fault(
        "the grey of gaps over the cells",
        WITH_A_GAP,
        "chart.marks.areas:Tiles.draw",
        after(reverse),
    ),
    Fault(
        "the grey of gaps left out",
        WITH_A_GAP,
        "chart.drawing.draw:Canvas._draw_layer",
        lambda true, canvas, layer, placed: layer.role == "no-data" or true(canvas, layer, placed),
    ),
]
