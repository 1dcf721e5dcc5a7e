"""Pages with room left for figures, and the figures' own PDFs set into that room.

A figure is placed, not drawn again: the proofs show the very file that was checked, and thirty
dense figures take no longer than thirty plain ones.
"""

import hashlib
import re
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import pypdfium2
from reportlab.lib.pagesizes import A4
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, Frame

from figures.core.graphics.export.files import pdfium_lock
from figures.core.manuscripts.contents import Plate
from proofplate.pdf.canvas import write_pdf
from proofplate.pdf.typesetting import LINE, MUTED

SIDE, TOP, BOTTOM = 13.5 * mm, 20 * mm, 18 * mm
TEXT_WIDTH = A4[0] - 2 * SIDE
_CLEARANCE = 8 * mm


@dataclass(frozen=True)
class Section:
    """It starts a page, and runs on to as many as it needs."""

    name: str
    blocks: list[Any]
    size: tuple[float, float] = A4


class Slot(Flowable):  # type: ignore[misc]
    """The room for one figure. Once laid out, it knows where that is."""

    def __init__(self, plate: Plate) -> None:
        super().__init__()
        self.plate, self.hAlign = plate, "CENTER"
        self.width, self.height = (
            plate.metadata.size.width_mm * mm,
            plate.metadata.size.height_mm * mm,
        )
        self.page_number, self.corner = 0, (0.0, 0.0)

    @property
    def page_size(self) -> tuple[float, float]:
        """A4, unless the figure needs more: it is never scaled."""
        width = max(A4[0], self.width + 2 * _CLEARANCE)
        return width, max(A4[1], self.height + TOP + BOTTOM + _CLEARANCE)

    def draw(self) -> None:
        self.page_number, self.corner = self.canv.getPageNumber(), self.canv.absolutePosition(0, 0)


@dataclass
class Sheets:
    """`head` and `foot` are paragraphs for every page."""

    title: str
    head: Any
    foot: Any
    first_pages: dict[str, int] = field(default_factory=dict)

    def lay_out(self, sections: list[Section]) -> bytes:
        target = BytesIO()
        with write_pdf(target, A4, title=self.title) as canvas:
            for section in sections:
                canvas.setPageSize(section.size)
                self.first_pages[section.name] = canvas.getPageNumber()
                canvas.bookmarkPage(section.name)
                canvas.addOutlineEntry(section.name, section.name)
                waiting = list(section.blocks)
                while waiting:
                    self._furnish(canvas, *section.size)
                    _fill(canvas, waiting, *section.size)
                    canvas.showPage()
        return target.getvalue()

    def _furnish(self, canvas: Any, width: float, height: float) -> None:
        canvas.saveState()
        for line, y in ((self.head, height - 12 * mm), (self.foot, 9 * mm)):
            line.wrapOn(canvas, width - 2 * SIDE, TOP)
            line.drawOn(canvas, SIDE, y)
        canvas.setStrokeColor(LINE)
        canvas.setLineWidth(0.5)
        canvas.line(SIDE, height - 13 * mm, width - SIDE, height - 13 * mm)
        canvas.setFillColor(MUTED)
        canvas.setFontSize(7.5)
        canvas.drawRightString(width - SIDE, 9 * mm + 2.6, str(canvas.getPageNumber()))
        canvas.restoreState()


def with_figures(pages: bytes, slots: list[Slot]) -> bytes:
    target = BytesIO()
    with pdfium_lock, pypdfium2.PdfDocument(pages) as document:
        for slot in slots:
            with pypdfium2.PdfDocument(_with_own_font_names(slot.plate)) as figure:
                form = figure.page_as_xobject(0, document).as_pageobject()
            form.transform(pypdfium2.PdfMatrix().translate(*slot.corner))
            page = document[slot.page_number - 1]
            page.insert_obj(form)
            page.gen_content()
            page.close()
        document.save(target)
    return _with_fixed_id(target.getvalue(), pages)


def _fill(canvas: Any, waiting: list[Any], width: float, height: float) -> None:
    frame = Frame(SIDE, BOTTOM, width - 2 * SIDE, height - TOP - BOTTOM, 0, 0, 0, 0)
    count = len(waiting)
    while waiting and frame.add(waiting[0], canvas, trySplit=1):
        del waiting[0]
    if not waiting:
        return
    if (parts := frame.split(waiting[0], canvas)) and frame.add(parts[0], canvas, trySplit=1):
        waiting[:1] = parts[1:]
    elif len(waiting) == count:
        raise ValueError("A block of the proofs fits on no page.")


def _with_own_font_names(plate: Plate) -> bytes:
    """reportlab tags every file's subsets alike, and some printers take same for identical."""
    tag = bytes(ord("A") + plate.number // 26**place % 26 for place in range(3))
    return re.sub(rb"(/(?:BaseFont|FontName) /)AAA(?=[A-Z]{3}\+)", rb"\1" + tag, plate.pdf.read())


def _with_fixed_id(pdf: bytes, seed: bytes) -> bytes:
    """PDFium draws the file's identifier at random."""
    body, mark, trailer = pdf.rpartition(b"/ID")
    identifier = b"<%s>" % hashlib.sha256(seed).hexdigest()[:32].encode()
    return body + mark + re.sub(rb"<[0-9A-Fa-f]{32}>", identifier, trailer)
