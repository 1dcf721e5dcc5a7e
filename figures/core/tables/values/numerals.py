"""Numbers as people write them: decimal commas, thousands marks, signs and units."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from figures.core.tables.names.units import as_unit

_NOT_PLAIN = re.compile(r"[^0-9.eE+\-\n]")
_NOT_PLAIN_WITH_COMMAS = re.compile(r"[^0-9,eE+\-\n]")
_CURRENCY = r"(?:US|R|A|C)?\$|[€£¥₹₩₽]|USD|EUR|GBP|CHF"
_NUMERAL = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_CURRENCY})? ?(?P<late_sign>[-+]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)"
    r"(?:(?:[eE]|D(?=[-+])| ?[x×*] ?10\^)(?P<exponent>[-+]?[0-9]{1,3}))?"
    r"(?P<after> ?[^0-9 ].*)?"
)
_GROUPED = r"[1-9][0-9]{0,2}(?P<mark>[%s' ])(?:[0-9]{2,3}(?P=mark))*[0-9]{3}"
_DIGITS = {
    ".": re.compile(rf"(?:{_GROUPED % ','}|[0-9]*)(?:\.[0-9]*)?"),
    ",": re.compile(rf"(?:{_GROUPED % '.'}|[0-9]*)(?:,[0-9]+)?"),
}
_TO_PLAIN = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
_LOOKALIKES = str.maketrans("−–‐‑’", "----'")
INFINITIES = {
    sign + spelling: value
    for word in ("inf", "infinity", "∞", "1.#inf")
    for spelling in (word, word.upper(), word.title())
    for sign, value in (("", np.inf), ("+", np.inf), ("-", -np.inf), ("−", -np.inf))
}
_DECADE = re.compile(r"(?:1[5-9]|20)[0-9]0s")
_TO_PATTERN = str.maketrans("23456789", "11111111")
_RAISED_POWER = re.compile(r"(?<=10)(?=[⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹])")
# A line whose mark cannot be a thousands mark.
_DECISIVE = re.compile(r"^(?![-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$).*[.,]", re.MULTILINE)


@dataclass(frozen=True)
class Numeral:
    """One cell's number, read with each decimal mark; None where that mark cannot be meant."""

    with_point: float | None
    with_comma: float | None
    unit: str | None


@dataclass(frozen=True)
class Numbers:
    """A column's numbers, under each decimal mark that fits all of them."""

    readings: dict[str, NDArray[np.float64]]
    """By decimal mark; the one key is "" if the mark makes no difference."""
    unit: str | None = None


@dataclass(frozen=True)
class Misfit:
    """The first cell that keeps a column from being read, and the cell it contradicts, if any."""

    index: int
    contradicts: int | None = None


def read_numbers(texts: list[str]) -> Numbers | Misfit:
    if texts and texts[0] not in INFINITIES and read_numeral(texts[0]) is None:
        return Misfit(0)
    if plain := _read_plain(texts):
        return plain
    if INFINITIES.keys().isdisjoint(texts):
        return _read_by_pattern(texts) or _read_each(texts)
    infinities = np.array([INFINITIES.get(text, 0) for text in texts])
    numbers = read_numbers(["0" if text in INFINITIES else text for text in texts])
    if isinstance(numbers, Misfit):
        return numbers
    readings = {mark: values + infinities for mark, values in numbers.readings.items()}
    return Numbers(readings, numbers.unit)


def read_numeral(text: str) -> Numeral | None:
    if len(text) > 400 or _DECADE.fullmatch(text):
        return None
    if not text.isascii():
        text = _normalised(text)
    is_debt = text.startswith("(") and text.endswith(")")
    match = _NUMERAL.fullmatch(f"-{text[1:-1]}" if is_debt else text.removeprefix("'"))
    if not match or (match["sign"] and match["late_sign"]) or (match["before"] and match["after"]):
        return None
    sign, unit = match["sign"] or match["late_sign"], match["before"]
    if match["after"] == "-" and not sign:
        sign = "-"
    elif match["after"] and not (unit := _unit_after(match["after"])):
        return None
    digits, exponent = match["digits"], match["exponent"] or "0"
    with_point, with_comma = (
        float(f"{sign}{digits.translate(_TO_PLAIN[mark])}e{exponent}")
        if _DIGITS[mark].fullmatch(digits) and _is_evenly_grouped(digits, mark)
        else None
        for mark in ".,"
    )
    if with_point is None and with_comma is None:
        return None
    return Numeral(with_point, with_comma, unit)


def _is_evenly_grouped(digits: str, mark: str) -> bool:
    """Only India groups by two (12,34,567), and with commas; 1.10.100 is a version."""
    return len(digits) < 8 or not re.search(r"[.' ][0-9]{2}[.' ]", digits.partition(mark)[0])


def _normalised(text: str) -> str:
    number, unit = re.split(r"(?=[^\W\d_⁰¹²³⁴⁵⁶⁷⁸⁹eEx]|$)", text, maxsplit=1)
    number = _RAISED_POWER.sub("^", number, count=1)
    if re.search("[⁰¹²³⁴⁵⁶⁷⁸⁹₀-₉①-⑳]", number) and "^" not in number:
        return text  # 12² is a footnote or a square, never 122
    return unicodedata.normalize("NFKC", number).translate(_LOOKALIKES) + unit


def _unit_after(text: str) -> str | None:
    # Without a space, one letter is more often part of a name (2A, 5T) than a unit.
    if len(text) == 1 and text.isalpha() and text not in "ghs":
        return None
    return as_unit(text)


def _read_plain(texts: list[str]) -> Numbers | None:
    """The usual column, at the speed of `float`."""
    joined = "\n".join(texts)
    if not _NOT_PLAIN.search(joined):
        mark, plain = ("." if "." in joined else ""), texts
    elif not _NOT_PLAIN_WITH_COMMAS.search(joined):
        mark, plain = ",", joined.replace(",", ".").split("\n")
    else:
        return None
    try:
        values = np.fromiter(map(float, plain), np.float64, len(texts))
    except ValueError:
        return None
    if not mark or _DECISIVE.search(joined):
        return Numbers({mark: values})
    has_mark = np.fromiter((mark in text for text in texts), np.bool_, len(texts))
    as_thousands = np.where(has_mark, np.round(values * 1000), values)
    return Numbers({mark: values, "," if mark == "." else ".": as_thousands})


def _read_by_pattern(texts: list[str]) -> Numbers | None:
    """A long column such as $1,234.50 has few patterns of digits, and only those need care."""
    if len(texts) < 1000:
        return None
    joined = "\n".join(texts)
    patterns = list(set(joined.translate(_TO_PATTERN).split("\n")))
    expected = _read_each(patterns)
    # The patterns hide the digit of a unit such as m2, and a decade such as 1990s.
    if isinstance(expected, Misfit) or re.search("[0-9¹]|^s$", expected.unit or ""):
        return None
    readings = {}
    for mark, values in expected.readings.items():
        bare = {ord(sign): None for sign in set("".join(patterns)) - set("0123456789-\n")}
        table = bare | {ord("−"): "-"} | ({ord(mark): "."} if mark else {})
        try:
            if [float(pattern.translate(table)) for pattern in patterns] != values.tolist():
                return None
        except ValueError:
            return None
        readings[mark] = np.fromiter(map(float, joined.translate(table).split("\n")), np.float64)
    return Numbers(readings, expected.unit)


def _read_each(texts: list[str]) -> Numbers | Misfit:
    readings = {mark: np.empty(len(texts)) for mark in ".,"}
    ruled_out_by = unit_given_by = 0
    unit = None
    for index, text in enumerate(texts):
        numeral = read_numeral(text)
        if numeral is None:
            return Misfit(index)
        if numeral.unit and unit and numeral.unit != unit:
            return Misfit(index, unit_given_by)
        if numeral.unit and not unit:
            unit, unit_given_by = numeral.unit, index
        for mark, value in ((".", numeral.with_point), (",", numeral.with_comma)):
            if mark in readings and value is not None:
                readings[mark][index] = value
            elif mark in readings:
                if len(readings) == 1:
                    return Misfit(index, ruled_out_by)
                del readings[mark]
                ruled_out_by = index
    if unit in {"%", "‰"}:
        # Beside 45%, a bare 0.5 could be a half or half a percent.
        for index, text in enumerate(texts):
            if text[-1].isdigit() and text.strip("0.,"):
                return Misfit(index, unit_given_by)
    if len(readings) == 2 and np.array_equal(readings["."], readings[","]):
        readings = {"": readings["."]}
    return Numbers(readings, unit)
