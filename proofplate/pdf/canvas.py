"""A reportlab canvas that embeds every font it lists and gives the same bytes every time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from reportlab import rl_config
from reportlab.pdfgen.canvas import Canvas

from proofplate.pdf.fonts import find_default

rl_config.useA85 = 0  # ASCII streams are a quarter larger, and slow to write
rl_config.shapeChecking = 0  # a debugging aid, which validates every attribute as it is set

CREATOR = "Proofplate"
# A font file is read through one shared cursor while it is subset.
writing_lock = threading.RLock()


def pdf_options() -> dict[str, Any]:
    # Without an initial font, reportlab lists a Helvetica that it does not embed.
    return {"invariant": 1, "initialFontName": find_default().face().pdf_name}


@contextmanager
def write_pdf(target: IO[bytes], size: tuple[float, float], *, title: str) -> Iterator[Any]:
    """Give a canvas of `size` points, and save it to `target` on leaving."""
    with writing_lock:
        canvas = Canvas(target, pagesize=size, **pdf_options())
        canvas.setTitle(title)
        canvas.setAuthor("")
        canvas.setSubject("")
        canvas.setCreator(CREATOR)
        yield canvas
        canvas.save()
