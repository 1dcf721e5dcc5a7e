"""The `map` part of a request: what to put where, and on which outlines."""

from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from figures.core.spec.attachment import Attachment
from figures.core.spec.chart import Aggregate, Drawable, Label
from proofplate.schema import Schema

MapType = Literal["points", "choropleth"]
ProjectionName = Literal[
    "auto",
    "equal_earth",
    "robinson",
    "mollweide",
    "albers",
    "lambert_conformal",
    "lambert_azimuthal",
    "stereographic",
    "transverse_mercator",
    "mercator",
    "plate_carree",
]
Longitude = Annotated[float, Field(ge=-360, le=360)]
Latitude = Annotated[float, Field(ge=-90, le=90)]


def _form_of_geometry(value: Any) -> str:
    return "GeoJSON" if isinstance(value, dict) and "type" in value else "Attachment"


Geometry = Annotated[
    Annotated[Attachment, Tag("Attachment")] | Annotated[dict[str, Any], Tag("GeoJSON")],
    Discriminator(_form_of_geometry),
]


class Extent(Schema):
    """In degrees. The map runs east from `west` to `east`, so 170 to -170 crosses the Pacific."""

    west: Longitude
    east: Longitude
    south: Latitude
    north: Latitude

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        if len(value) != 4:
            raise ValueError("Give four numbers: [west, south, east, north]")
        return dict(zip(("west", "south", "east", "north"), value, strict=True))

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        if self.north - self.south < 1e-5 or abs(self.east - self.west) < 1e-5:
            raise ValueError("It encloses nothing; as a list it is [west, south, east, north]")
        return self


class Map(Schema):
    type: MapType | None = None
    """Chosen from the table when absent, as are the columns that it needs."""

    lon: str | None = None
    """Points: the column of longitudes, in degrees east, from -180 or from 0."""
    lat: str | None = None
    color: str | None = None
    """Points: the column of numbers or names that sets each marker's colour."""
    size: str | None = None
    """Points: the column that sets each marker's area."""
    label: str | None = None
    """The column whose text is written beside each point, or on each region."""
    at_zero: Literal["draw", "omit"] | None = None
    """Points: what to do with rows at exactly 0°, 0°, which often stands for an unknown place."""
    at_sea: bool = False
    """Points: confirms places that lie at sea, and would lie on land with lon and lat swapped."""

    region: str | None = None
    """Choropleth: the column of names or codes that is joined to the outlines."""
    value: str | None = None
    """Choropleth: the column of numbers or names that sets each region's colour."""
    aggregate: Aggregate | None = None
    """Choropleth: how the rows of one region become one value. `count` needs no `value`."""
    allow_unmatched: bool = False
    """Lets a map pass although some rows match no outline. They are still named."""

    geometry: Geometry | None = None
    """A GeoJSON object, or a file of one. The world's countries when absent."""
    key: str | None = None
    """The property of `geometry` that `region` is joined to; found by trying each when absent."""

    projection: ProjectionName = "auto"
    extent: Extent | None = None
    """What to show, also as `[west, south, east, north]`. Fitted to the data when absent."""
    inset: bool | None = None
    """Whether to add a small globe that shows where the map is; by default, for a regional map."""
    north_arrow: bool = True
    graticule: bool | None = None
    """Whether to draw labelled meridians and parallels. Always drawn where a scale bar or north
    arrow would be false."""

    title: Label | None = None
    value_label: Label | None = None
    """The title of the colour bar, or of the legend of colours."""
    size_label: Label | None = None
    legend: Literal["auto", "right", "bottom", "none"] = "auto"
    colors: list[str] | dict[str, str] | str | None = None
    """For numbers, a matplotlib colour map or colours to blend; for names, colours in order or
    by name."""
    scale: Literal["linear", "log"] = "linear"
    """Of the colour bar."""
    color_center: Drawable | None = None
    """The value at the middle of a diverging colour map."""


class MapLook(Schema):
    """Nothing draws by it. Stored specs have this key, and one that is unknown is refused."""

    margin: float = 0
