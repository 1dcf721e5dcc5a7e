"""GraphPad Prism's .pzfx files. Each data table is a sheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from lxml import etree

from figures.core.tables.caveats import Caveat
from figures.core.tables.cells import folded, tidy
from figures.core.tables.files.grid import collect_grid, enforce_size
from figures.core.tables.files.sheet import Sheet
from figures.core.tables.structure.regions import column_letters
from proofplate.errors import Refusal, did_you_mean
from proofplate.wording import counted, quoted, quoted_list

_SUBCOLUMNS = {
    "SD": ["Mean", "SD"],
    "SDN": ["Mean", "SD", "N"],
    "SE": ["Mean", "SEM"],
    "SEN": ["Mean", "SEM", "N"],
    "CV": ["Mean", "%CV"],
    "CVN": ["Mean", "%CV", "N"],
    "low-high": ["Mean", "+Error", "-Error"],
    "upper-lower-limits": ["Mean", "Upper limit", "Lower limit"],
}
_IMPLIED = {"Survival": {"type": "survival"}, "Nested": {"subject": "Subject"}}
# Prism writes a Greek letter as a Latin one in the Symbol font.
_GREEK = str.maketrans("abcdefghiklmnopqrstuwxyzDFGLPQSWXY", "αβχδεφγηικλµνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ")
_RAISED = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d*(?:[eE][-+]?\d+)?")

Element = etree._Element
Columns = list[list[str]]


@dataclass(frozen=True)
class _DataSet:
    title: str
    subcolumns: Columns
    excluded: int


def read_prism(content: bytes, subject: str, wanted: str | int | None) -> Sheet:
    tables = list(_parsed(content, subject).iter("{*}Table", "{*}HugeTable"))
    names = [_title(table) or f"Data {number}" for number, table in enumerate(tables, start=1)]
    index = _chosen(tables, names, subject, wanted)
    table, name = tables[index], names[index]
    keys, sets = _keys(table, name), _data_sets(table)
    if not sets:
        raise Refusal(f"The Prism table {quoted(name)} is empty.", field="data.sheet")
    height = max(len(cells) for each in (*keys, *sets) for cells in each.subcolumns)
    enforce_size(height, height * sum(len(each.subcolumns) for each in (*keys, *sets)))

    kind, form = table.get("TableType"), table.get("YFormat", "replicates")
    if form not in {"replicates", "text", *_SUBCOLUMNS}:
        raise _unknown(name, form)
    if not keys and height > 1 and kind in {"TwoWay", "Contingency", "PartsOfWhole"}:
        keys = [_DataSet("Row", [[f"Row {number + 1}" for number in range(height)]], 0)]
    rows: Iterator[list[str]]
    if kind == "Survival":
        rows = _survival_rows(keys, sets)
    elif kind == "Nested":
        rows = _nested_rows(sets)
    else:
        rows = _wide_rows(keys, sets, _SUBCOLUMNS.get(form))
    note = f"Read the table {quoted(name)} of the Prism file."
    if wanted is None and (others := names[:index] + names[index + 1 :]):
        note += f" It also has {quoted_list(others)}; choose with data.sheet."
    return Sheet(
        collect_grid(enumerate(rows, start=1)),
        [note],
        is_workbook=True,
        name=name,
        names=names,
        caveats={each.title: _excluded(each) for each in (*keys, *sets) if each.excluded},
        groups=[] if kind in _IMPLIED else [each.title for each in sets],
        implied=_IMPLIED.get(kind or "", {}),
        header_rows=2 if form in _SUBCOLUMNS else 1,
    )


def _parsed(content: bytes, subject: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError:
        root = None
    # Prism writes no DOCTYPE, and the entities that one declares would be read as empty cells.
    if root is None or root.getroottree().docinfo.doctype:
        raise Refusal(
            f"{subject} starts like a Prism file, but is cut off or damaged.",
            field="data",
            suggestion="Save it from Prism as .pzfx again.",
        )
    return root


def _chosen(tables: list[Element], names: list[str], subject: str, wanted: str | int | None) -> int:
    if not tables:
        raise Refusal(f"{subject} is a Prism file without data tables.", field="data")
    if wanted is None:
        return next((index for index, table in enumerate(tables) if _data_sets(table)), 0)
    text = str(wanted).strip()
    found = [index for index, name in enumerate(names) if folded(name) == folded(text)]
    is_position = text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(names)
    if is_position and (isinstance(wanted, int) or not found):
        return int(text) - 1
    if not found:
        raise Refusal(
            f"{subject} has no table {quoted(text)}. Its tables are {quoted_list(names, 50)}.",
            field="data.sheet",
            suggestion=did_you_mean(text, names),
        )
    return found[0]


def _unknown(name: str, form: str) -> Refusal:
    return Refusal(
        f"The Prism table {quoted(name)} has a format that cannot be read ({quoted(form)}).",
        field="data.sheet",
        suggestion="Export that table from Prism as CSV.",
    )


def _text(element: Element) -> str:
    parts = [element.text or ""]
    for child in element:
        parts += [_text(child), child.tail or ""]
    text, tag = "".join(parts), str(element.tag).rpartition("}")[2].lower()
    if element.get("Face") == "Symbol":
        return text.translate(_GREEK)
    return " " if tag == "br" else text.translate(_RAISED) if tag == "sup" else text


def _title(element: Element) -> str:
    title = element.find("{*}Title")
    return "" if title is None else tidy(_text(title))


def _data_set(column: Element, untitled: str, *, holds_numbers: bool = True) -> _DataSet:
    subcolumns, excluded = [], 0
    for subcolumn in column.iterfind("{*}Subcolumn"):
        cells = []
        for cell in subcolumn.iterfind("{*}d"):
            text = _text(cell).strip()
            if text and cell.get("Excluded") == "1":
                text, excluded = "", excluded + 1
            if holds_numbers and _NUMBER.fullmatch(text):
                text = text.replace(",", ".").removesuffix(".")
            cells.append(text)
        subcolumns.append(cells)
    return _DataSet(_title(column) or untitled, subcolumns, excluded)


def _is_filled(data_set: _DataSet) -> bool:
    return bool(data_set.excluded) or any(map(any, data_set.subcolumns))


def _data_sets(table: Element) -> list[_DataSet]:
    sets = [
        _data_set(column, f"Data Set-{column_letters(number)}")
        for number, column in enumerate(table.iterfind("{*}YColumn"), start=1)
    ]
    return list(filter(_is_filled, sets))


def _keys(table: Element, name: str) -> list[_DataSet]:
    """X, then the rows' titles, where the table has them."""
    form = table.get("XFormat", "none")
    if form not in {"none", "numbers", "error", "date", "time", "series", "text"}:
        raise _unknown(name, form)
    # XColumn holds a date as the time since the first one.
    x = table.find("{*}XAdvancedColumn") if form in {"date", "time"} else None
    x = table.find("{*}XColumn") if x is None else x
    titles = table.find("{*}RowTitlesColumn")
    found = []
    if x is not None:
        values = _data_set(x, "Time" if table.get("TableType") == "Survival" else "X")
        found.append(_DataSet(values.title, values.subcolumns[:1], values.excluded))
        found.append(_DataSet(f"{values.title} error", values.subcolumns[1:2], 0))
    if titles is not None:
        found.append(_data_set(titles, "Row", holds_numbers=False))
    return list(filter(_is_filled, found))


def _wide_rows(
    keys: list[_DataSet], sets: list[_DataSet], parts: list[str] | None
) -> Iterator[list[str]]:
    columns = [[*[""] * bool(parts), key.title, *key.subcolumns[0]] for key in keys]
    for each in sets:
        if parts:
            named = zip(parts, each.subcolumns, strict=False)
            columns += [[each.title, part, *cells] for part, cells in named]
        else:
            filled = [cells for cells in each.subcolumns if any(cells)] or [[]]
            columns += [[each.title, *cells] for cells in filled]
    return map(list, zip_longest(*columns, fillvalue=""))


def _survival_rows(keys: list[_DataSet], sets: list[_DataSet]) -> Iterator[list[str]]:
    """Prism has a column for each group, with 1 for an event and 0 for a censored time."""
    yield [*(key.title for key in keys), "Group", "Event"]
    for each in sets:
        columns = [*(key.subcolumns[0] for key in keys), each.subcolumns[0]]
        for *cells, event in zip_longest(*columns, fillvalue=""):
            if event:
                yield [*cells, each.title, event]


def _nested_rows(sets: list[_DataSet]) -> Iterator[list[str]]:
    """Each subcolumn is one subject, measured several times."""
    yield ["Group", "Subject", "Value"]
    for each in sets:
        for number, cells in enumerate(each.subcolumns, start=1):
            yield from ([each.title, f"{each.title} {number}", cell] for cell in cells if cell)


def _excluded(data_set: _DataSet) -> Caveat:
    count = data_set.excluded
    text = (
        f"{counted(count, 'value')} of {data_set.title}, marked as excluded in the data, "
        f"{'is' if count == 1 else 'are'} left out"
    )
    return Caveat("left_out", text, count)
