"""The cells whose number format changes what they mean: 95%, 30:00:00 and 007.

calamine gives values without their formats, and does not say which rows are hidden.
This runs in the workbook's own process, and lies
outside `tables` so that the process need not import NumPy.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from decimal import Decimal

from lxml import etree

Shown = dict[tuple[int, int], str]
"""Text by row and column, counted from 0."""

_BUILT_IN = {9: "0%", 10: "0%", 20: "h:mm", 21: "h:mm:ss", 45: "mm:ss", 46: "[h]", 47: "mm:ss"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]', re.IGNORECASE)
_LONGEST_DURATION = 3660
"""In days. A larger number under h:mm is a date whose day is hidden."""
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def shown_cells(content: bytes, sheet: str) -> Shown:
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return dict(_in_xls(content, sheet))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        if "xl/workbook.bin" in names:
            raise NotImplementedError("xlsb")
        if "xl/styles.xml" in names:
            return dict(_in_xlsx(archive, sheet))
        return dict(_in_ods(archive.read("content.xml"), sheet)) if "content.xml" in names else {}


def hidden_rows(content: bytes, sheet: str) -> list[int]:
    """Those of an xlsx sheet, counted from 1. A filter hides them too."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return []
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return []
        cells = archive.read(_sheet_path(archive, sheet))
    if b' hidden="' not in cells:
        return []
    rows = re.findall(rb'<(?:\w+:)?row [^<>]*hidden="(?:1|true)"[^<>]*>', cells)
    return [int(match[1]) for row in rows if (match := re.search(rb' r="(\d+)"', row))]


def clock(seconds: float) -> str:
    minutes, seconds_left = divmod(round(abs(seconds), 3), 60)
    text = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds_left:06.3f}".removesuffix(".000")
    return f"-{text}" if seconds < 0 else text


def _meaning(code: str) -> str | None:
    """One of "%", "clock", and the zeros that pad an identifier."""
    code = _LITERAL.sub("", code).partition(";")[0].strip().lower()
    if "%" in code:
        return "%"
    if re.fullmatch(r"00+", code):
        return code
    is_clock = re.fullmatch(r"[\[\]hms:.0 ]+", code) and re.search(r"[hs]|\[m", code)
    return "clock" if is_clock else None


def _shown(value: float, meaning: str) -> str | None:
    if meaning == "%":
        # Decimal, because 0.07 * 100 is 7.000000000000001.
        return f"{Decimal(f'{value:.15g}').scaleb(2):f}%"
    if meaning == "clock":
        return clock(value * 86_400) if abs(value) < _LONGEST_DURATION else None
    return f"{value:0{len(meaning)}.0f}" if value >= 0 and value.is_integer() else None


def _parsed(content: bytes) -> etree._Element:
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False))


def _in_xlsx(archive: zipfile.ZipFile, sheet: str) -> Iterator[tuple[tuple[int, int], str]]:
    styles = _parsed(archive.read("xl/styles.xml"))
    codes = _BUILT_IN | {
        int(each.get("numFmtId", 0)): each.get("formatCode", "")
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    meanings = {
        str(index): meaning
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if (meaning := _meaning(codes.get(int(style.get("numFmtId", 0)), "")))
    }
    if not meanings:
        return
    line = 0
    with archive.open(_sheet_path(archive, sheet)) as stream:
        for _, row in etree.iterparse(stream, tag="{*}row", resolve_entities=False):
            line, column = int(row.get("r", line + 1)), -1
            for cell in row:
                column = _column_index(name) if (name := cell.get("r")) else column + 1
                meaning = meanings.get(cell.get("s", "0"))
                value = meaning and cell.get("t", "n") == "n" and cell.findtext("{*}v")
                if meaning and value and (text := _shown(float(value), meaning)):
                    yield (line - 1, column), text
            row.clear()


def _sheet_path(archive: zipfile.ZipFile, name: str) -> str:
    sheets = _parsed(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    [sheet] = [each for each in sheets if each.get("name") == name]
    links = _parsed(archive.read("xl/_rels/workbook.xml.rels"))
    [target] = [each.get("Target", "") for each in links if each.get("Id") == _link_of(sheet)]
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _link_of(sheet: etree._Element) -> str | None:
    return next((value for key, value in sheet.items() if key.endswith("}id")), None)


def _column_index(reference: str) -> int:
    index = 0
    for letter in reference.rstrip("0123456789").upper():
        index = index * 26 + ord(letter) - ord("A") + 1
    return index - 1


def _in_ods(content: bytes, sheet: str) -> Iterator[tuple[tuple[int, int], str]]:
    """OpenDocument keeps each cell's type, and the text that it shows."""
    if not re.search(rb'value-type="(?:percentage|time)"|<text:p>0\d+<', content):
        return
    line = 0
    rows = etree.iterparse(io.BytesIO(content), tag=f"{_TABLE}table-row", resolve_entities=False)
    for _, row in rows:
        if next(row.iterancestors(f"{_TABLE}table")).get(f"{_TABLE}name") == sheet:
            column, height = 0, int(row.get(f"{_TABLE}number-rows-repeated", 1))
            for cell in row:
                width = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if text := _shown_in_ods(cell):
                    for down in range(height):
                        yield from (((line + down, column + on), text) for on in range(width))
                column += width
            line += height
        row.clear()


def _shown_in_ods(cell: etree._Element) -> str | None:
    kind, text = cell.get(f"{_OFFICE}value-type"), cell.findtext("{*}p") or ""
    if kind == "percentage":
        return _shown(float(cell.get(f"{_OFFICE}value", "nan")), "%")
    if time := re.fullmatch(r"PT(\d+)H(\d+)M([\d.]+)S", cell.get(f"{_OFFICE}time-value", "")):
        return _shown((int(time[1]) * 3600 + int(time[2]) * 60 + float(time[3])) / 86_400, "clock")
    if kind == "float" and re.fullmatch(r"0\d+", text):
        return _shown(float(cell.get(f"{_OFFICE}value", "nan")), "0" * len(text))
    return None


def _in_xls(content: bytes, sheet: str) -> Iterator[tuple[tuple[int, int], str]]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO()
    )
    codes = {key: each.format_str or "" for key, each in book.format_map.items()} | _BUILT_IN
    meanings = [_meaning(codes.get(style.format_key, "")) for style in book.xf_list]
    for line, row in enumerate(book.sheet_by_name(sheet).get_rows()):
        for column, cell in enumerate(row):
            meaning = isinstance(cell.value, float) and meanings[cell.xf_index]
            if meaning and (text := _shown(cell.value, meaning)):
                yield (line, column), text
