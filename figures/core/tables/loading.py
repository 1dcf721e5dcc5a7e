"""From a request's `data` to the table that is drawn."""

from collections.abc import Sequence
from dataclasses import replace

from figures.core.spec.data import Cell, Data, Series
from figures.core.spec.request import FigureRequest
from figures.core.tables.assembly import assemble_json
from figures.core.tables.cells import encode, tidy, value_text
from figures.core.tables.column import Categories
from figures.core.tables.files.json_rows import columns_of_objects
from figures.core.tables.reading import read_table
from figures.core.tables.shaping import filter_rows, order_values, rename_values
from figures.core.tables.table import Table, TableFile
from proofplate.errors import Refusal
from proofplate.wording import counted, quoted

_CHART_COLUMNS = (
    *("group", "value", "size", "color", "label", "subject", "event"),
    *("error_column", "se", "lower", "upper"),
)
_MAP_COLUMNS = ("lon", "lat", "region", "value", "size", "label")


def load_table(data: Data, file: TableFile | None, wanted: Sequence[str] = ()) -> Table:
    """The table from `file`, `data.rows` or `data.series`: filtered, renamed and ordered.

    `wanted` are the columns that the request names. They can settle which table it means.
    """
    return shaped(whole_table(data, file, wanted), data)


def named_columns(request: FigureRequest) -> list[str]:
    chart, drawn = request.chart, request.map
    names: list[str | None] = []
    for each in (chart, *chart.layers):
        names += [each.x, *each.y_columns, *(getattr(each, option) for option in _CHART_COLUMNS)]
    names += chart.facet_columns
    names += [chart.annotation_bar] if isinstance(chart.annotation_bar, str) else []
    names += [getattr(drawn, option) for option in _MAP_COLUMNS] if drawn else []
    return list(dict.fromkeys(filter(None, [*names, *request.data.where])))


def shaped(whole: Table, data: Data) -> Table:
    filtered = filter_rows(whole, data.where)
    return order_values(rename_values(filtered, data.rename, whole), data, whole)


def whole_table(data: Data, file: TableFile | None, wanted: Sequence[str]) -> Table:
    if file is not None:
        return read_table(file, data, wanted)
    if data.rows is not None:
        return assemble_json(columns_of_objects(data.rows), data, "data.rows", [])
    if data.series:
        return _long_table(data)
    raise Refusal(
        "A chart needs data, and the request has none. Proofplate never makes data up.",
        field="data",
        suggestion="Give a table as data.file or data.dataset, or values as data.rows or "
        "data.series.",
    )


def _long_table(data: Data) -> Table:
    columns: dict[str, list[str]] = {"series": [], "x": [], "y": []}
    names: set[str] = set()
    for index, series in enumerate(data.series):
        name, field = tidy(series.name) or f"Series {index + 1}", f"data.series.{index}"
        if name in names:
            raise Refusal(f"Two series are named {quoted(name)}.", field=f"{field}.name")
        names.add(name)
        x, y = _points(series, data, name, field)
        columns["series"] += [name] * len(y)
        columns["x"] += map(value_text, x)
        columns["y"] += map(value_text, y)
    if len(data.labels) == len(columns["x"]) and all(each.values is None for each in data.series):
        columns["label"] = list(map(value_text, data.labels))
    table = assemble_json(columns, data.model_copy(update={"columns": None}), "data.series", [])
    # A series' name is text and keeps its place, even if it is "2024" or "NA".
    groups = Categories(*encode(columns["series"]))
    named = replace(table.columns[0], kind="text", values=None, groups=groups, notes=[])
    return replace(table, columns=[named, *table.columns[1:]])


def _points(series: Series, data: Data, name: str, field: str) -> tuple[list[Cell], list[Cell]]:
    x: list[Cell]
    if series.values is None:
        x, y, other = series.x or [], series.y or [], "its x has"
    elif data.labels:
        x, y, other = data.labels, series.values, "data.labels has"
    else:
        return list(range(1, len(series.values) + 1)), series.values
    if len(x) != len(y):
        raise Refusal(
            f"Series {quoted(name)} has {counted(len(y), 'value')}, but {other} {len(x):,}.",
            field=field,
            suggestion="Make them the same length, with null for a missing value.",
        )
    return x, y
