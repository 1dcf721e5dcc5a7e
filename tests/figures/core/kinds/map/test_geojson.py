import json

import pyproj
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from figures.core.kinds.map.geojson import read_features, read_geojson
from proofplate.errors import Refusal
from tests.figures.core.kinds.map.making import collection, feature, square

PLOT = feature([square(0, 0, 2)], name="Plot")


def area(*rings):
    return read_features(feature(list(rings))).areas[0]


@pytest.mark.parametrize("shell", [1, -1])
@pytest.mark.parametrize("hole", [1, -1])
def test_the_inside_is_filled_however_the_rings_are_wound(shell, hole):
    assert area(square(0, 0, 4)[::shell], square(1, 1, 1)[::hole]).area == 15


@pytest.mark.parametrize("east", [-178, 182])
def test_a_ring_across_the_date_line_goes_the_short_way(east):
    assert area([[178, 0], [east, 0], [east, 1], [178, 1], [178, 0]]).area == 4


def test_a_ring_round_a_pole_encloses_it():
    cap = area([[lon, -80] for lon in (0, 90, 179, -90, 0)])
    assert (cap.bounds, cap.area) == ((-180, -90, 180, -80), 3600)


def test_open_rings_heights_and_crossed_edges_are_taken():
    assert area([[0, 0, 9], [2, 0, 9], [2, 2, 9], [0, 2, 9]]).area == 4
    assert area([[0, 0], [2, 2], [2, 0], [0, 2], [0, 0]]).area == 2


@pytest.mark.parametrize(
    "document",
    [
        collection(PLOT),
        PLOT,
        PLOT["geometry"],
        {"type": "GeometryCollection", "geometries": [PLOT["geometry"]]},
    ],
)
def test_each_kind_of_document_is_read(document):
    assert read_geojson(json.dumps(document).encode("utf-8-sig")).areas[0].area == 4


@pytest.mark.parametrize("name", ["EPSG:32633", "urn:ogc:def:crs:EPSG::32633"])
def test_a_named_projection_is_converted(name):
    crs = {"type": "name", "properties": {"name": name}}
    read = read_features(collection(feature([square(500_000, 5_000_000, 1000)]), crs=crs))
    square_metres = pyproj.Geod(ellps="WGS84").geometry_area_perimeter(read.areas[0])[0]
    assert read.areas[0].bounds[:2] == pytest.approx((15, 45.1535), abs=1e-4)
    assert abs(square_metres) == pytest.approx(1e6, rel=0.002)
    assert "EPSG:32633" in read.notes[0]


def test_features_that_are_not_drawn_are_counted():
    empty = {"type": "Feature", "properties": None, "geometry": None}
    read = read_features(collection(PLOT, feature([1, 1], "Point"), empty))
    assert read.notes == ["Not drawn, for want of a polygon or line: 2 features."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\3\4", "shapefile"),
        (b'{"type": ', "JSON"),
        ({"type": "Topology"}, "TopoJSON"),
        ([1, 2], "not a GeoJSON"),
        (feature([1, 1], "Point"), "no polygon or line"),
        (feature([square(530_000, 180_000, 9)]), r"\[530000, 180000\], which is no"),
        (feature([square(35, 139, 1)]), r"\[35, 139\], which is no \[longitude, latitude\]"),
        (collection(PLOT, feature([[["a", 1]] * 4])), "Feature 2 .* malformed"),
        (feature([], "Circle"), "unknown type 'Circle'"),
        (collection(PLOT, crs="EPSG:999999"), "not known here"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        read_geojson(content if isinstance(content, bytes) else json.dumps(content).encode())
    assert refusal.value.field == "map.geometry"


position = st.lists(
    st.sampled_from([-180, -90, -1.5, 0, 1, 45, 90, 179, 180]), min_size=2, max_size=2
)
junk = st.recursive(position | st.none() | st.text(max_size=2), st.lists, max_leaves=8)
rings = st.lists(st.lists(position, max_size=7), max_size=3)
kinds = st.sampled_from(["Polygon", "MultiPolygon", "LineString", "MultiLineString"])


@pytest.mark.slow
@settings(max_examples=600, deadline=None, derandomize=True, database=None)
@given(kinds, rings | st.lists(rings, max_size=2) | junk)
def test_any_coordinates_give_valid_areas_or_a_refusal(kind, coordinates):
    try:
        read = read_features(feature(coordinates, kind))
    except Refusal:
        return
    assert read.areas[0].is_valid
