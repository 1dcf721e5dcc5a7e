"""Tables as people save them, read into typed columns with a record of what was assumed.

Start with `reading.py`, which takes a file through the first three of these steps.

1. Bytes become rows of text: `decoding`, `text_files`, `workbooks`, `prism` and `json_rows`.
2. `blocks` finds a sheet's tables and `choosing` picks one. `layout` parts its data from titles,
   `headers`, `header_rows`, `footers` and `summary_rows`.
3. `inference` makes each column numbers, dates or text; `labels` finds its label and unit; and
   `replicates` finds the columns that belong together. `number_columns`, `missing`, `detection`
   and `spellings` say what odd cells mean.
4. `loading` applies the request's `where`, `rename` and `order`, which are in `shaping`.
"""

from figures.core.tables.column import Categories, Column, Kind
from figures.core.tables.loading import load_table, named_columns
from figures.core.tables.ordering import in_natural_order
from figures.core.tables.reading import read_table
from figures.core.tables.source_data import source_csv
from figures.core.tables.surveying import Survey, survey
from figures.core.tables.table import Table, TableFile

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
