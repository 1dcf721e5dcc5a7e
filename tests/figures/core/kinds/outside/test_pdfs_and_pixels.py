import io
import struct
import zlib

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader

from figures.core.kinds.outside.run import preflight
from figures.core.scene.foreign_pdf import read_foreign_pdf
from figures.core.scene.model import Raster, Shape
from proofplate.errors import Refusal
from tests.figures.core.kinds.outside.samples import bitmap, checked, pdf, saved, svg


def labelled(canvas):
    canvas.drawString(20, 100, "Body mass")


def test_a_pdfs_forms_are_read_at_their_size_on_the_page():
    def draw(canvas):
        canvas.beginForm("panel")
        labelled(canvas)
        canvas.setLineWidth(2)
        canvas.line(0, 20, 100, 20)
        canvas.drawImage(ImageReader(Image.new("RGB", (200, 100), "red")), 0, 30, 72, 36)
        canvas.endForm()
        canvas.translate(30, 0)
        canvas.scale(0.5, 0.5)
        canvas.doForm("panel")

    scene = read_foreign_pdf(pdf(draw), 300).scene
    [text], [line], [raster] = scene.texts, scene.find(Shape), scene.find(Raster)
    assert (text.words, text.runs[0].size, text.runs[0].font) == ("Body mass", 6, "Helvetica")
    assert (text.box.left, text.box.top) == pytest.approx((40.4, 89.7), abs=0.3)
    assert (line.stroke_width, line.box.edges) == (1, (30, 134, 80, 134))
    assert (raster.area.width, raster.stored_size, raster.color.hex) == (36, (200, 100), "#ff0000")


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_text_is_placed_where_a_turned_and_cropped_page_shows_it(rotation):
    document, target = pypdfium2.PdfDocument(pdf(labelled)), io.BytesIO()
    document[0].set_cropbox(10, 30, 210, 130)
    document[0].set_rotation(rotation)
    document.save(target)
    read = read_foreign_pdf(target.getvalue(), 200)
    rows, columns = np.nonzero(np.asarray(read.picture.convert("L")) < 200)
    ink = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    assert read.scene.texts[0].box.edges == pytest.approx(ink, abs=1.5)
    assert np.asarray(read.backdrop).min() == 255


def test_further_pages_keep_a_pdf_from_passing_and_a_lock_is_named():
    def draw(canvas):
        for _ in range(3):
            labelled(canvas)
            canvas.showPage()

    results = checked(pdf(draw, encrypt=StandardEncryption("", "owner")))
    assert (results["clipping"].status, results["file_format"].status) == ("unchecked", "warn")
    assert "other 2 of its pages" in results["clipping"].message


def png_claiming(side):
    header = b"IHDR" + struct.pack(">2I5B", side, side, 8, 2, 0, 0, 0)
    return bitmap()[:12] + header + struct.pack(">I", zlib.crc32(header)) + bitmap()[33:]


def pdf_with(stream, resources=b"", more=b""):
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1"
        b"/Kids[3 0 R]>>endobj\n3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R"
        b"/Resources<<%s>>>>endobj\n4 0 obj<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream "
        b"endobj\n%s\ntrailer<</Root 1 0 R>>\n%%%%EOF" % (resources, len(stream), stream, more)
    )


VAST_IMAGE = pdf_with(
    zlib.compress(b"99 0 0 99 0 0 cm /I Do"),
    b"/XObject<</I 5 0 R>>",
    b"5 0 obj<</Subtype/Image/Width 60000/Height 60000/BitsPerComponent 8/ColorSpace/DeviceGray"
    b"/Length 1>>stream\n0\nendstream endobj",
)
LINES = zlib.compress(b"".join(b"0 %d m 99 %d l S " % (y, y) for y in range(99)))
REFUSED = {
    "empty": (b"", "is empty"),
    "table": (b"a,b\n1,2\n", "not an SVG, PDF"),
    "web page": (b"<html><svg/></html>", "not SVG"),
    "blank SVG": (svg(""), "Nothing is drawn"),
    "cut PDF": (pdf(labelled)[:-200], "damaged or cut off"),
    "garbled PDF": (b"%PDF-1.7\nnothing\n%%EOF", "damaged or cut off"),
    "garbled stream": (pdf_with(LINES[:-40] + b"x" * 8 + LINES[-32:]), "damaged or cut off"),
    "encrypted PDF": (pdf(labelled, encrypt="secret"), "without its password"),
    "vast image in a PDF": (VAST_IMAGE, "PROOFPLATE_MAX_IMAGE_MEGAPIXELS"),
    "cut PNG": (bitmap()[:-90], "damaged or cut off"),
    "cut TIFF": (bitmap("TIFF")[:900], "damaged or cut off"),
    "large PNG": (png_claiming(8000), "PROOFPLATE_MAX_IMAGE_MEGAPIXELS"),
    "vast PNG": (png_claiming(90_000), "PROOFPLATE_MAX_IMAGE_MEGAPIXELS"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(case):
    content, cause = REFUSED[case]
    with pytest.raises(Refusal, match=cause) as refusal:
        preflight("figure", content)
    assert refusal.value.field == "file"


@pytest.mark.slow
def test_a_pdf_that_unpacks_to_more_than_the_limit_is_refused(monkeypatch):
    monkeypatch.setenv("PROOFPLATE_MAX_UNPACKED_MB", "10")
    packer = zlib.compressobj(1)
    stream = b"".join(packer.compress(b" " * 1_000_000) for _ in range(300)) + packer.flush()
    with pytest.raises(Refusal, match="PROOFPLATE_MAX_UNPACKED_MB"):
        preflight("bomb.pdf", pdf_with(stream))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (bitmap(dpi=(300, 300)), "300 × 200 pixels at 300 dpi, RGB, Deflate"),
        (bitmap(mode="P", transparency=0), "pixels, indexed colour with transparency"),
        (bitmap("TIFF", mode="1", compression="group4"), "pixels, black and white, Group 4"),
        (saved(Image.fromarray(np.eye(9, dtype=np.uint16) * 4000), "TIFF"), "more than 8 bits"),
        (bitmap("JPEG", mode="CMYK", dpi=(150, 150)), "at 150 dpi, CMYK, JPEG"),
    ],
    ids=range(5),
)
def test_a_bitmap_says_how_it_is_stored(content, said):
    assert said in preflight("figure", content).response(str).metadata.notes[0]
