"""Tables as people save them, read into typed columns with a record of what was assumed."""

from figures.tables.column import Categories, Column, Kind
from figures.tables.loading import load_table
from figures.tables.reading import read_table
from figures.tables.source_data import source_csv
from figures.tables.table import Table, TableFile

__all__ = [
    "Categories",
    "Column",
    "Kind",
    "Table",
    "TableFile",
    "load_table",
    "read_table",
    "source_csv",
]
