"""A reportlab canvas that embeds every font it lists and gives the same bytes every time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from reportlab import rl_config
from reportlab.pdfgen.canvas import Canvas

from proofplate.pdf.fonts import find_default

rl_config.useA85 = 0  # ASCII streams are a quarter larger, and slow to write

# A font file is read through one shared cursor while it is subset.
_writing = threading.RLock()


@contextmanager
def write_pdf(target: IO[bytes], size: tuple[float, float], *, title: str) -> Iterator[Any]:
    """Give a canvas of `size` points, and save it to `target` on leaving."""
    with _writing:
        # Without an initial font, reportlab lists a Helvetica that it does not embed.
        canvas = Canvas(
            target, pagesize=size, invariant=1, initialFontName=find_default().face().pdf_name
        )
        canvas.setTitle(title)
        canvas.setAuthor("")
        canvas.setSubject("")
        canvas.setCreator("Proofplate")
        yield canvas
        canvas.save()
