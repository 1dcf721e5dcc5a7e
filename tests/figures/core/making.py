"""Small tables, and ways to make a figure and to spoil its SVG."""

from dataclasses import replace

from lxml import etree

from figures.core.pipeline import make_figure
from figures.core.qa.gate import checks_for
from figures.core.scene.model import Text
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile

SVG = "{http://www.w3.org/2000/svg}"

PLANTS = """\
species,dose_mg,day,height_cm,mass_g
Oat,0,1,2.0,11
Oat,0,2,3.1,14
Oat,0,3,4.2,18
Oat,10,1,3.0,15
Oat,10,2,4.6,19
Oat,10,3,6.1,26
Rye,0,1,5.2,22
Rye,0,2,6.0,27
Rye,0,3,7.4,30
Rye,10,1,6.3,25
Rye,10,2,8.1,33
Rye,10,3,9.9,41
Rye,10,4,NA,44
"""
CHARTS = {
    "scatter": {"type": "scatter", "x": "height_cm", "y": "mass_g", "group": "species"},
    "line": {"type": "line", "x": "dose_mg", "y": "mass_g", "group": "species", "error": "sem"},
    "bar": {"type": "bar", "x": "dose_mg", "y": "mass_g", "group": "species", "error": "sd"},
    "histogram": {"type": "histogram", "x": "mass_g", "group": "species", "stacked": True},
    "box": {"type": "box", "x": "species", "y": "mass_g", "points": True},
    "heatmap": {"type": "heatmap", "x": "dose_mg", "y": "species", "value": "height_cm"},
}


def make(chart="scatter", table=PLANTS, *, changes=None, **request):
    """`chart` is a key of CHARTS or a chart; `changes` are merged into it."""
    chart = (CHARTS[chart] if isinstance(chart, str) else chart) | (changes or {})
    parsed = FigureRequest.parse({"journal": "nature", "chart": chart} | request)
    return make_figure(parsed, {"data": TableFile("table.csv", table.encode())} if table else {})


def table_of(**columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join(",".join(map(str, row)) for row in [list(columns), *rows]) + "\n"


def result(outcome, check_id):
    return next(each for each in outcome.delivered.report.results if each.id == check_id)


def words(outcome, *roles):
    return [text.with_powers for text in outcome.delivered.subject.scene.find(Text, *roles)]


def notes(outcome):
    attempt = outcome.delivered
    return " ".join([*outcome.notes, *attempt.evidence.notes, *attempt.notes])


def statistics(outcome):
    return {(each.name, each.group): each.value for each in outcome.delivered.evidence.statistics}


class Tampered:
    """A delivered SVG to edit, and then to check against the unchanged request."""

    def __init__(self, outcome):
        self.subject = outcome.delivered.subject
        self.root = etree.fromstring(self.subject.files.svg, etree.XMLParser(huge_tree=True))

    def all(self, role):
        return self.root.findall(f".//*[@data-role='{role}']")

    def one(self, role):
        return self.all(role)[0]

    def remove(self, *roles):
        for element in [element for role in roles for element in self.all(role)]:
            element.getparent().remove(element)

    def add(self, tag, text=None, **attributes):
        names = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
        etree.SubElement(self.root, SVG + tag, names).text = text

    def spoiled(self):
        return replace(
            self.subject, files=replace(self.subject.files, svg=etree.tostring(self.root))
        )

    def check(self, check_id):
        checks = checks_for(self.subject.kind)
        return next(check for check in checks if check.id == check_id).find(self.spoiled())
