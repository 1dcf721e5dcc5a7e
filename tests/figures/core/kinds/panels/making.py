"""Small figures of panels, and ways to spoil their SVG."""

import io
from functools import cache

import numpy as np
from PIL import Image

from figures.core.pipeline import make_figure
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile
from tests.figures.core.making import CHARTS, PLANTS, Tampered

SCATTER, LINE, BAR, BOX = ({"chart": CHARTS[name]} for name in ("scatter", "line", "bar", "box"))
DRAWING = b"""<svg xmlns="http://www.w3.org/2000/svg" width="200pt" height="100pt"
 viewBox="0 0 200 100"><rect x="10" y="10" width="80" height="40" fill="#0072b2"/>
<text x="10" y="80" font-family="Arial" font-size="7">Sample holder</text>%s</svg>"""


def changed(panel, **chart):
    return panel | {"chart": panel["chart"] | chart}


def compose(*panels, **request):
    """A panel that is bytes is an uploaded picture."""
    inputs, listed = {"data": TableFile("plants.csv", PLANTS.encode())}, []
    for index, panel in enumerate(panels):
        if isinstance(panel, bytes):
            inputs[f"panels.{index}.image"] = TableFile("picture", panel)
        listed.append({"image": "picture"} if isinstance(panel, bytes) else panel)
    given = {"journal": "nature", "column": "double", "data": {"file": "plants.csv"}} | request
    return make_figure(FigureRequest.parse(given | {"panels": listed}), inputs)


@cache
def good():
    """Panel c has only the second group, and wider labels than a, which is above it."""
    rye = changed(LINE, yScale="log", yRange=[1, 100000]) | {"data": {"where": {"species": "Rye"}}}
    return compose(SCATTER, BAR, rye, layout=["ab", "c."], sharedLegend=True)


def picture(size=(400, 300), kind="PNG", **options):
    pixels = np.random.default_rng(1).integers(0, 200, (size[1], size[0], 3), dtype=np.uint8)
    return saved(Image.fromarray(pixels), kind, **options)


def saved(image, kind="PNG", **options):
    image.save(target := io.BytesIO(), kind, **options)
    return target.getvalue()


class TamperedPanels(Tampered):
    def group(self, name):
        return self.root.find(f".//*[@id='{name}']")

    def within(self, letter, role):
        return self.group(f"panel-{letter}").findall(f".//*[@data-role='{role}']")

    def check(self, check_id):
        spoiled = self.spoiled()
        return next(check for check in spoiled.checks() if check.id == check_id).find(spoiled)
