"""Sets paragraphs, tables and pictures onto pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from reportlab.lib.pagesizes import A4
from reportlab.platypus import (
    BaseDocTemplate,
    Frame,
    NextPageTemplate,
    PageBreak,
    PageTemplate,
)

from proofplate.pdf.canvas import CREATOR, pdf_options, writing_lock

Size = tuple[float, float]


@dataclass(frozen=True)
class Section:
    """Starts a page, and runs on to as many as it needs."""

    name: str
    """Its entry in the PDF's outline."""
    blocks: Sequence[Any]
    size: Size = A4


@dataclass(frozen=True)
class Margins:
    side: float
    top: float
    bottom: float


@dataclass(frozen=True)
class Pages:
    pdf: bytes
    first_pages: dict[str, int]
    """By the name of each section."""


def paginate(
    sections: Sequence[Section],
    *,
    title: str,
    margins: Margins,
    decorate: Callable[[Any, Size], None],
) -> Pages:
    """`decorate(canvas, size)` draws each page's header and footer."""
    first_pages: dict[str, int] = {}

    def template(section: Section) -> Any:
        width, height = section.size
        room = width - 2 * margins.side, height - margins.top - margins.bottom

        def on_page(canvas: Any, _document: Any) -> None:
            if section.name not in first_pages:
                first_pages[section.name] = canvas.getPageNumber()
                canvas.bookmarkPage(section.name)
                canvas.addOutlineEntry(section.name, section.name)
            canvas.saveState()
            decorate(canvas, section.size)
            canvas.restoreState()

        frame = Frame(margins.side, margins.bottom, *room, 0, 0, 0, 0)
        return PageTemplate(section.name, [frame], onPage=on_page, pagesize=section.size)

    story = list(sections[0].blocks)
    for section in sections[1:]:
        story += [NextPageTemplate(section.name), PageBreak(), *section.blocks]
    target = BytesIO()
    with writing_lock:
        document = BaseDocTemplate(
            target,
            pagesize=sections[0].size,
            pageTemplates=[template(section) for section in sections],
            title=title,
            author="",
            subject="",
            creator=CREATOR,
            **pdf_options(),
        )
        document.build(story)
    return Pages(target.getvalue(), first_pages)
