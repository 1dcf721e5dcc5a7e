"""How people mark a missing value: with words, with signs, and with impossible numbers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from figures.core.tables.cells import number_text

_EVERYWHERE = r"NA N/A n/a NaN nan NULL null <NA> \N #N/A #NULL! #DIV/0! #VALUE! #REF! #NUM! #NAME?"
_AMONG_VALUES = """
    na n/a n.a. n.a nan -nan nat null none nil missing unknown undefined k.a. #n/a #nv
    - -- --- – — − . .. ... … : ? ?? * ** *** **** ***** ****** /
"""

_BELOW = """
    nd, n.d., n.d, n/d, bd, b.d., bdl, b.d.l., bld, blod, blq, bql, bloq, lod, loq, lloq, nq, n.q.,
    below detection, below detection limit, below lod, below loq, below range, not detected,
    non-detect, nondetect, undetected, undetectable, undetermined, undet, undet., no ct, no cq,
    no amp, trace, n.n.
"""
_ABOVE = "ovrflw, overflow, over, tntc, alq, aql, uloq, above range, over range, saturated"


def _in_any_case(words: Iterable[str]) -> frozenset[str]:
    cases = (str.lower, str.upper, str.title, str.capitalize)
    return frozenset(case(word.strip()) for word in words for case in cases)


MARKERS_IN_TEXT = frozenset({"", *_EVERYWHERE.split()})
"""Few, because among words "None", "-" and "unknown" are answers."""
MARKERS_IN_NUMBERS = (
    MARKERS_IN_TEXT
    | _in_any_case([*_AMONG_VALUES.split(), "no data", "not available", "not done"])
    | {"NaT", "k.A."}
)
NONE_WORDS = _in_any_case(["none", "nil"])
"""No value in a measured column, but the untreated group among doses."""
BELOW_WORDS = _in_any_case(_BELOW.split(",")) | {"No CT", "Below LOD", "Below LOQ", "LoD", "LoQ"}
ABOVE_WORDS = _in_any_case(_ABOVE.split(","))
MARKERS = MARKERS_IN_NUMBERS | BELOW_WORDS | ABOVE_WORDS
"""Every word and sign that can stand among values."""

_NINES = re.compile(r"-?9{2,}(?:\.9+)?|-9\.9+|-0\.99+|-999\.25|-32768")
# What loggers and questionnaires write for "no reading", though a measurement can be it too.
_CODES = re.compile(
    r"-([1-8])\1{2,}|([1-8])\2{3,}|777|888|-?[1-8]9{3,}|-99[78]|-12[78]|-273\.15|-?32767|6553[45]"
    r"|-?214748364[78]|4294967295|-?[\d.]+e\+3[0-8]"
)
_LOW_CODES = (*range(-9, 0), -66, -77, -88, -97, -98, -99)
_HIGH_CODES = (8, 9, 77, 88, 97, 98, 99, 997, 998, 999)
_RATING = re.compile(r"(?i)score|rating|likert|item|satisf|agree|answer|^q\d")
_SIGNED = re.compile(
    r"(?i)change|diff|delta|Δ|°|(?<![a-z])(?:time|day|week|month|hour|visit|temp|log|lag|offset"
    r"|pos|dist|gain|net|shift|error|resid|charge|volt|angle|[xyzt]$)"
)
_GENOTYPE = re.compile(r"(?i)geno|allele|strain|mutant|variant|hypothes|model")
_GENOTYPES = re.compile(r"(?i)wt|wild.?type|het\w*|hom[oz]?\w*|c?ko|mut\w*|.*[-+]/[-+]")
_ANSWERS = frozenset({"male", "female", "m", "f", "yes", "no", "y", "n", "true", "false"})
# Beside these, NA is neuraminidase, noradrenaline, North America or sodium.
_PEERS_OF_NA = frozenset(
    "HA NP PB1 PB2 NS1 DA 5-HT 5HT DOPAC ACH ACh EU AF OC EMEA APAC LATAM CL MG".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Sentinel:
    """A number such as -999 that may stand for a missing value."""

    value: float
    verdict: Literal["missing", "ask", "value"]


def names_among_markers(
    name: str, markers: frozenset[str], texts: list[str], codes: NDArray[np.intp]
) -> set[str]:
    """Those of the `markers` in this column of words that are names: NA and null can be."""
    present = {"NA", "null", "NULL"} & markers
    if not present:
        return present
    others = set(texts) - MARKERS_IN_TEXT
    is_genotype = _GENOTYPE.search(name) or any(map(_GENOTYPES.fullmatch, list(others)[:200]))
    kept = {"null", "NULL"} if is_genotype else set()
    if not _ANSWERS.issuperset(map(str.lower, others)):
        kept.add("null")  # Databases write NULL; a stray group is at least seen.
    if "NA" in present and _is_a_code(others, texts, codes):
        kept.add("NA")
    return kept & present if others else set()


def _is_a_code(others: set[str], texts: list[str], codes: NDArray[np.intp]) -> bool:
    if not _PEERS_OF_NA.isdisjoint(others) and len(others) < 50:
        return True
    if len(others) < 2 or not all(len(code) <= 4 and code.isupper() for code in others):
        return False
    if len(others) > 3 and all(len(code) == 2 for code in others):
        return True  # Among countries it is Namibia.
    # Values do not go missing in just as many rows as every group has.
    counts = np.bincount(codes, minlength=len(texts))
    is_balanced = counts.min() == counts.max()
    return bool(is_balanced) and any(len(code) > 1 for code in others)


def find_sentinels(values: NDArray[np.float64], kept: list[float], name: str) -> list[Sentinel]:
    """`kept` are numbers that the user says are values."""
    found: dict[float, Sentinel] = {}
    rest = values[np.isfinite(values)]
    for extreme in (np.min, np.min, np.max):
        if not len(rest):
            break
        suspect = float(extreme(rest))
        text = number_text(suspect)
        is_code = _CODES.fullmatch(text)
        if suspect in kept or not (_NINES.fullmatch(text) or suspect == -1 or is_code):
            continue
        others = rest[rest != suspect]
        if is_code:
            if _is_absurd(suspect, others):
                found[suspect], rest = Sentinel(suspect, "ask"), others
            continue
        count = len(rest) - len(others)
        if -1 < suspect < 0 and (count < 2 or others.min(initial=0) < 0):
            continue  # A correlation can be -0.99.
        if _is_clearly_apart(suspect, count, others):
            found[suspect] = Sentinel(suspect, "missing")
            rest = others
        elif _is_doubtful(suspect, count, others):
            found[suspect] = Sentinel(suspect, "ask" if _is_likely(suspect, others) else "value")
    if len(rest) and not _SIGNED.search(name):
        found |= {c: Sentinel(c, "ask") for c in _survey_codes(rest, name) if c not in kept}
    return list(found.values())


def _survey_codes(values: NDArray[np.float64], name: str) -> list[float]:
    """Codes for "refused" or "don't know": the only negative values, or far above a short scale."""
    if values.min() not in _LOW_CODES and values.max() not in _HIGH_CODES:
        return []
    is_low, is_high = np.isin(values, _LOW_CODES), np.isin(values, _HIGH_CODES)
    scale = values[~is_low & ~is_high]
    is_rating = len(scale) >= 4 and scale.max() <= 10 and not (scale % 1).any()
    others = scale if is_rating else values[~is_low]
    if len(others) < max(4, len(values) / 2) or not 0 <= others.min() < others.max():
        return []
    low, high, codes = others.min(), others.max(), []
    if len(negative := values[is_low]):
        gap, is_repeated = low - negative.max(), len(set(negative)) < len(negative)
        if gap > high - low or (gap >= 2 and (is_repeated or (is_rating and len(others) >= 10))):
            codes += np.unique(negative).tolist()
    if is_rating:
        # A count can be 8 or 9, and a score out of ten too.
        is_short = high <= 5 and (_RATING.search(name) or (low == 1 and is_high.sum() > 1))
        above = np.unique(values[is_high]).tolist()
        codes += [code for code in above if code > 10 or (is_short and len(others) >= 6)]
    return codes


def _is_absurd(suspect: float, others: NDArray[np.float64]) -> bool:
    if len(others) < 3:
        return False
    low, high = float(others.min()), float(others.max())
    factor = 3 if suspect < 0 <= low else 20
    is_far = max(low - suspect, suspect - high) > factor * (high - low)
    return is_far and abs(suspect) > 3 * max(abs(low), abs(high))


def _is_likely(suspect: float, others: NDArray[np.float64]) -> bool:
    """Whether it is odd enough to ask about. A viability of 99 beside 20 and 30 is not."""
    if suspect <= -999 or not len(others):
        return suspect <= -999
    if suspect == -1:
        return len(others) >= 10
    if suspect < 0:
        return bool(others.min() >= 0)
    if suspect >= 999:
        return len(others) >= 3 and bool(suspect > 5 * others.max())
    is_a_rating = len(others) >= 5 and others.max() <= 10 and (others % 1 == 0).all()
    return suspect == 99 and bool(is_a_rating)


def _is_clearly_apart(suspect: float, count: int, others: NDArray[np.float64]) -> bool:
    if len(others) < 2 or suspect == -1:
        return False
    low, high = float(others.min()), float(others.max())
    if suspect > 0:
        # A price can be 999, and a share 99.9.
        is_odd = suspect >= 9999 or (suspect >= 999 and count > 1)
        return is_odd and len(others) >= 5 and suspect > 10 * max(abs(low), abs(high))
    if low >= 0 and (low - suspect > high - low or (count > 1 and suspect <= -999)):
        return True
    return low - suspect > 3 * (high - low) and suspect < 2 * low


def _is_doubtful(suspect: float, count: int, others: NDArray[np.float64]) -> bool:
    if not len(others):
        return suspect <= -9
    low, high = float(others.min()), float(others.max())
    if suspect == -1:
        return count > 1 and low >= 0 and high > 10 and bool((others % 1 == 0).all())
    if suspect > 0:
        return suspect - high > high - low and suspect > 1.5 * high
    return low >= 0 or low - suspect > (high - low) / 2
