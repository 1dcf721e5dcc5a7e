"""Tables as people save them, read into typed columns with a record of what was assumed.

Start with `reading.py`, which takes a file through the first three of these steps.

1. Bytes become rows of text: `decoding`, `text_files`, `workbooks` and `json_rows`.
2. `layout` finds the table among titles and footers, with `profile`, `headers` and `footers`.
3. `inference` makes each column numbers, dates or text; `labels` finds its label and unit.
4. `loading` applies the request's `where`, `rename` and `order`, which are in `shaping`.
"""

from figures.tables.column import Categories, Column, Kind
from figures.tables.loading import load_table
from figures.tables.ordering import in_natural_order
from figures.tables.reading import read_table
from figures.tables.source_data import source_csv
from figures.tables.table import Table, TableFile

__all__ = [
    "Categories",
    "Column",
    "Kind",
    "Table",
    "TableFile",
    "in_natural_order",
    "load_table",
    "read_table",
    "source_csv",
]
