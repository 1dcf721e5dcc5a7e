"""The roles that a column's name can give it: a statistic, a count or a subject."""

import re

MEAN = r"means?|averages?|avg\.?|ave\.?|mittelwert|moyenne|promedio|média|平均值?|均值"
SD = r"s\.?d\.?|st(?:d|and(?:ard)?)?\.? ?dev(?:iation|\.[sp]?)?|std\.?|stabw|[ée]cart[- ]type"
SEM = r"s\.?e\.?(?:m\.?)?|st(?:d|andard)?\.? ?err(?:or)?\.?(?: of (?:the )?mean)?"
N = r"n|sample size|number of values|^count$"
_STATISTICS = {
    "sem": SEM,
    "sd": SD,
    "ci95": r"ci ?95|95 ?ci|(?<![0-9] )ci(?! ?[0-9])",
    "n": N,
    "mean": MEAN,
}
# These mean a statistic only as the whole of a name: "upper" does, "upper arm" does not.
_WHOLE_NAMES = {
    "cv": r"%? ?cv ?%?",
    "upper": r"upper(?: limit)?",
    "lower": r"lower(?: limit)?",
    "plus": r"\+ ?error",
    "minus": r"- ?error",
    "other": r"median|total|sum|min|max|p|p[ -]?value",
}

_COUNT = re.compile(r"(?i)counts?|freq(uency|uencies)?|n|number|tally")
_COUNT_OF = re.compile(r"(?i)(n|no\.?|num|number|count)( of)? [a-z]+")
_EVENTS = re.compile(
    r"(?i)(?:new )?(?:death|birth|case|admission|discharge|event|accident|infection|visit|sale"
    r"|order|publication|citation|sighting)s"
)

_NUMBERED = r"( ?(id|no\.?|number|#|code|name))?"
_INDIVIDUAL = re.compile(
    r"(?i)id|u?subjid|(mouse|rat|animal|subject|patient|participant|donor|volunteer|individual"
    rf"|person|child|athlete){_NUMBERED}"
)
# A column named `fish` or `tree` may as well hold species, so it is not surely one individual.
_CLUSTER = re.compile(
    r"(?i)(fish|fly|bird|plant|tree|cage|tank|litter|pen|dish|experiment|seed"
    rf"|(bio(logical)? ?)?rep(licate)?){_NUMBERED}"
)
# These name a unit of replication in some tables, and a treatment or a target in others.
_MATERIAL = re.compile(
    r"(?i)(sample|specimen|biopsy|tissue|tumou?r|culture|lysate|extract|isolate|clone|colony|prep"
    r"|slice|organoid|embryo|larva|leaf|plot|quadrat|transect|pot|flask|nest|hive"
    rf"|dam|cow|calf|pig|sheep|horse|dog|monkey|student|respondent|household|family){_NUMBERED}"
    r"|\w+ (id|barcode)"
)


def statistic_named(name: str) -> str | None:
    """The statistic that the whole name is, apart from a unit: "S.D. (g)" is `sd`."""
    bare = re.sub(r" ?\([^()]*\)$", "", name)
    patterns = _STATISTICS | _WHOLE_NAMES
    return next((role for role, text in patterns.items() if re.fullmatch(text, bare, re.I)), None)


def statistic_in(name: str) -> tuple[str, list[str]]:
    """The statistic that is a part of the name, and its other words: `yield_sd` is sd of yield."""
    words = re.sub(r"[\W_]+", " ", re.sub(r"\b(\w)\.(?=\w\b)", r"\1", name.casefold())).strip()
    for role, pattern in _STATISTICS.items():
        rest, found = re.subn(rf"\b(?:{pattern})\b", "", words)
        if found:
            return role, rest.split()
    return "", words.split()


def has_unit_of_values(statistic: str) -> bool:
    """A mean or an SD is in the unit of what it sums up; a count or a P value is not."""
    is_one_of_them = statistic.casefold() in {"median", "total", "sum", "min", "max"}
    return is_one_of_them or statistic_named(statistic) in {"mean", "sd", "sem"}


def names_a_count(label: str, *, of_anything: bool = False) -> bool:
    """Such as `count` or `n`; with `of_anything`, also "number of nests"."""
    return bool(_COUNT.fullmatch(label) or (of_anything and _COUNT_OF.fullmatch(label)))


def names_events(label: str) -> bool:
    """Such as `deaths`: things that happen, and so add up."""
    return bool(_EVENTS.fullmatch(label))


def names_an_individual(label: str) -> bool:
    """Whether each of the column's values is one person or animal."""
    return bool(_INDIVIDUAL.fullmatch(label))


def names_a_subject(label: str) -> bool:
    """Whether rows that share a value belong together: an individual, a cage or an experiment."""
    return names_an_individual(label) or bool(_CLUSTER.fullmatch(label))


def may_name_a_subject(label: str) -> bool:
    """Whether it does if a group has several of its values, each in several rows."""
    return names_a_subject(label) or bool(_MATERIAL.fullmatch(label))
