"""Small figures, as other programs write them."""

import base64
import io

import matplotlib
from matplotlib.figure import Figure
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from figures.core.kinds.outside.options import PreflightOptions
from figures.core.kinds.outside.run import preflight

NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
SOUND = '<text x="20" y="20">Body mass</text><path d="M10 130H240" stroke="black"/>'


def svg(body=SOUND, size='width="252pt" height="144pt" viewBox="0 0 252 144"', prolog=""):
    """89 mm wide, and its unit is the point."""
    return (
        f'{prolog}<svg {NAMESPACES} {size} font-family="Arial" font-size="7">{body}</svg>'.encode()
    )


def pdf(draw, size=(252, 144), **options):
    target = io.BytesIO()
    canvas = Canvas(target, size, **options)
    draw(canvas)
    canvas.save()
    return target.getvalue()


def bitmap(kind="PNG", size=(300, 200), mode="RGB", color="white", **options):
    return saved(Image.new(mode, size, color), kind, **options)


def saved(picture, kind="PNG", **options):
    target = io.BytesIO()
    picture.save(target, kind, **options)
    return target.getvalue()


def data_uri(png):
    return "data:image/png;base64," + base64.b64encode(png).decode()


def plotted(draw, kind, settings=None):
    with matplotlib.rc_context(settings):
        figure, target = Figure((3.5, 2.5)), io.BytesIO()
        draw(figure.add_axes((0.2, 0.3, 0.7, 0.55)))
        figure.savefig(target, format=kind)
    return target.getvalue()


def checked(content, **options):
    """Each check's result, by id."""
    result = preflight("figure", content, PreflightOptions.parse(options))
    return {check.id: check for check in result.report.results}
