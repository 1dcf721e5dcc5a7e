"""A small table with made-up numbers, and ways to get figures from it."""

from django.urls import reverse

from figures.core.spec.request import FigureRequest
from figures.services.datasets import upload_dataset
from figures.services.figures import create_figure, edit_figure

TERNS = b"""colony,wing_mm,mass_g,clutch
North,262,101,2
North,268,109,3
North,274,118,2
North,281,124,1
North,285,NA,2
South,255,92,1
South,261,99,2
South,266,103,3
South,272,108,2
South,279,116,3
"""
UNNAMED = b"# three columns, which nothing names\n1 10.5 7\n2 11.5 8\n3 13.0 6\n"
SCATTER = {"type": "scatter", "x": "wing_mm", "y": "mass_g", "group": "colony"}


def body(dataset, **chart):
    return {"data": {"dataset": str(dataset.pk)}, "chart": SCATTER | chart, "journal": "nature"}


def start(user, dataset, **chart):
    return create_figure(user, dataset.team, FigureRequest.parse(body(dataset, **chart)))


def edit(user, version, **chart):
    request = FigureRequest.parse(body(version.dataset, **chart))
    return edit_figure(user, version.figure, request, based_on=version.pk)


def upload(cast, name="terns.csv", content=TERNS):
    return upload_dataset(cast.editor, cast.team, name, content)


def url(name, *args):
    return reverse(name, args=args)


def fresh(row):
    return type(row).objects.get(pk=row.pk)
