"""A figure in a format or at a resolution in which it was not first made."""

from figures.export.files import Files
from figures.journals import Journal
from figures.spec.response import Size
from proofplate import limits
from proofplate.errors import Refusal


def rasterised(svg: bytes, size: Size, journal: Journal, file_format: str, label: str) -> bytes:
    megapixels = size.width_mm * size.height_mm * (journal.dpi / 25.4) ** 2 / 1e6
    limits.IMAGE_MEGAPIXELS.enforce(megapixels, f"At {journal.dpi} dpi, {label}", field="format")
    content = Files(svg, journal.dpi).get(file_format)
    if journal.max_file_mb and len(content) > journal.max_file_mb * limits.MEGABYTE:
        raise Refusal(
            f"As {file_format.upper()}, {label} is over {journal.title}'s "
            f"{journal.max_file_mb:g} MB.",
            field="format",
            suggestion="Make the figure smaller, or export in another format.",
        )
    return content
