"""What a PDF's page holds, as PDFium finds it."""

from dataclasses import dataclass

import pypdfium2

from figures.core.graphics.export.files import pdfium_lock
from figures.core.graphics.geometry import Box


@dataclass(frozen=True)
class PdfPage:
    page: Box
    text: str
    """As it would be copied out."""
    lettering: list[Box]
    """The bounds of the ink of each piece of text."""
    graphics: list[Box]
    """The bounds of each path, image and gradient, in painting order."""
    has_unembedded_font: bool


def read_pdf(pdf: bytes) -> PdfPage:
    raw = pypdfium2.raw
    lettering: list[Box] = []
    graphics: list[Box] = []
    unembedded = False
    with pdfium_lock, pypdfium2.PdfDocument(pdf) as document:
        page = document[0]
        width, height = page.get_size()
        edges = [raw.FS_FLOAT() for _ in range(4)]
        for index in range(raw.FPDFPage_CountObjects(page)):
            item = raw.FPDFPage_GetObject(page, index)
            is_text = raw.FPDFPageObj_GetType(item) == raw.FPDF_PAGEOBJ_TEXT
            if is_text:
                unembedded |= not raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(item))
            if raw.FPDFPageObj_GetBounds(item, *edges):
                left, bottom, right, top = (edge.value for edge in edges)
                box = Box(left, height - top, right, height - bottom)
                (lettering if is_text else graphics).append(box)
        text = page.get_textpage().get_text_range()
    # PDFium marks a hyphen at the end of a line in one of these two ways.
    text = text.replace("\ufffe", "-").replace("\x02", "-")
    return PdfPage(Box(0, 0, width, height), text, lettering, graphics, unembedded)
