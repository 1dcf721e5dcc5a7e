"""The vocabulary of units, which are text: recognised and written properly, never converted."""

import re

from figures.core.tables.cells import tidy

_PREFIXES = {
    "m": "f p n µ m c d k",
    "g": "f p n µ m k",
    "L": "f p n µ m c d h",
    "s": "f p n µ m",
    "mol": "f p n µ m c k",
    "M": "f p n µ m",
    "Pa": "µ m h k M G",
    "bar": "µ m d k",
    "Hz": "m k M G T",
    "V": "n µ m k M",
    "A": "f p n µ m k",
    "Ω": "µ m k M G",
    "S": "p n µ m d",
    "F": "p n µ m",
    "H": "n µ m",
    "C": "p n µ m",
    "T": "n µ m",
    "W": "n µ m k M G T",
    "Wh": "m k M G T",
    "Ah": "m",
    "J": "n µ m k M G T P E",
    "eV": "m k M G T",
    "cal": "k",
    "N": "p n µ m k M",
    "Da": "k M",
    "bp": "k M G",
    "B": "k M G T P Ki Mi Gi Ti",
    "bit": "k M G",
    "bps": "k M G",
    "Bq": "k M G",
    "Ci": "µ m",
    "Gy": "µ m c k",
    "Sv": "n µ m",
    "U": "µ m k",
    "IU": "µ m",
    "Eq": "µ m",
    "Osm": "m",
    "atm": "µ",
    "rad": "µ m",
    "t": "d k M G",
    "yr": "k M G",
    "pc": "k M",
    "Jy": "µ m",
}
_UNPREFIXED = """
    % ‰ ° °C °F °N °S °E °W K Å min h d wk ka Ma Ga ha in ft yd mi oz lb gal mph kn psi Torr mmHg
    cmH₂O dB dBA dBm lx lm cd sr ppm ppb ppt ppmv ppbv rpm bpm cpm dpm cps fps mpg hp px pt kb Mb Gb
    nt CFU PFU RFU RLU MFI NTU PSU TPM FPKM RPKM CPM AU a.u. cP wt% vol% mol% at% arcsec arcmin
    USD EUR GBP JPY CNY CHF CAD AUD INR SEK NOK DKK BRL $ US$ € £ ¥ ₹
    seconds minutes hours days weeks months years
    мм см м км мкм нм мг г кг мкг т мл л мкл с мс мин ч сут моль ммоль мкмоль Па кПа МПа Гц кГц В мВ
    Вт кВт Дж кДж руб
"""
_SPELLED = """
    m: meter metre; g: gram gramme gm; L: liter litre l; s: second sec; mol: mole; M: molar;
    Pa: pascal; Hz: hertz; V: volt; A: amp ampere; Ω: ohm; W: watt; J: joule; N: newton; Da: dalton;
    B: byte; K: kelvin; t: tonne; cal: calorie; min: minute; h: hour hr; yr: yrs; wk: wks;
    ha: hectare; in: inch inches; ft: foot feet; mi: mile; lb: lbs; oz: ounce; kn: knot; px: pixel;
    %: percent pct perc percentage; ‰: permil permille; °: deg degree; Å: angstrom; µm: micron;
    µg: mcg; km/h: kph kmh kmph; a.u.: a.u a.u. arb.u.;
    °C: degc celsius centigrade degreec degreesc ℃;
    °F: degf fahrenheit degreef degreesf ℉; dB: decibel; lx: lux; mEq: meq; cmH₂O: cmh2o
"""
_SPELLED_PREFIXES = {
    "nano": "n",
    "micro": "µ",
    "milli": "m",
    "centi": "c",
    "kilo": "k",
    "mega": "M",
}
# Things that are counted, or that say what a quantity is of: units only beside a real one.
_COUNTED_WORDS = """
    cell cells count counts copies individuals ind particles events beats breaths photons reads
    spikes cycles steps people persons person capita cases deaths day week month year y plant well
    protein dw fw DW FW bw O2 O₂ CO2 CO₂ CO2e CO₂e million billion thousand millions billions
    thousands
"""

_COUNTED = frozenset(_COUNTED_WORDS.split())
_DENOMINATORS = {"day", "week", "month", "year", "y", "well", "cell", "plant", "person", "million"}
_SYMBOLS = frozenset(_UNPREFIXED.split()) | {
    prefix + base for base, prefixes in _PREFIXES.items() for prefix in ["", *prefixes.split()]
}
_WORDS = {
    word: symbol.strip()
    for symbol, words in (entry.split(":") for entry in _SPELLED.split(";"))
    for word in words.split()
}
# Column names are often all in lower case. These can be only one thing even so.
_IN_ANY_CASE = """
    kg km cm mmol µmol nmol mL µL dL Hz kHz MHz GHz kPa hPa mmHg kW kWh MWh GWh kJ kcal keV kDa
    CFU PFU RFU IU ppm ppb rpm bpm USD EUR GBP JPY CNY CHF days weeks months years mV µV kV mAh
"""
_BY_LOWER_CASE = {symbol.lower(): symbol for symbol in _IN_ANY_CASE.split()}

_RAISED = str.maketrans("-−0123456789", "⁻⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOOKALIKES = str.maketrans({"μ": "µ", "º": "°", "˚": "°", "\u2126": "Ω", "\u212a": "K"})
_POWER = re.compile(r"(.+?)(?:(?:\^|\*\*)\{?([-−]?\d)\}?|([-−][1-4]|[23])|(⁻?[¹²³⁴]))")
_SCALE = re.compile(r"[×x]?10(?:\^-?\d+|[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)|1(?:,?0)*")
_JOINT = re.compile(r"( ?/ ?| per | ?[·⋅] ?|(?<!\*)\*(?!\*)| )")
_AS_WRITTEN = re.compile(
    r"% (?:of \w.*|[wv]/[wv]|control|change|max|total)|(?:US)?[$€£] ?(?:k|m|M|bn|B)|[kM][$€£]"
    r"|per 1(?:,?0){2,}(?: people| population)?"
)
_JOINTS = {"": " ", "/": "/", "per": "/", "·": "·", "⋅": "·", "*": "·"}
_WIDE_BRACKETS = str.maketrans("（）［］【】％", "()[][]%")
_BRACKETED = re.compile(r"(.*?\S)[ _]?(?:\(((?:[^()]|\([^()]+\))+)\)|\[([^\[\]]+)\])")
# "Drug (10 µM)" was given at that dose, whereas "Area (1000 ha)" is counted in thousands.
_SETTING = re.compile(r"(?:10{0,2} [^\d]+|1,?000 (?:[pnµμum]M|[pnµμum]g\b.*|ppm|rpm))")
_VALUE_AT_END = re.compile(r"(?:^|[\s_(=<>≤≥+~])[-−]?(?:\d[\d.,]*[-–])?\d*[.,]?\d+$")
_NUMBERING_AT_END = re.compile(
    r"(?i)(?:\b(?:day|week|month|year|visit|trial|run|rep(?:licate)?|sample|site|plot|group|mouse"
    r"|subject|sensor|channel|pm(?: 2)?|no|mass|weight|length|height|width) [\d.]+"
    r"|[a-z] (?:19|20)\d\d)$"
)
_DURATION = r"(?i)time|duration|latency|period|delay|interval"
# After a name these are more often a sex, a group, a count or a word than a unit.
_UNCLEAR_UNLESS = {
    "min": "time|duration|latency|period|delay|interval|elapsed|length|wait|sleep|life|^t$",
    "L": "vol|capacity|water|fuel|intake|output|yield|fev|fvc|^v$",
    "A": "current|amp|^i$",
    "B": "size|memory",
    "C": "charge",
    "F": "capacit",
    "H": "induct",
    "M": r"conc|molar|\[",
    "N": "force|load|weight|thrust|tension|drag|lift|friction|^f$",
    "S": "conduct",
    "T": "field|flux|^b$",
    "U": "activity|dose|insulin|rate|velocity|^v$",
    "d": "time|age|duration|period|surviv|follow|life|^t$",
    "AU": r"^(?!.*(?:sales|price|revenue|population|gdp|cases|deaths|users|country))",
    "pm": "length|radius|distance|spacing|size",
    "pt": "size|width",
    "pc": "distance|radius",
}
# After its own quantity or element, a letter is that one's symbol: "Time (t)" is not in tonnes.
_SYMBOL_OF = {
    "m": "mass",
    "t": "time",
    "h": "height",
    "V": "velocity|volume|vanadium",
    "W": "weight|width|tungsten",
    "K": "potassium",
    "Ga": "gallium",
}


def as_unit(text: str) -> str | None:
    """The unit written properly, if the text is one: "grams" is g, and "ug/ml" is µg/mL."""
    text = re.sub(r"\$(\^[^$]+)\$", r"\1", tidy(text).translate(_LOOKALIKES))
    if not text or len(text) > 40:
        return None
    if re.fullmatch(r"(?i)arb(?:\.|itrary)? units?", text):
        return "a.u."
    if _AS_WRITTEN.fullmatch(text):
        return text
    text = re.sub(r"(?i)(?:°|\bdeg(?:rees?|\.)?)[ _]?(c|f)(?:elsius|ahrenheit)?\b", _degrees, text)
    text = re.sub(r"(?i)\bmm hg\b", "mmHg", text).replace("per cent", "%")
    if match := re.fullmatch(r"([^()]+)/\(([^()]+)\)", text):
        over, under = as_unit(match[1]), as_unit(match[2])
        return over and under and f"{over}/({under})"
    parts = _JOINT.split(re.sub("^(?:/|per )", "1/", text))
    words, joints = parts[::2], [_JOINTS[joint.strip()] for joint in parts[1::2]]
    terms = list(map(_term, words))
    is_rate = "/" in joints and (words[-1] in _DENOMINATORS or _is_rate_per_scale(words))
    if None in terms or (all(map(_is_filler, words)) and not is_rate):
        return None
    return "".join(f"{term}{joint}" for term, joint in zip(terms, [*joints, ""], strict=True))


def split_unit(text: str) -> tuple[str, str | None]:
    """A label without its unit, and that unit: "Mass (g)" is ("Mass", "g")."""
    tidied = tidy(text).translate(_WIDE_BRACKETS)
    if len(tidied) > 500:
        return text, None
    if match := _BRACKETED.fullmatch(tidied):
        label, written = match[1].rstrip(" ,_"), match[2] or match[3]
        if re.search(r"[a-z]{3}\(s\)$", tidied) and not re.search(_DURATION, label):
            return text, None  # Author(s)
        if label and (unit := _unit_of(label, written.removeprefix("in "))):
            return label, unit
        first, _, remark = written.partition(", ")
        if label and remark and not as_unit(remark) and (unit := _unit_of(label, first)):
            return f"{label} ({remark})", unit
        # A logger's details follow the unit: "Temp, °C (S/N: 2045)".
        if ": " in written and (inner := split_unit(label))[1]:
            return f"{inner[0]} ({written})", inner[1]
    for joint in (", ", " / ", " in ", " "):
        label, _, written = tidied.rpartition(joint)
        is_possible = label and (joint != " " or written.startswith(("%", "°")))
        if is_possible and (unit := _unit_of(label, written, is_bracketed=joint != " ")):
            return label, unit
    return text, None


def ends_in_a_value(label: str) -> bool:
    """Whether a unit after it is that number's, as in "LPS 10 ng/mL", and not the column's."""
    return bool(_VALUE_AT_END.search(label)) and not _NUMBERING_AT_END.search(label)


def _unit_of(label: str, written: str, *, is_bracketed: bool = True) -> str | None:
    if written in {"C", "F"} and re.search("(?i)temp", label):
        return f"°{written}"
    if written == "au" and re.search(r"(?i)absorb|intens|fluor|signal|\bod|express", label):
        return "a.u."
    if written in {"y", "mo"} and re.search(r"(?i)\b(?:age|time|duration|follow)", label):
        return "years" if written == "y" else "months"
    if _SETTING.fullmatch(written) or (ends_in_a_value(label) and not is_bracketed):
        return None
    if written in _UNCLEAR_UNLESS and not re.search(_UNCLEAR_UNLESS[written], label, re.IGNORECASE):
        return None
    if written in _SYMBOL_OF and re.fullmatch(_SYMBOL_OF[written], label, re.IGNORECASE):
        return None
    if re.fullmatch(r"[A-Z]/[A-Z]|[A-Z][23]", written) and written not in {"U/L", "V/A"}:
        return None  # M/F, L/S, A2
    return as_unit(written)


def _is_rate_per_scale(words: list[str]) -> bool:
    """Whether it is like "cases per 100,000"."""
    return words[0] in _COUNTED and any(map(_SCALE.fullmatch, words[1:]))


def _degrees(match: re.Match[str]) -> str:
    return f"°{match[1].upper()}"


def _is_filler(text: str) -> bool:
    return text in _COUNTED or bool(_SCALE.fullmatch(text))


def _term(text: str) -> str | None:
    if _is_filler(text):
        return re.sub(r"\^(.+)", lambda power: power[1].translate(_RAISED), text)
    if symbol := _symbol(text):
        return symbol
    if match := _POWER.fullmatch(text):
        symbol = match[1] if match[1] in _COUNTED else _symbol(match[1])
        return symbol and symbol + (match[2] or match[3] or match[4]).translate(_RAISED)
    return None


def _symbol(text: str) -> str | None:
    if text in {"seconds", "minutes", "hours"}:
        return _WORDS[text[:-1]]
    micro = "µ" + text[1:] if text.startswith("u") else text
    for spelling in (text, micro, re.sub("l$", "L", micro)):
        if spelling in _SYMBOLS:
            return spelling
    word = text.lower()
    if text.startswith("M") and word in {"mv", "mah", "ml", "mmol"}:
        return None  # Mega, or milli in capitals?
    if symbol := _BY_LOWER_CASE.get(word) or _BY_LOWER_CASE.get(micro.lower()) or _WORDS.get(word):
        return symbol
    singular = word.removesuffix("s")
    if len(singular) > 1 and singular in _WORDS:
        return _WORDS[singular]
    for spelled, prefix in (*_SPELLED_PREFIXES.items(), ("m", "m"), ("k", "k")):
        base = singular.removeprefix(spelled)
        if base != singular and len(base) > 2 and prefix + _WORDS.get(base, "?") in _SYMBOLS:
            return prefix + _WORDS[base]
    return None
