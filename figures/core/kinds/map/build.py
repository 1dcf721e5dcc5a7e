"""From a table and a completed `map` to the Content, with a record of what was left out."""

import numpy as np

from figures.core.arrays import Rows
from figures.core.evidence import Evidence
from figures.core.kinds.map.content import Content
from figures.core.kinds.map.degrees import coordinates
from figures.core.kinds.map.geojson import Features
from figures.core.kinds.map.regions import read_regions
from figures.core.kinds.map.source import Source
from figures.core.kinds.map.suspect_coordinates import (
    ask_if_swapped,
    coinciding,
    refuse_crossed,
    unknown_places,
)
from figures.core.kinds.map.unused_options import refuse_unused
from figures.core.spec.normalised import Spec
from figures.core.spec.response import Statistic
from figures.core.tables import Table, source_csv
from figures.core.tables.plotted import Plotted
from proofplate.errors import Refusal


def build_content(spec: Spec, table: Table, features: Features | None) -> tuple[Content, Evidence]:
    source = Source(spec, table, features)
    content, rows = read_regions(source) if source.options.type == "choropleth" else _points(source)
    refuse_unused(source.options, content)
    notes = [*table.notes, *(features.notes if features else []), *source.notes]
    count = Statistic(name="n", group=None, value=len(rows), method="rows on the map")
    if content.is_choropleth:
        drawn = content.count_with_data()
        count = Statistic(name="n", group=None, value=drawn, method="regions with a value")
    used = [table.column(name, "map") for name in source.used]
    caveats = [] if table.is_excerpt else source.caveats
    key = content.join.key if content.join else None
    return content, Evidence(
        list(dict.fromkeys(notes)),
        [count],
        lambda: source_csv(table.take(rows), source.used),
        caveats=list(dict.fromkeys([*table.caveats, *caveats])),
        plotted=Plotted(spec.data, table, rows, used, source.settled, key=key),
    )


def _points(source: Source) -> tuple[Content, Rows]:
    lon, lat = source.column("lon"), source.column("lat")
    if lon is lat:
        raise Refusal("map.lon and map.lat name the same column.", field="map.lat")
    places = np.column_stack([coordinates(lon, "lon"), coordinates(lat, "lat")])
    needed = [lon, lat, *([source.column("size")] if source.options.size else [])]
    rows = np.flatnonzero(~np.any([column.missing for column in needed], axis=0))
    lacking = " or ".join(column.name for column in needed if column.missing.any())
    if not len(rows):
        raise Refusal(f"There is nothing to map: every row lacks {lacking}.", field="data")
    if left_out := source.table.row_count - len(rows):
        source.notes.append(
            f"{len(rows):,} of {source.table.row_count:,} rows are mapped: the others lack "
            f"{lacking}."
        )
        source.leave_out(left_out, "lack a value", "lacks a value")
    is_unknown = unknown_places(places[rows], source.options.at_zero)
    if is_unknown.all():
        raise Refusal("There is nothing to map: every row is at 0°, 0°.", field="map.atZero")
    unknown = "at 0°, 0°, taken as an unknown place,"
    source.leave_out(int(is_unknown.sum()), f"are {unknown}", f"is {unknown}")
    rows = rows[~is_unknown]
    refuse_crossed(lon, lat, places[rows])
    if not source.options.at_sea:
        ask_if_swapped(lon, lat, places[rows])
    source.caveats += coinciding(places[rows])
    content = Content(
        source.features,
        places[rows],
        color=source.measure("color", rows) if source.options.color else None,
        size=source.measure("size", rows) if source.options.size else None,
        labels=source.labels(rows),
    )
    return content, rows
