"""An uploaded SVG or photograph as a panel: as large as its cell allows, in its own shape."""

import re
from dataclasses import dataclass
from functools import partial

from figures.core.evidence import Evidence
from figures.core.graphics.export.files import Files
from figures.core.graphics.geometry import Box
from figures.core.graphics.page import Page
from figures.core.graphics.svg.writer import SvgWriter, Tag
from figures.core.graphics.text.prose import DISCLOSURE, GAP, Draft
from figures.core.kinds.engine import Drawing, Prepared
from figures.core.kinds.panels.artwork import Artwork, draw_artwork, read_artwork
from figures.core.kinds.panels.photographs import Photograph, read_photograph
from figures.core.qa.check import Check
from figures.core.qa.gate import checks_in
from figures.core.qa.subject import Subject
from figures.core.scene.model import Shape
from figures.core.spec.normalised import Spec
from figures.core.tables import TableFile
from proofplate.errors import Refusal

PHOTOGRAPH = "photograph"
_OF_TEXT = {"clipping", "font_size", "glyphs", "spelling", "text_collision", "text_contrast"}
MARKUP = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<|\x1f\x8b")
SAYS_GENERATED = re.compile(rb"digitalsourcetype/(t|compositeWithT)rainedAlgorithmicMedia")


@dataclass(frozen=True)
class PictureSubject(Subject):
    kind = "picture"

    picture: Artwork | Photograph

    def checks(self) -> list[Check]:
        """We know nothing of its data, so only its lettering can be checked."""
        is_drawing = isinstance(self.picture, Artwork)
        return [check for check in checks_in(None) if is_drawing and check.id in _OF_TEXT]

    def draft(self) -> Draft:
        """We cannot see what a picture shows, and say no more than we know."""
        name = f"{DISCLOSURE} image" if self.evidence.generation is not None else "Image"
        caption = self.spec.caption
        return Draft(f"{name} {GAP}", [], [f"{name}: {caption}" if caption else name])


def check_picture(file: TableFile) -> None:
    """Refuse a file that could not be a panel."""
    _read(file.content)


def prepare_picture(spec: Spec, file: TableFile) -> Prepared:
    try:
        picture = _read(file.content)
    except Refusal as refusal:
        refusal.field = "image"
        raise
    notes = _notes_on(picture) if isinstance(picture, Artwork) else list(picture.notes)
    generation = None
    if SAYS_GENERATED.search(file.content):
        generation = {"format": 1, "source": "The uploaded file's metadata says so."}
        notes.append("Its metadata says that it is AI-generated.")
    return Prepared(spec, notes, partial(_draw, picture, Evidence(generation=generation)))


def _read(content: bytes) -> Artwork | Photograph:
    return read_artwork(content) if MARKUP.match(content) else read_photograph(content)


def _notes_on(artwork: Artwork) -> list[str]:
    notes = ["It is redrawn from an SVG made elsewhere, so its data and axes are not checked."]
    if artwork.lost:
        notes.append(f"The SVG has what cannot be redrawn: {'; '.join(artwork.lost)}.")
    if fonts := sorted({run.font for run in artwork.runs if run.font}):
        notes.append(f"Its text, in {', '.join(fonts[:4])[:200]}, is set in our nearest font.")
    return notes


def _draw(picture: Artwork | Photograph, evidence: Evidence, spec: Spec, page: Page) -> Drawing:
    width, height = picture.page.edges[2:] if isinstance(picture, Artwork) else picture.pixels.size
    scale = min(page.width / width, (page.height or page.max_height) / height)
    if isinstance(picture, Artwork):
        scale = min(scale, _largest_legible(picture, page))
    writer = SvgWriter(page.width, height * scale, page.family)
    if isinstance(picture, Artwork):
        draw_artwork(picture, scale, writer, page)
        notes = [f"It is drawn at {scale:.0%} of its own size."]
    else:
        _mount(picture, Box(0, 0, width * scale, height * scale), writer)
        notes = []
    files = Files(writer.finish(), page.dpi)
    return Drawing(PictureSubject(files, spec, page, picture, evidence=evidence), evidence, notes)


def _largest_legible(artwork: Artwork, page: Page) -> float:
    """The scale past which its text or lines would be too heavy, unless small text needs more."""
    sizes = [run.size for run in artwork.runs if not run.rise and run.text.strip()]
    if not sizes:
        return float("inf")
    smallest, largest = page.journal.text_pt
    most = (largest or page.font_size * 1.5) / max(sizes)
    strokes = [each.stroke_width for each in artwork.elements if isinstance(each, Shape)]
    if (heaviest := page.journal.line_pt[1]) and any(strokes):
        most = min(most, heaviest / max(strokes))
    return max(most, smallest / min(sizes))


def _mount(photograph: Photograph, area: Box, writer: SvgWriter) -> None:
    if photograph.jpeg:
        # As a PNG it would be ten times as large.
        writer.image_file(photograph.jpeg, "image/jpeg", area, Tag(PHOTOGRAPH))
    else:
        writer.image(photograph.pixels, area, Tag(PHOTOGRAPH))
