"""Tables as people save them, read into typed columns with a record of what was assumed.

Start with `reading.py`, which takes a file through the first three of these steps.

1. `files/` turns bytes into rows of text.
2. `structure/` finds the table among them, and parts its data from titles, headers and totals.
3. `assembly` makes each column, with its type from `values/` and its label and unit from `names/`.
4. `loading` applies the request's `where`, `rename` and `order`, which are in `shaping`.

Charts and maps use the other modules here: `table`, `column`, `traits`, `caveats` and so on.
"""

from figures.core.tables.column import Categories, Column, Kind
from figures.core.tables.loading import load_table, named_columns
from figures.core.tables.reading import read_table
from figures.core.tables.sheet_preview import Survey, survey
from figures.core.tables.source_data import source_csv
from figures.core.tables.table import Table, TableFile
from figures.core.tables.values.ordering import in_natural_order

__all__ = [
    "Categories",
    "Column",
    "Kind",
    "Survey",
    "Table",
    "TableFile",
    "in_natural_order",
    "load_table",
    "named_columns",
    "read_table",
    "source_csv",
    "survey",
]
