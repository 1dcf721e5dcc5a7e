"""Dates and times as people write them. A date is held as its days since 1970-01-01."""

import re
from dataclasses import dataclass, field
from datetime import date

import numpy as np
from numpy.typing import NDArray

from figures.core.tables.cells import EPOCH, FIRST_DAY, LAST_DAY, MILLISECONDS_PER_DAY, encode
from figures.core.tables.values.numerals import INFINITIES, Misfit, read_numeral

_MONTH_NAMES = """
    january januar janvier enero janeiro gennaio januari janv ene gen;
    february februar février febrero fevereiro febbraio februari févr fev;
    march märz mars marzo março maart mrz mär; april avril abril aprile avr abr;
    may mai mayo maio maggio mei mag; june juni juin junio junho giugno giu;
    july juli juillet julio julho luglio juil lug; august août agosto augustus ago;
    september septembre septiembre setembro settembre sept set;
    october oktober octobre octubre outubro ottobre okt ott;
    november novembre noviembre novembro;
    december dezember décembre diciembre dezembro dicembre dez déc dic
"""
MONTH_NUMBERS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES.split(";"), start=1)
    for name in (*names.split(), names.split()[0][:3])
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_TIME = (
    r"(?:(?:t|,? | at )(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?"
    r" ?(?P<half>[ap]\.?m\.?)? ?(?P<zone>z|utc|gmt|[-+]\d\d(?::?\d\d)?)?)?"
)
_NAME = r"(?P<month>[^\W\d_]{3,10})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_FORMS = (
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)" + _TIME,
    r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark)(?P<year>\d{4})" + _TIME,
    r"(?P<first>\d\d?)(?P<mark>/)(?P<other>\d\d?)/(?P<year>\d\d)" + _TIME,
    r"(?P<first>\d\d)(?P<mark>[-.])(?P<other>\d\d)(?P=mark)(?P<year>\d\d)" + _TIME,
    rf"{_WEEKDAY}{_DAY}(?:[- /]| de )?{_NAME}(?:,? |[-/]| de )?(?P<year>\d{{4}}|\d\d){_TIME}",
    rf"{_WEEKDAY}{_NAME} {_DAY},? (?P<year>\d{{4}}){_TIME}",
    r"(?P<year>\d{4}) ?[年년] ?(?P<month>\d\d?) ?[月월](?: ?(?P<day>\d\d?) ?[日일])?" + _TIME,
    r"(?P<year>[12]\d{3})(?:[-/]|m)(?P<month>\d\d)",
    r"(?P<month>\d\d)/(?P<year>(?:19|20)\d\d)",
    rf"{_NAME}[- ](?P<year>\d{{4}})",
    rf"(?P<year>\d{{4}})[- ]{_NAME}",
    r"(?P<year>\d{4})[- ]?q(?P<quarter>[1-4])",
    r"q(?P<quarter>[1-4])[- ](?P<year>\d{4})",
)
_ISO_LINE = r"[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)?"
_CLOCK = r"(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?([ap])\.?m\.?)?"
_DAYS_AND_CLOCK = r"(\d{1,3})\.((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?)"
_DATE_NAME = r"(?i)^(?:date|datum|fecha|datetime|timestamp)(?:$| of |_of_)|(?<!to)[ _.]date$"
_DIGIT = re.compile(r"\d")
_SPREADSHEET_EPOCH = 25_569


@dataclass(frozen=True)
class Dates:
    readings: dict[str, NDArray[np.float64]]
    """By order, "day" or "month" first; the one key is "" if the order makes no difference."""
    remarks: list[str] = field(default_factory=list)
    are_periods: bool = False
    """Whether they are months or quarters, each standing at its first day."""


def looks_like_value(text: str) -> bool:
    """Whether a cell is a number, a date or a time."""
    if text in INFINITIES or not _DIGIT.search(text):
        return text in INFINITIES
    return read_numeral(text) is not None or is_date(text) or read_clock(text) is not None


def is_date(text: str) -> bool:
    return len(text) >= 6 and isinstance(_read_each([text]), Dates)


def read_dates(texts: list[str]) -> Dates | Misfit:
    if texts and not is_date(texts[0]):
        return Misfit(0)
    if _are_seasons(texts):
        return Misfit(0)
    return _read_iso(texts) or _read_in_halves(texts) or _read_each(texts)


def numbers_as_dates(
    name: str, values: NDArray[np.float64]
) -> tuple[NDArray[np.float64], str] | None:
    """The days, and how they were read, if a column called a date holds 45296 or 20240105."""
    if not re.search(_DATE_NAME, name) or np.isnan(values).all():
        return None
    low, high = np.nanmin(values), np.nanmax(values)
    if low >= 10_000 and high < 60_000:
        days = np.round((values - _SPREADSHEET_EPOCH) * 86_400) / 86_400
        return days, "its numbers as a spreadsheet's dates, in which 45292 is 2024-01-01"
    if low < 1800_00_00 or high >= 2200_00_00 or np.nansum(values % 1):
        return None
    distinct, codes = np.unique(values[~np.isnan(values)].astype(np.int64), return_inverse=True)
    dates = _read_iso(
        [f"{n // 10_000}-{n // 100 % 100:02}-{n % 100:02}" for n in distinct.tolist()]
    )
    if dates is None:
        return None
    days = values.copy()
    days[~np.isnan(values)] = dates.readings[""][codes]
    return days, "its numbers as year, month and day"


def read_clock(text: str) -> float | None:
    """The hours in a time of day or a duration: 10:30 is 10.5, and 1.06:00:00 is 30."""
    if ":" in text and (days := re.fullmatch(_DAYS_AND_CLOCK, text)):
        return int(days[1]) * 24 + (read_clock(days[2]) or 0.0)
    match = re.fullmatch(_CLOCK, text.lower()) if ":" in text else None
    if not match:
        return None
    return _hour(match[1], match[4]) + int(match[2]) / 60 + float(match[3] or 0) / 3600


def _read_iso(texts: list[str]) -> Dates | None:
    if not all(map(re.compile(_ISO_LINE, re.ASCII).fullmatch, texts)):
        return None
    try:
        moments = np.array(texts, dtype="datetime64[ms]")
    except ValueError:
        return None
    return Dates({"": moments.astype(np.int64) / MILLISECONDS_PER_DAY})


def _are_seasons(texts: list[str]) -> bool:
    """2009-10 and 2010-11 are not October and November."""
    return len(texts) > 1 and all(
        re.fullmatch(r"\d{4}[-/]\d\d", text) and (int(text[:4]) + 1) % 100 == int(text[5:])
        for text in texts
    )


def _read_in_halves(texts: list[str]) -> Dates | None:
    """In a long log every moment is new, but its days and its times of day repeat."""
    if len(texts) < 1000:
        return None
    starts = [text.rfind(" ", 0, text.find(":")) + 1 or text.find("T") + 1 for text in texts]
    if not all(starts):
        return None
    day_texts, day_codes = encode([text[: at - 1] for text, at in zip(texts, starts, strict=True)])
    time_texts, time_codes = encode([text[at:] for text, at in zip(texts, starts, strict=True)])
    days, times = _read_each(day_texts), _read_each([f"1970-01-01 {text}" for text in time_texts])
    if isinstance(days, Misfit) or isinstance(times, Misfit):
        return None
    ticks = np.round(times.readings[""] * MILLISECONDS_PER_DAY)[time_codes]
    readings = {
        order: (values[day_codes] * MILLISECONDS_PER_DAY + ticks) / MILLISECONDS_PER_DAY
        for order, values in days.readings.items()
    }
    if any(each.min() < FIRST_DAY or each.max() > LAST_DAY for each in readings.values()):
        return None
    return Dates(readings, days.remarks + times.remarks)


def _read_each(texts: list[str]) -> Dates | Misfit:
    readings = {order: np.empty(len(texts)) for order in ("day", "month")}
    remarks: dict[str, None] = {}
    ruled_out_by = 0
    are_periods = are_dotted = True
    for index, text in enumerate(texts):
        parts = _parts(text)
        days = {order: parts and _days(parts, order) for order in ("day", "month")}
        if not parts or days["day"] is days["month"] is None:
            return Misfit(index)
        for order, day in days.items():
            if order in readings and isinstance(day, float):
                readings[order][index] = day
            elif order in readings:
                if len(readings) == 1:
                    return Misfit(index, ruled_out_by)
                del readings[order]
                ruled_out_by = index
        are_periods &= "day" not in parts and "first" not in parts
        are_dotted &= "first" not in parts or parts["mark"] == "."
        if len(parts["year"]) == 2:
            remarks["two-digit years as 1969 to 2068"] = None
        if parts.get("zone", "z").strip("+-0:") not in {"", "z", "utc", "gmt"}:
            remarks["times with a zone as UTC"] = None
    if len(readings) == 2 and np.array_equal(readings["day"], readings["month"]):
        readings = {"": readings["day"]}
    elif len(readings) == 2 and are_dotted:
        del readings["month"]  # No country writes the month first with dots.
    return Dates(readings, list(remarks), are_periods)


def _parts(text: str) -> dict[str, str] | None:
    if len(text) > 60 or not re.search(r"\d\d", text):
        return None
    text = text.lower()
    for form in _FORMS:
        if match := re.fullmatch(form, text):
            return {name: part for name, part in match.groupdict().items() if part}
    return None


def _days(parts: dict[str, str], order: str) -> float | None:
    day, month = parts.get("day", "1"), parts.get("month", "1")
    if "first" in parts:
        day, month = (parts["first"], parts["other"])[:: 1 if order == "day" else -1]
    if "quarter" in parts:
        month = str(int(parts["quarter"]) * 3 - 2)
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 1900 if year >= 69 else 2000
    try:
        days = date(year, MONTH_NUMBERS.get(month) or int(month), int(day)).toordinal()
    except ValueError:
        return None
    hour = _hour(parts.get("hour", "0"), parts.get("half"))
    minutes = hour * 60 + int(parts.get("minute", 0)) - _zone_minutes(parts.get("zone", "z"))
    seconds = minutes * 60 + float(parts.get("second", "0").replace(",", "."))
    ticks = (days - EPOCH.toordinal()) * MILLISECONDS_PER_DAY + int(round(seconds * 1000, 3))
    moment = ticks / MILLISECONDS_PER_DAY
    return moment if hour <= 24 and FIRST_DAY <= moment < LAST_DAY + 1 else None


def _hour(hour: str, half: str | None) -> int:
    return int(hour) % 12 + 12 * half.startswith("p") if half else int(hour)


def _zone_minutes(zone: str) -> int:
    if zone[0] not in "+-":
        return 0
    minutes = int(zone[1:3]) * 60 + int(zone[3:].lstrip(":") or 0)
    return -minutes if zone[0] == "-" else minutes
