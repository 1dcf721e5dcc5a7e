"""What a choropleth shows: each region of the table, with its outlines and its one value."""

from dataclasses import replace
from math import isnan

import numpy as np

from figures.core.arrays import Rows
from figures.core.graphics.text.prose import number, within_sentence
from figures.core.kinds.map.ambiguous_names import (
    assumed,
    refuse_states_as_countries,
    with_congo_settled,
)
from figures.core.kinds.map.content import Content, Measure
from figures.core.kinds.map.join import Join, join, region_names
from figures.core.kinds.map.repeats import combined, first_clash, question
from figures.core.kinds.map.source import MAX_LABELS, Source
from figures.core.spec.chart import Aggregate
from figures.core.spec.limits import at_most
from figures.core.stats.aggregates import METHODS
from figures.core.tables import Column
from figures.core.tables.caveats import Caveat
from proofplate.errors import Refusal
from proofplate.wording import counted, listed, quoted_list


def read_regions(source: Source) -> tuple[Content, Rows]:
    column, value = source.column("region", quietly=True), source.column("value")
    names, notes = region_names(column)
    joined = join(names, source.features, source.options.key)
    if not joined.matched:
        raise _nothing_joined(column, joined)
    if source.features is None:
        refuse_states_as_countries(column, joined)
        joined = with_congo_settled(source, column, joined)
    # Several names may mean one region, and one name may have several outlines.
    first_outlines = {name: places[0] for name, places in joined.matches.items() if places}
    firsts = np.array([first_outlines.get(name, -1) for name in names])
    rows = np.flatnonzero(firsts >= 0)
    known, owners = np.unique(firsts[rows], return_inverse=True)
    tabled = {o: name for name in sorted(first_outlines) for o in joined.matches[name]}
    regions = np.array(sorted(tabled), dtype=np.intp)
    items = np.searchsorted(known, [first_outlines[tabled[o]] for o in regions.tolist()])

    by = f"the geometry's {joined.key!r}" if joined.key else "the world's countries"
    rest = f" Not drawn: {quoted_list(joined.unmatched, 100)}." if joined.unmatched else ""
    counts = f"{joined.matched:,} of {counted(len(joined.matches), 'region')}"
    source.notes += [*notes, f"Joined {counts} in {column.name!r} to {by}.{rest}"]
    is_nameless = np.array(names) == ""
    source.leave_out(int(is_nameless.sum()), "name no region", "names no region")
    if joined.unmatched:
        text = f"Not shown, for want of an outline: {listed(sorted(joined.unmatched))}"
        source.caveats.append(Caveat("left_out", text, int(((firsts < 0) & ~is_nameless).sum())))
    source.caveats += assumed(joined)
    color = _by_region(source, column, value, rows, owners)
    nameless = column.lines[is_nameless & ~value.missing]
    content = Content(
        source.features,
        regions=regions,
        owners=items,
        join=joined,
        names=_outline_names(source, joined, column, tabled),
        nameless=[f"{column.conventions.place} {line}" for line in nameless],
        color=replace(color, values=color.values[items]),
        labels=_labels(source, color, rows, owners, items),
    )
    return content, rows


def _by_region(source: Source, region: Column, value: Column, rows: Rows, owners: Rows) -> Measure:
    """One value for each of the table's regions."""
    how, firsts = source.options.aggregate, np.unique(owners, return_index=True)[1]
    if how == "count":
        title = source.title(value, "value", counts=True)
        is_missing = value.missing[rows] & (value is not region)
        measure = Measure(title, np.where(is_missing, np.nan, 1))
    else:
        measure = source.measure("value", rows)
    if how and measure.names is not None:
        raise Refusal(
            f"The values of {value.name!r} are drawn as names, which have no {METHODS[how]}.",
            field="map.aggregate",
            suggestion="Keep one row for each region with data.where, or count the rows.",
        )
    repeats = len(rows) - len(firsts)
    if how and (repeats or how == "count"):
        values, caveat = combined(measure.values, owners, how)
        source.caveats.append(caveat)
        source.leave_out(int(np.isnan(measure.values).sum()), "lack a value", "lacks a value")
        title = measure.title
        if how != "count" and source.options.value_label is None:
            title = replace(title, text=_named(source, title.text, how))
        return Measure(title, values)
    if repeats:
        pair = first_clash(value, rows, owners)
        # Two rows of one case each are two cases.
        if pair is None and measure.title.exemption == "a count":
            pair = rows[owners == np.bincount(owners).argmax()][:2]
        if pair is not None:
            raise question(source.table, region, value, rows, owners, pair)
        text = f"An area's value is drawn once, though {counted(repeats, 'row')} "
        source.caveats.append(Caveat("combined", f"{text}repeat{'s' * (repeats == 1)} it", repeats))
    return replace(measure, values=measure.values[firsts])


def _named(source: Source, title: str, how: Aggregate) -> str:
    """The title, with how the rows were combined: "Mean mass (g)"."""
    word, constraints = "total" if how == "sum" else METHODS[how], source.spec.constraints
    word = word.removeprefix("arithmetic ")
    if title.casefold().startswith(word):
        return title
    is_fixed = any(
        each in title for each in [*constraints.must_not_change, *constraints.must_include]
    )
    return f"{word.capitalize()} {title if is_fixed else within_sentence(title)}"


def _labels(
    source: Source, color: Measure, rows: Rows, owners: Rows, items: Rows
) -> dict[int, str]:
    """By item."""
    firsts = rows[np.unique(owners, return_index=True)[1]]
    if source.options.label and len(firsts) < len(rows):
        label, region = source.column("label"), source.column("region")
        if label is not region and label is source.column("value") and source.options.aggregate:
            at_most(len(items), MAX_LABELS, "labels", "map.label", figure="map")
            values = color.values[items].tolist()
            return {item: number(each) for item, each in enumerate(values) if not isnan(each)}
        if label is not region and first_clash(label, rows, owners) is not None:
            raise Refusal(
                f"The rows of one region differ in {label.name!r}, and it has one label.",
                field="map.label",
            )
    return source.labels(firsts[items])


def _outline_names(
    source: Source, joined: Join, column: Column, tabled: dict[int, str]
) -> list[str]:
    """A reader knows Alaska better than 02 or AK."""
    properties = source.features.values if source.features else {}
    named = [values for key, values in properties.items() if key.casefold() in {"name", "nom"}]
    if named or not source.features or column.kind != "text":
        return named[0] if named else joined.names
    return [tabled.get(outline, name) for outline, name in enumerate(joined.names)]


def _nothing_joined(column: Column, joined: Join) -> Refusal:
    known = f"The geometry's {joined.key!r} holds {quoted_list(joined.names, 3)}."
    return Refusal(
        f"No value of {column.name!r} ({quoted_list(joined.unmatched, 3)}) names an outline.",
        field="map.region",
        suggestion=f"{known} Set map.key to the property that the table uses."
        if joined.key
        else "Only countries are bundled; give other outlines as map.geometry.",
    )
