import io

import pytest

from figures.core.spec.data import Data
from figures.core.tables import TableFile, load_table
from proofplate.errors import Refusal


@pytest.fixture(scope="session")
def read():
    def read(content, **data):
        content = content.encode() if isinstance(content, str) else content
        return load_table(Data.parse(data), TableFile("table.csv", content))

    return read


@pytest.fixture(scope="session")
def refusal(read):
    def refusal(content, **data):
        with pytest.raises(Refusal) as caught:
            read(content, **data)
        return caught.value

    return refusal


@pytest.fixture(scope="session")
def column(read):
    """The cells, as the second column of a file with tabs."""

    def column(*cells, name="v", **data):
        rows = "".join(f"r{number}\t{cell}\n" for number, cell in enumerate(cells))
        return read(f"id\t{name}\n{rows}", headerRow=1, **data).columns[1]

    return column


@pytest.fixture(scope="session")
def contents():
    """A table as its names over its rows."""
    return lambda table: [[c.name for c in table.columns], *table.preview(table.row_count)]


@pytest.fixture(scope="session")
def workbook():
    def workbook(prepare=None, **sheets):
        import openpyxl

        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if prepare:
            prepare(book.worksheets[0])
        saved = io.BytesIO()
        book.save(saved)
        return saved.getvalue()

    return workbook
