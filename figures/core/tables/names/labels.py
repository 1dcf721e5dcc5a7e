"""Column names made readable, and the units that they spell."""

import re
from functools import lru_cache

from figures.core.tables.names.units import as_unit, ends_in_a_value, split_unit

_ACRONYM_WORDS = """
    GDP GNP GNI BMI ID DNA RNA mRNA miRNA PCR qPCR ATP GFP OD SD SE SEM CI IQR AUC FDR HDL LDL CPU
    GPU UV SST NDVI CO2 O2 N2O NO2 SO2 CH4 H2O PM10 IC50 EC50 LD50 HbA1c ECOG IQ
"""
_ACRONYMS = {word.lower(): word for word in _ACRONYM_WORDS.split()}
_KEPT_LOWER = re.compile(r"log|ln|[a-z]|(?!day|run|rep)[a-z]{1,3}\d.*|[^a-z].*|.*[A-Z].*")
_CAMEL_JOINT = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})|(?<=[a-z]{3})(?=[A-Z]{2})")

_CAMEL_SUFFIX = re.compile(r"(\w*[a-z]{3})([A-Z][a-z]{1,6})")

_LENGTH = "length|height|depth|width|dist|elev|alt|radius|diam|thick|size|level|position|range"
_TIME = "time|duration|latency|period|elapsed|delay|interval|age|^t$"
# A suffix this short is a unit only after a quantity that it could measure: `mass_g`, not `type_g`.
_MEASURES = {
    "g": "(?:bio)?mass|(?:body|birth)?weight|wt|yield|dose|amount|"
    "fat|protein|sugar|carb|fib|intake|gain|loss",
    "t": "mass|weight|yield|emission|catch",
    "m": _LENGTH + "|^[xyz]$",
    "mm": "length|height|depth|width|diam|thick|radius|rain|precip",
    "nm": "wavelength|length|diam|thick|radius",
    "ms": _TIME,
    "in": "length|height|depth|width|diam|rain|precip|snow",
    "ft": _LENGTH,
    "mi": _LENGTH,
    "pm": "length|radius",
    "s": _TIME,
    "h": _TIME,
    "d": _TIME,
    "ns": _TIME,
    "ps": _TIME,
    "min": "time|duration|latency|elapsed|^t$",
    "yr": "age|duration|time",
    "L": "vol|capacity|fev|fvc",
    "K": "temp",
    "°C": "temp",
    "°F": "temp",
    "V": "volt|potential",
    "A": "current",
    "mA": "current",
    "W": "power|[br]mr|metabolic rate",
    "J": "energy|work",
    "N": "force|thrust",
    "M": "conc",
    "Pa": "press|stress",
    "MPa": "press|stress|strength|modulus",
    "ppt": "salin|conc",
    "bar": "press",
    "ha": "area|size",
    "bp": "length|size|dist|pos",
    "kb": "length|dist",
    "MB": "size|mem",
    "GB": "size|mem",
    "dB": "level|gain|noise|loss|snr|sound",
}
_BY_LOWER_CASE = {symbol.lower(): symbol for symbol in _MEASURES if symbol != "M"}
_BY_LOWER_CASE |= {"c": "°C", "f": "°F"}
_CLEAR_SUFFIXES = """
    mm cm km µm nm kg mg µg ng pg mL µL dL ms µs mol mmol µmol nmol pmol mM µM nM pM Hz kHz MHz GHz
    kPa hPa MPa GPa mbar mmHg psi mV µV kV mA µA nA pA kW mW MW GW kWh MWh GWh TWh mAh kJ MJ kcal eV
    keV MeV GeV kN mN kDa ppm ppb rpm bpm mph km/h lb oz px USD EUR GBP JPY CNY CHF % ‰ ° °C °F dB
    days weeks months years CFU RFU IU
"""
_CLEAR = frozenset(_CLEAR_SUFFIXES.split())
# These have no unit of their own above the line, as a cost or a flow has.
_RATE_CONSTANT = re.compile(
    r"(?i)k ?(?:cat|obs|off|app|el|\d)?|(?:(?:shear|strain|decay|firing) )?rate(?: constant)?"
    r"|turnover|freq(?:uency)?"
)
_AMOUNTS = r"[pnµmk]?(?:g|mol)|CFU|PFU|m?I?U|mEq|cells|copies"
# Pairs that are always written one over the other. Others, such as `torque_N_m`, may not be.
_RATIO = re.compile(
    rf"(?:{_AMOUNTS})/(?:[µmd]?L|[mk]?g|c?m[²³]|ha|mol|day|d|h|min|s)|t/ha|[km]?W/c?m²|[µm]S/cm"
    r"|(?:[µmck]?m|[µm]?L|m³)/(?:s²?|min|h|d|day|yr|year)|k?(?:J|cal)/(?:mol|k?g|day)"
)


@lru_cache(maxsize=256)
def label_and_unit(name: str) -> tuple[str, str | None]:
    """`body_mass_g` is ("Body mass", "g"). A name that is written for people keeps its words."""
    label, unit = split_unit(name)
    if len(label) > 200:
        return label, unit
    if " " in label:
        words, suffix = (label.split(), None) if unit else _without_suffix(label.split())
        is_phrase = suffix in {"days", "weeks", "months", "years"}  # Sick days
        return (label, unit) if is_phrase else (" ".join(words), unit or suffix)
    words = [word for word in re.split(r"_+|(?<=[A-Za-z])\.+(?=[A-Za-z]{2})", label) if word]
    if unit is None and len(words) == 1 and (match := _CAMEL_SUFFIX.fullmatch(label)):
        if unit := _simple(_spaced(match[1]), match[2].lower()):
            words = [match[1]]
    elif unit is None:
        words, unit = _without_suffix(words)
    return _readable(words) or label, unit


def as_typed(name: str) -> str:
    """The name without its unit, and otherwise unchanged: `hcl_mm` is "hcl"."""
    label, unit = label_and_unit(name)
    typed, written_unit = split_unit(name)
    if written_unit or not unit or " " in name:
        return label if unit and not written_unit else typed
    letters = len(re.findall(r"[^\W_]", label))
    start = re.match(rf"(?:[\W_]*[^\W_]){{{letters}}}[^\w.]*", name)
    return start[0] if start else name


def _without_suffix(words: list[str]) -> tuple[list[str], str | None]:
    if len(words) < 2 or re.fullmatch(r"(?i)log\d*|ln|n|num|no\.?|number", words[0]):
        return words, None  # Neither a logarithm nor a count has a unit.
    if words[-2] == "per" and _RATE_CONSTANT.fullmatch(" ".join(words[:-2])):
        unit = as_unit(words[-1])
        return (words[:-2], f"{unit}⁻¹") if unit in {"s", "min", "h", "d"} else (words, None)
    for start in range(max(1, len(words) - 5), len(words)):
        quantity, suffix = words[:start], words[start:]
        if {"per", "of"} & {quantity[-1].lower(), suffix[0].lower()}:
            continue  # cost_per_kg is not a mass
        unit = _compound(suffix) if len(suffix) > 1 else _simple(_spaced(*quantity), suffix[0])
        if unit:
            if ends_in_a_value(" ".join(quantity)):
                break
            # In `heat_J_kg_K` the last word is only a part of the unit.
            if start > 1 and len(quantity[-1]) > 1 and as_unit(quantity[-1]) in _CLEAR:
                break
            return (quantity[:-1] if start > 1 and quantity[-1] == "in" else quantity), unit
    return words, None


def _simple(quantity: str, suffix: str) -> str | None:
    # Letter case is forgiven, unless it makes another unit: Mb is not MB.
    is_exact = suffix in _MEASURES or (len(suffix) > 1 and as_unit(suffix) == suffix)
    symbol = suffix if is_exact else _BY_LOWER_CASE.get(suffix.lower())
    if symbol in _MEASURES and re.search(rf"(?i)(?<![a-z])(?:{_MEASURES[symbol]})", quantity):
        # Height_M and height_F are two sexes.
        return symbol if suffix != "M" or symbol == "M" else None
    if suffix.lower() in {"thousands", "millions", "billions"}:
        return suffix.lower()
    unit = as_unit(suffix)
    if unit is None:
        return None
    if unit in {"mm", "µm", "nm"} and re.search("(?i)conc|dose|ic50|ec50|glucose", quantity):
        return None  # mM in lower case
    is_spelled_out = len(suffix) > 2 and suffix.lower() != unit.lower() and suffix.isalpha()
    if suffix.lower() in {"hour", "minute", "second", "degree", "foot", "mole", "amp", "pixel"}:
        return None  # start_hour, node_degree
    is_area_or_volume = re.fullmatch("[µmck]?m[²³]", unit)
    return unit if unit in _CLEAR or is_spelled_out or is_area_or_volume or "/" in unit else None


def _compound(words: list[str]) -> str | None:
    if words[0].lower() in {"deg", "degrees"} and len(words) == 2:
        return as_unit(" ".join(words))
    if "per" in words or any(re.search(r"-\d$", word) for word in words):
        return as_unit(" ".join(words))
    unit = as_unit("/".join(words))
    if unit and len(words) == 3 and _RATIO.fullmatch(unit.rpartition("/")[0]):
        return unit if words[2] in {"s", "min", "h", "d", "day", "yr"} else None
    return unit if unit and _RATIO.fullmatch(unit) else None


def _readable(words: list[str]) -> str:
    if len(words) > 1 and all(word.isupper() for word in words) and max(map(len, words)) > 3:
        words = [word.lower() for word in words]
    parts = _spaced(*words).split()
    parts[1:] = [
        part.lower() if re.fullmatch("[A-Z][a-z]{3,}", part) else part for part in parts[1:]
    ]
    parts = [_ACRONYMS.get(part, part) for part in parts]
    if parts and parts[-1] == "ph":
        parts[-1] = "pH"
    if parts and not _KEPT_LOWER.fullmatch(parts[0]):
        parts[0] = parts[0].capitalize()
    return " ".join(parts)


def _spaced(*words: str) -> str:
    return " ".join(part for word in words for part in _camel_parts(word))


def _camel_parts(word: str) -> list[str]:
    first, *rest = _CAMEL_JOINT.split(word)
    if not rest:
        return [word]
    return [first, *(part.lower() if part.istitle() else part for part in rest)]
