"""From a file to a Table. The file's content decides its format, never its name."""

import re

from figures.spec.data import Reading
from figures.tables.assembly import assemble, assemble_json, own_markers
from figures.tables.column import Conventions
from figures.tables.decoding import decode
from figures.tables.json_rows import is_json, read_json
from figures.tables.layout import find_layout
from figures.tables.sheet import Sheet
from figures.tables.table import Table, TableFile
from figures.tables.text_files import read_text
from figures.tables.wording import quoted
from proofplate import limits
from proofplate.errors import Refusal

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")
_MOST_KEPT_CELLS = 100_000
_MOST_KEPT_CHARACTERS = 2_000_000  # A small workbook can unpack to far more.
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|table|svg)\b", re.IGNORECASE)


def read_table(file: TableFile, reading: Reading) -> Table:
    """A small table stays with its file, so that asking for it again costs nothing."""
    options = reading.model_dump_json(include=set(Reading.model_fields))
    if (table := file.readings.get(options)) is None:
        table = _read(file, reading)
        if _is_small(table):
            file.readings.clear()
            file.readings[options] = table
    return table


def _is_small(table: Table) -> bool:
    if table.row_count * len(table.columns) > _MOST_KEPT_CELLS:
        return False
    names = (name for each in table.columns if each.groups for name in each.categories().names)
    return sum(map(len, names)) <= _MOST_KEPT_CHARACTERS


def _read(file: TableFile, reading: Reading) -> Table:
    subject = f"The file {quoted(file.name)}" if file.name else "The table"
    limits.UPLOAD_MB.enforce(len(file.content) / limits.MEGABYTE, subject, field="data")
    if file.content.startswith(_WORKBOOK_SIGNATURES):
        from figures.tables.workbooks import read_workbook

        return _table_in(read_workbook(file.content, subject, reading.sheet), reading, subject)

    text, encoding = decode(file.content, subject)
    if not text or text.isspace():
        raise Refusal(f"{subject} is empty.", field="data")
    if reading.sheet not in {None, 1, "1"}:
        raise Refusal(f"{subject} is not a workbook, so it has no sheets.", field="data.sheet")
    if _MARKUP.match(text):
        raise Refusal(
            f"{subject} is a web page or XML, not a table.",
            field="data",
            suggestion="If a spreadsheet opens it, save it from there as CSV or xlsx.",
        )
    if is_json(text):
        columns, notes = read_json(text, subject)
        del text
        return assemble_json(columns, reading, subject, notes)
    sheet = read_text(text, encoding, subject, reading.header_row)
    del text  # It can be 200 MB, and the columns are about to need the room.
    return _table_in(sheet, reading, subject)


def _table_in(sheet: Sheet, reading: Reading, subject: str) -> Table:
    missing = own_markers(reading)
    layout = find_layout(sheet, reading, missing, subject)
    conventions = Conventions(
        sheet.place,
        sheet.separator,
        sheet.is_workbook,
        reading.decimal,
        missing,
        reading.date_order,
    )
    return assemble(
        layout.names,
        lambda index: layout.body.column(index).tolist(),
        layout.body.lines,
        conventions,
        sheet.notes + layout.notes,
        layout.units,
    )
