"""Readers that had no part in writing the files."""

import io

from pdfminer.high_level import extract_pages, extract_text
from pdfminer.layout import LTChar, LTContainer, LTFigure
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfparser import PDFParser

MM = 72 / 25.4


def pages_of(pdf):
    return list(extract_pages(io.BytesIO(pdf)))


def text_of(pdf):
    return " ".join(extract_text(io.BytesIO(pdf)).split())


def within(item, kind):
    if isinstance(item, kind):
        yield item
    elif isinstance(item, LTContainer):
        for inner in item:
            yield from within(inner, kind)


def placed_figures(pdf):
    """Each with its page."""
    return [(figure, page) for page in pages_of(pdf) for figure in within(page, LTFigure)]


def size_mm(item):
    return item.width / MM, item.height / MM


def text_sizes(item):
    """In points. The box of a turned letter says nothing of its size, so those are left out."""
    return {round(char.size, 2) for char in within(item, LTChar) if abs(char.matrix[1]) < 1e-6}


def fonts_of(pdf):
    """Each font's name, and whether it is embedded."""
    document = PDFDocument(PDFParser(io.BytesIO(pdf)))
    objects = (document.getobj(number) for table in document.xrefs for number in table.get_objids())
    return [
        (
            font["BaseFont"].name,
            "FontDescriptor" in font and "FontFile2" in font["FontDescriptor"].resolve(),
        )
        for font in objects
        if isinstance(font, dict) and "BaseFont" in font
    ]
