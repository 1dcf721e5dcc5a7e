import numpy as np

from benchmarks.mutations.changes import (
    COMBINE,
    after,
    before,
    changed,
    edited,
    first_part,
    reverse,
)
from benchmarks.mutations.figures import map_of
from benchmarks.mutations.planting import Fault

POINTS = map_of("points", lon="lon", lat="lat", color="mass_g", size="length_mm")
NAMED = map_of("points", lon="lon", lat="lat", color="strain", label="gene")
REGIONS = map_of("choropleth", region="country", value="mass_g", aggregate="mean")
LABELLED = REGIONS.with_options(label="country")
UNITLESS = POINTS.with_options(color="effect", size="se")
MEASURE = "map.source:Source.measure"


FAULTS = [
    Fault(
        "latitudes shifted",
        POINTS,
        "map.degrees:coordinates",
        lambda true, column, option: true(column, option) + 0.1 * (option == "lat"),
    ),
    Fault("values of other rows", POINTS, MEASURE, before(2, reverse)),
    Fault("diameter for area", POINTS, "map.sizing:Sizing.of", after(lambda x: x**2 / x.max())),
    Fault("points off their place", POINTS, "map.view:View.place", after(lambda x: x + 0.3)),
    Fault("names swapped", NAMED, MEASURE, after(changed(names=reverse))),
    Fault("labels of other rows", NAMED, "map.source:Source.labels", before(1, reverse)),
    Fault("median for mean", REGIONS, COMBINE, before(2, lambda _: "median")),
    Fault(
        "another region's colour",
        REGIONS,
        "map.repeats:combined",
        first_part(lambda x: np.roll(x, 1)),
    ),
    Fault(
        "joined to another outline",
        REGIONS,
        "map.join:join",
        after(changed(matches=lambda x: dict(zip(x, [*x.values()][::-1], strict=True)))),
    ),
    Fault(
        "a point left out",
        POINTS,
        "map.markers:draw_points",
        edited("-kinds[:, 0])):", "-kinds[:, 0]))[1:]:"),
    ),
    Fault(
        "a key of sizes mislabelled",
        POINTS,
        "map.keys:Keys._sizes",
        edited("_numerals(values)", "_numerals(values)[::-1]"),
    ),
    Fault(
        "a scale bar too long",
        POINTS,
        "map.compass:scale_bar",
        edited("distance / metres", "1.2 * distance / metres"),
        "scale_bar",
    ),
    Fault(
        "north points south",
        POINTS,
        "map.compass:north_arrow",
        edited("1e-5", "-1e-5"),
        "north_arrow",
    ),
    Fault(
        "the keys' titles swapped",
        UNITLESS,
        "map.keys:Keys._titled",
        edited(
            "measure.title.text, style",
            "(self.content.size if name == 'value' else self.content.color).title.text, style",
        ),
    ),
    Fault(
        "keys in each other's colour",
        NAMED,
        "map.keys:Keys._entries",
        edited("0.85, swatch.color", "0.85, self.shading.swatches[1 - code].color"),
    ),
    Fault(
        "labels beside other points",
        NAMED,
        "map.labels:_points",
        edited("points[item]", "points[item - 1]"),
    ),
    Fault(
        "regions painted in turn",
        REGIONS,
        "map.shading:Shading.colors",
        after(lambda x: np.roll(x, 1, axis=0)),
    ),
    Fault("a colour bar mislabelled", REGIONS, "map.keys:_tick_texts", after(reverse)),
    Fault(
        "a colour bar backwards", REGIONS, "map.keys:Keys._bar", before(1, changed(ramp=reverse))
    ),
    Fault("a mean called a total", REGIONS, "map.regions:_named", before(2, lambda _: "sum")),
    Fault(
        "names on other regions",
        LABELLED,
        "map.regions:_labels",
        after(lambda x: dict(zip(x, np.roll([*x.values()], 1).tolist(), strict=True))),
    ),
]
