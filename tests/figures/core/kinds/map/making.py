"""Small made-up tables and outlines, and maps of them."""

from functools import cache

from figures.core.pipeline import make_figure
from figures.core.spec.request import FigureRequest

TOWNS = [
    {"town": "Bergen", "lon": 5.32, "lat": 60.39, "rain_mm": 2250, "count": 12},
    {"town": "Tromsø", "lon": 18.96, "lat": 69.65, "rain_mm": 1030, "count": 80},
    {"town": "Helsinki", "lon": 24.94, "lat": 60.17, "rain_mm": 650, "count": 45},
    {"town": "Malmö", "lon": 13.0, "lat": 55.6, "rain_mm": 610, "count": 5},
]


def square(west, south, side):
    east, north = west + side, south + side
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


def feature(coordinates, kind="Polygon", **properties):
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def collection(*features, **members):
    return {"type": "FeatureCollection", "features": list(features), **members}


PROVINCES = collection(
    feature([square(10, 40, 4)], name="West"),
    feature([square(14, 40, 4)], name="East"),
    feature([square(10, 44, 4)], name="North"),
    feature([square(-28, 30, 1)], name="Far Isle"),
)


def make(rows, options=None, units=None, **request):
    data = {"rows": rows, "units": units or {}}
    document = {"journal": "nature", "data": data, "map": options or {}} | request
    return make_figure(FigureRequest.parse(document))


def points(*places, **options):
    return make([{"lon": lon, "lat": lat} for lon, lat in places], options)


def regions(values, **options):
    rows = [{"region": name, "share": value} for name, value in values.items()]
    unit = {"share": "%"} if not any(isinstance(v, str) for v in values.values()) else {}
    return make(rows, {"region": "region", "value": "share"} | options, unit)


@cache
def towns():
    return make(TOWNS, {"color": "rain_mm", "size": "count", "label": "town"})


@cache
def provinces():
    return regions({"West": 10, "East": 35, "Far Isle": 80}, geometry=PROVINCES)


@cache
def world():
    return points((-100, 40), (20, 0), (140, -30), (-60, -20), (80, 50))


def scene(outcome):
    return outcome.delivered.subject.scene


def verdict(outcome):
    return outcome.delivered.report.verdict


def main_view(outcome):
    return outcome.delivered.subject.meant[0].view
