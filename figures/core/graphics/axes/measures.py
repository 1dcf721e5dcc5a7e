"""Whether the columns of a wide table are named for what they measure, or for a group.

Groups can be called anything, so a name is taken for a measure only if it is known to be one.
"""

import re
from collections.abc import Sequence

from figures.core.graphics.axes.unitless import why_no_unit
from figures.core.tables import Column
from figures.core.tables.names.units import as_unit

_QUANTITY_WORDS = """
    mass biomass weight bodyweight length height depth width diameter radius thickness size area
    volume distance circumference perimeter girth span elevation altitude position displacement
    angle time duration latency delay age lifespan runtime speed velocity acceleration rate flow
    flux discharge frequency temperature temp tmin tmax tmean tavg pressure systolic diastolic sbp
    dbp bp force torque stress strain strength modulus stiffness hardness viscosity density energy
    power work heat voltage potential current resistance impedance conductance conductivity
    capacity amplitude intensity fluorescence luminescence absorbance transmittance reflectance
    signal concentration conc level content titre titer amount yield production output
    consumption intake uptake release emission demand supply load activity expression abundance
    viability survival mortality growth gain loss change inhibition efficiency recovery cover
    coverage humidity moisture rain rainfall precipitation snowfall evaporation runoff salinity
    turbidity irradiance radiation price cost revenue income profit sales import export wage salary
    spending expenditure expense budget gdp expectancy throughput memory bandwidth error bmi
    incidence prevalence percentage percent hba1c egfr fev1 fvc crp psa
"""
_QUANTITIES = frozenset(_QUANTITY_WORDS.split())
# Glucose in mmol/L was measured. In g, or with no unit, it is what a group was fed.
_SUBSTANCE = re.compile(
    r"\w+(?:ate|ite|ide|ium|ose|gen|erol|globin)s?|insulin|albumin|creatinine|urea|bilirubin|iron"
    r"|ammonia|ozone|methane|carbon|phosphorus|zinc|copper|lead|protein|cortisol|chlorophyll|[hl]dl"
    r"|[cns]?o[23x]?|n2o|ch4|nh[34]|po4|so4|pm\d*|na|k|ca|mg|cl|fe|zn|cu|pb|il\d+|tnf\w?|alt|ast"
)
_CONCENTRATION = re.compile(r"[fpnµm]?M|pp[mbt]v?|\w*(?:g|mol|Eq|U)/(?:\w?L|m³|k?g)")
# The name goes on to say which one: Time 1, Strain B, Level 2, High temperature.
_ONE_OF_SEVERAL = re.compile(
    r"(?:time|strain|level|age|temp(?:erature)?|depth|size|stress|position|concentration|conc"
    r"|frequency|load|speed|pressure|density) ?(?:point )?(?:[\d<>].*|[a-z])"
    r"|(?:low|high|medium|no|heat|cold|salt|room) (?:density|stress|concentration|conc|salinity)"
    r"|\w+ strain|(?:study )?(?:day|week|month|year|hour)s?(?: \w+)?|(?:ph|run|trial|block|session"
    r"|visit|stage|grade|passage|generation|cycle|round|batch|cluster|fraction|replicate|layer"
    r"|step|epoch|seed) ?[\d ]+"
)
_JOINING = frozenset({"at", "in", "of", "on", "for", "after", "before", "day", "week", "-", "–"})


def are_measures(columns: Sequence[Column]) -> bool:
    return all(names_a_measure(column.label, column) for column in columns)


def shared_measure(columns: Sequence[Column]) -> str:
    """The words that every name starts or ends with, if they say what was measured."""
    names = [column.label.split() for column in columns]
    start, end = _shared_start(names), _shared_start([name[::-1] for name in names])[::-1]
    for words in (end, start):
        while words and words[-1].casefold() in _JOINING:
            words = words[:-1]
        while words and words[0].casefold() in _JOINING:
            words = words[1:]
        if names_a_measure(" ".join(words), columns[0]) and are_measures(columns):
            return " ".join(words)
    return ""


def names_a_measure(name: str, column: Column) -> bool:
    words = re.findall(r"[^\W_]+", name[:200].casefold().replace("₂", "2"))
    if not words or _ONE_OF_SEVERAL.fullmatch(" ".join(words)):
        return False
    if any({word, word.removesuffix("s")} & _QUANTITIES for word in words):
        return True
    if _CONCENTRATION.fullmatch(as_unit(column.unit or "") or ""):
        return any(map(_SUBSTANCE.fullmatch, words))
    # "Train accuracy" is one, and so is "Score before".
    return any(why_no_unit(part, [column]) for part in (name, " ".join(words[:-1])) if part[1:])


def _shared_start(names: list[list[str]]) -> list[str]:
    shared = []
    for words in zip(*names, strict=False):
        if len({word.casefold() for word in words}) > 1:
            break
        shared.append(words[0])
    return shared
