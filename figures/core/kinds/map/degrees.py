"""Longitudes and latitudes as text: in a table's cells, and on a graticule."""

import re

import numpy as np

from figures.core.arrays import Floats
from figures.core.tables import Column
from proofplate.errors import Refusal
from proofplate.wording import quoted

_NUMBER = r"\d{1,3}(?:[.,]\d+)?"
_WRITTEN = re.compile(
    rf"(?P<before>[NSEW])? ?(?P<sign>[-−+])?(?P<degrees>{_NUMBER})"
    rf"(?:(?: ?[°º˚d:] ?| )(?:(?P<minutes>{_NUMBER})"
    rf"(?:(?: ?['′’:] ?| )(?:(?P<seconds>{_NUMBER}) ?(?:[\"″”]|''|′′)?)?)?)?)?"
    r" ?(?P<after>[NSEW])?",
    re.ASCII | re.IGNORECASE,
)
_SIDES = {"lon": "EW", "lat": "NS"}


def write_longitude(lon: float, decimals: int | None = None) -> str:
    return _write(round((lon + 180) % 360 - 180, 7), "EW", decimals)


def write_latitude(lat: float, decimals: int | None = None) -> str:
    return _write(round(lat, 7), "NS", decimals)


def read_degrees(text: str, option: str) -> float | None:
    """A `lon` or a `lat` such as 33.9°S or 151°12′36″E; None if it is not one."""
    if not (found := _WRITTEN.fullmatch(text.strip())):
        return None
    side = ((found["before"] or "") + (found["after"] or "")).upper()
    degrees, minutes, seconds = (
        float((found[part] or "0").replace(",", ".")) for part in ("degrees", "minutes", "seconds")
    )
    if side not in {"", *_SIDES[option]} or (side and found["sign"]) or max(minutes, seconds) >= 60:
        return None
    is_negative = side in {"S", "W"} or found["sign"] in {"-", "−"}
    return (degrees + minutes / 60 + seconds / 3600) * (-1 if is_negative else 1)


def coordinates(column: Column, option: str) -> Floats:
    """Each row's `lon` or `lat`, or NaN."""
    field, limit = f"map.{option}", 360 if option == "lon" else 90
    if column.kind == "date":
        raise Refusal(f"Column {column.name!r} holds dates, not degrees.", field=field)
    values = _from_text(column, option) if column.kind == "text" else column.numbers(field)
    if (beyond := np.abs(values) > limit).any():
        row = int(beyond.argmax())
        is_near = abs(values[row]) <= 360
        raise Refusal(
            f"Column {column.name!r} holds {values[row]:.10g} on {column.conventions.place} "
            f"{column.lines[row]}, which is no {'longitude' if option == 'lon' else 'latitude'}.",
            field=field,
            suggestion="Are map.lon and map.lat swapped?"
            if is_near
            else "Give degrees (WGS 84), not metres, or list the value in data.missing.",
        )
    is_reversed = re.search(r"(?i)(?:°|\bdeg(?:rees)?[ _]?|\()[WS](?:est|outh)?\b", column.name)
    if is_reversed and column.kind == "number" and not (values < 0).any():
        return -values
    return values


def _from_text(column: Column, option: str) -> Floats:
    groups = column.categories()
    read = [read_degrees(name, option) for name in groups.names]
    if None in read and column.problem and column.problem.is_ambiguity:
        return column.numbers(f"map.{option}")
    if None in read:
        code = read.index(None)
        raise Refusal(
            f"Column {column.name!r} holds {quoted(groups.names[code])} on "
            f"{column.conventions.place} {column.lines[(groups.codes == code).argmax()]}, "
            "which cannot be read as degrees.",
            field=f"map.{option}",
            suggestion=f"Write them as -33.86 or 33°52′{_SIDES[option][1]}.",
        )
    values: Floats = np.array([*read, np.nan])[groups.codes]
    return values


def _write(degrees: float, sides: str, decimals: int | None) -> str:
    side = "" if degrees % 180 == 0 else sides[int(degrees < 0)]
    if decimals is not None:
        return f"{abs(degrees):.{decimals}f}°{side}"
    return f"{abs(degrees):.7f}".rstrip("0").rstrip(".") + f"°{side}"
