import io

import numpy as np
import pytest
import resvg_py
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from figures.core.kinds.outside.run import preflight
from figures.core.scene.foreign import document, read_foreign_svg
from figures.core.scene.model import Raster, Shape
from figures.core.scene.painter import paint
from proofplate.errors import Refusal
from proofplate.pdf.fonts import ARIMO
from tests.figures.core.kinds.outside.samples import bitmap, data_uri, plotted, saved, svg

CORNER = Image.new("RGB", (200, 100), "blue")
CORNER.paste("red", (0, 0, 50, 50))
PICTURE = f'width="80" height="60" xlink:href="{data_uri(saved(CORNER))}"'
ARROW = '<path d="M0 0L10 5L0 10z" fill="red"/></marker>'
FEATURES = {
    "cascade": "<style>.a rect{fill:red} #b{fill:blue!important} @media (min-width:9in){rect{fill:"
    'lime}}</style><g class="a"><rect width="50" height="50" fill="green"/>'
    '<rect id="b" x="60" width="50" height="50" style="fill:black"/></g>',
    "colours": '<g color="teal"><rect width="50%" height="50%" fill="currentColor"/></g><circle '
    'cx="120" cy="70" r="40" fill="rgba(100%,0%,0%,0.5)" stroke="hsl(240,100%,50%)"/>',
    "nested viewBox": '<svg x="20" y="10" width="100" height="60" viewBox="0 0 10 10" '
    'preserveAspectRatio="xMaxYMin meet"><circle cx="5" cy="8" r="5"/></svg>',
    "symbol": '<symbol id="s" viewBox="0 0 2 2"><rect width="1" height="2"/></symbol>'
    '<use href="#s" x="30" y="9" width="60" height="60" transform="rotate(20) skewX(9)"/>',
    "copies": '<defs><circle id="m" r="9"/></defs><g transform="scale(2 1)" fill="red">'
    '<use href="#m" x="20" y="20"/><use href="#m" x="70" y="90"/></g>',
    "arcs": '<path d="M20 70a40 30 15 1110 30q50 50 90-20t60 0z"/>'
    '<rect x="170" y="5" width="70" height="50" rx="20"/>',
    "markers": f'<marker id="m" viewBox="0 0 10 10" refX="5" refY="5" orient="auto">{ARROW}<path '
    'd="M30 30L120 110C150 110 200 90 200 30" fill="none" stroke="black" stroke-width="9" '
    'style="marker:url(#m)"/>',
    "hole": '<path fill-rule="evenodd" d="M9 9h120v120H9zM30 30h70v70H30z"/>',
    "clip": '<clipPath id="c"><circle cx="60" cy="60" r="50"/></clipPath>'
    '<rect width="70" height="140" clip-path="url(#c)" transform="translate(40)"/>',
    "gradient": '<linearGradient id="a"><stop stop-color="red"/><stop offset="100%" stop-color='
    '"blue"/></linearGradient><linearGradient id="b" xlink:href="#a" x2="0" y2="1"/>'
    '<circle cx="70" cy="70" r="60" fill="url(#b)"/>',
    "pattern": '<pattern id="p" width="30" height="30" patternUnits="userSpaceOnUse"><rect width='
    '"15" height="20"/></pattern><rect x="9" y="9" width="99" height="99" fill="url(#p)"/>',
    "flipped image": f'<image {PICTURE} transform="translate(20 100) scale(1 -1)"/>',
    "turned image": f'<image {PICTURE} transform="translate(120 10) rotate(90)"/>',
    "slanted image": f'<image {PICTURE} transform="translate(120 10) rotate(30)"/>',
    "hidden": '<rect width="90" height="90" display="none"/><g visibility="hidden"><rect width="90"'
    ' height="90"/><rect x="99" width="30" height="90" visibility="visible"/></g>',
    "text": '<text x="126" y="50" font-size="30" text-anchor="middle">HE <tspan fill="red" '
    'font-size="70%" dy="-.4em">HH</tspan><tspan x="126" dy="2em" font-weight="bold">'
    "HI</tspan></text>",
    "spaced text": '<text x="9 60" y="50" font-size="30" letter-spacing="9">HHHH</text>',
}


def ink_box(body):
    [text] = read_foreign_svg(svg(body)).texts
    return text.box


@pytest.mark.parametrize("feature", FEATURES)
def test_a_scene_paints_as_an_independent_renderer_draws_the_file(feature):
    content = svg(FEATURES[feature]).replace(b"Arial", b"Arimo")
    fonts = [str(face.path) for face in ARIMO.faces.values()]
    png = resvg_py.svg_to_bytes(
        content.decode(), background="white", dpi=96, font_files=fonts, skip_system_fonts=True
    )
    theirs = Image.open(io.BytesIO(bytes(png))).convert("RGB")
    scene = read_foreign_svg(content)
    ours = paint(scene.elements, scene.page, theirs.size)
    differs = np.abs(np.subtract(ours, theirs, dtype=int)).max(axis=2) > 130
    assert differs.sum() < 0.04 * (np.asarray(theirs).min(axis=2) < 200).sum()


@pytest.mark.parametrize(
    ("size", "points"),
    [
        ('width="1in" height="2.54cm"', (72, 72)),
        ('width="400" height="200px" viewBox="0 0 4 2"', (300, 150)),
        ('width="100%" viewBox="-9 -9 400 200"', (300, 150)),
        ('height="10pt" viewBox="0 0 4 2"', (20, 10)),
        ("", (30, 15)),
    ],
)
def test_the_page_is_the_stated_size_in_points(size, points):
    page = read_foreign_svg(svg('<rect width="40" height="20"/>', size)).page
    assert (page.width, page.height) == pytest.approx(points)


def test_text_is_fitted_to_its_length_and_hung_from_its_baseline():
    assert ink_box('<text textLength="50px">Overall</text>').width == pytest.approx(50)
    assert ink_box('<text y="50" dominant-baseline="central">H</text>').center[1] == pytest.approx(
        50, abs=0.6
    )


def test_lines_scripts_and_the_font_shorthand_are_read():
    body = (
        '<text style="font: italic 700 12px Times">\n  10<tspan baseline-shift="super" '
        'font-size="8">3</tspan><tspan x="0" dy="1.2em">cells</tspan></text>'
    )
    [text] = read_foreign_svg(svg(body)).texts
    run = text.runs[0]
    assert text.with_powers == "10^{3} cells"
    assert (run.font, run.size, run.bold, run.italic) == ("Times", pytest.approx(12), True, True)


def test_matplotlibs_outlines_are_shapes_and_also_text_with_its_words_and_sizes():
    def draw(axes):
        axes.set(xticks=[], yticks=[])
        axes.set_title(r"R&D in $\mu$m$^2$", size=10)

    scene = read_foreign_svg(plotted(draw, "svg"))
    [title] = scene.outlined
    assert (scene.texts, scene.unread, title.words) == ([], [], "R&D in μm^2")
    assert [run.size for run in title.runs] == pytest.approx([10, 7])
    assert title.shapes == scene.find(Shape, "outlined-text")


def test_inkscapes_and_cairos_outlines_are_known_for_text():
    body = (
        '<path aria-label="Dose" style="font-size:9px" d="M9 9h20v7H9z"/>'
        '<defs><g id="glyph-0-1"><path d="M0 0h4v-7.2H0z"/></g></defs><g><use href="#glyph-0-1" '
        'x="9" y="50"/><use href="#glyph-0-1" x="14" y="50"/>'
        '<use href="#glyph-0-1" x="99" y="50"/></g>'
    )
    found = [
        (text.words, round(text.runs[0].size), len(text.shapes), text.is_size_stated)
        for text in read_foreign_svg(svg(body)).outlined
    ]
    assert found == [("Dose", 9, 1, True), ("", 10, 2, False), ("", 10, 1, False)]


@pytest.mark.parametrize(
    ("body", "feature"),
    [
        ('<rect width="9" height="9" filter="url(#f)"/>', "a filter"),
        ('<path d="M0 0L"/>', "a damaged path"),
        ('<path d="M0 0L1e999 0"/>', "a coordinate that is out of range"),
        ('<text><textPath href="#p">Round</textPath></text>', "text on a path"),
        ("<foreignObject><p>Words</p></foreignObject>", "text set in HTML"),
        ('<image href="data:image/png;base64,AAAA"/>', "a damaged image"),
    ],
)
def test_what_a_scene_cannot_hold_is_named(body, feature):
    assert read_foreign_svg(svg(body)).unread == [feature]


def test_no_linked_file_is_opened(tmp_path):
    (tmp_path / "a.png").write_bytes(bitmap())
    (tmp_path / "a.svg").write_bytes(svg('<rect id="r" width="9" height="9"/>'))
    (tmp_path / "a.dtd").write_text('<!ENTITY word "Secret">')
    body = (
        f'<style>@import "{tmp_path}/a.css";</style><image href="{tmp_path}/a.png"/>'
        f'<use href="{tmp_path.as_uri()}/a.svg#r"/><text>&word;</text>'
    )
    scene = read_foreign_svg(svg(body, prolog=f'<!DOCTYPE svg SYSTEM "{tmp_path}/a.dtd">'))
    assert scene.elements == []
    assert sum("never opened" in feature for feature in scene.unread) == 3


@pytest.mark.parametrize(
    "entities",
    [
        '<!ENTITY e9 SYSTEM "absent.txt">',
        '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)),
    ],
)
def test_entities_that_stand_for_more_are_refused(entities):
    with pytest.raises(Refusal, match="never expanded"):
        read_foreign_svg(svg("<text>&e9;</text>", prolog=f"<!DOCTYPE svg [{entities}]>"))


def test_illustrators_constants_are_accepted():
    prolog = '<!DOCTYPE svg [<!ENTITY st0 "fill:#f00;">]>'
    scene = read_foreign_svg(svg('<rect style="&st0;" width="9" height="9"/>', prolog=prolog))
    assert scene.elements[0].fill.hex == "#ff0000"


COPIES = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(9))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (f'<defs><g id="g0"/>{COPIES}</defs><use href="#g9"/>', "more than 2,000 elements"),
        ('<g id="a"><use href="#a"/></g>', "copy of itself"),
        ("<g>" * 150 + "</g>" * 150, "PROOFPLATE_MAX_NESTING_DEPTH"),
        (f'<image href="{data_uri(bitmap(size=(1100, 1000)))}"/>', "MAX_IMAGE_MEGAPIXELS"),
        ("<g>", "damaged"),
    ],
    ids=range(5),
)
def test_a_file_that_would_cost_too_much_is_refused(body, cause, monkeypatch):
    monkeypatch.setitem(document.MOST, "elements", 2000)
    monkeypatch.setenv("PROOFPLATE_MAX_IMAGE_MEGAPIXELS", "1")
    with pytest.raises(Refusal, match=cause):
        read_foreign_svg(svg(body))


def test_an_image_keeps_its_proportions_within_its_box():
    [raster] = read_foreign_svg(svg(f"<image {PICTURE}/>")).find(Raster)
    assert raster.area.edges == pytest.approx((0, 10, 80, 50))


ODD = ["", "0", "-1", "1e30", "1e-30", "1e999", "nan", "9%", "2em", "none", "url(#m)", "url(#p)"]
ODD += ["scale(0)", "scale(1e8)", "matrix(1 1 1 1 0 0)", "0 0 0 0", "M0 0Z", "M1 1", "#c", "x"]


@pytest.mark.slow
@settings(max_examples=120, deadline=None, derandomize=True)
@given(st.sampled_from(sorted(FEATURES)), st.data())
def test_any_value_in_any_attribute_gives_a_report_or_a_refusal(feature, data):
    parts = FEATURES[feature].split('"')
    for _ in range(2):
        parts[data.draw(st.sampled_from(range(1, len(parts), 2)))] = data.draw(st.sampled_from(ODD))
    try:
        result = preflight("odd.svg", svg('"'.join(parts)))
    except Refusal:
        return
    assert not any("fault of ours" in check.message for check in result.report.results)
    assert result.response(str).as_json()
    assert result.preview_png
