"""Which rows of a forest plot's table sum up the others, and so are not studies."""

import re
from collections.abc import Sequence

import numpy as np

from figures.core.arrays import Floats, Mask
from figures.core.stats.pooling import pool

_SURE = re.compile(
    r"\b(overall|pooled|sub ?totals?|summary|meta ?analys[ie]s|gesamt\w*|insgesamt|prediction"
    r" interval|(re|fe|ee|ce) model|(random|fixed|common|equal|mixed) effects?)\b"
    r"|合计|合計|总计|总体"
)
# These also name trials, treatments and outcomes, so the numbers must agree.
_LIKELY = re.compile(
    r"\b(totals?|combined|all|global|average|random|fixed|common|diamond)\b|^mean$"
)
_FILLER = re.compile(
    r"\b(estimates?|effects?|sizes?|results?|models?|analysis|stud(y|ies)|trials|rcts|cohorts"
    r"|patients|participants|subjects|population|(sub)?groups?|grand|weighted|mean|difference|for"
    r"|of|the|and|with|ci|a?or|a?hr|i?rr|rd|[sw]?md|es|odds|hazard|risk|ratio|prevalence|re|fe|d l"
    r"|dl|m h|mh|i v|iv|reml|peto|inverse variance|i squared|i2|i²|[ikpnq]|\d{1,3})\b"
)
_OUTCOME = re.compile(r"surviv|mortality|death|response|cause|cholesterol|score|ectomy|resection")
_ASIDE = re.compile(r"[(\[][^)\]]*[)\]]")
_YEAR = re.compile(r"\b(19|20)\d\d\b")


def summaries(names: Sequence[str], groups: Sequence[str], effects: Floats, errors: Floats) -> Mask:
    """For rows in the table's order, with the effects on the scale on which they are pooled."""
    words = [_words(_ASIDE.sub(" ", name)) for name in names]
    is_named = [bool(_SURE.search(each) or _LIKELY.search(each)) for each in words]
    rests = [
        _rest(name, groups) if own else name for name, own in zip(words, is_named, strict=True)
    ]
    found = np.array(
        [
            bool(_SURE.search(name)) and not rest and not _OUTCOME.search(whole.casefold())
            for whole, name, rest in zip(names, words, rests, strict=True)
        ]
    )
    is_usable = np.isfinite(effects) & np.isfinite(errors) & (errors > 0)
    places = np.arange(len(names))
    for row in np.flatnonzero(is_named & ~found & is_usable).tolist():
        if _OUTCOME.search(names[row].casefold()):
            continue
        is_bare = not rests[row] and not _YEAR.search(names[row])
        is_study = is_usable & ~found & (places != row)
        since = places > max(np.flatnonzero(found[:row]), default=-1)
        own_group = np.array(groups) == groups[row]
        for among in (since & (places < row), own_group, ~np.array(is_named), is_study):
            parts = effects[among & is_study], errors[among & is_study]
            found[row] |= pools_to(*parts, effects[row], errors[row]) or (
                is_bare and _could_sum_up(*parts, effects[row], errors[row])
            )
    # A table of nothing else compares the results of meta-analyses.
    return found if not found.all() else ~found


def pools_to(effects: Floats, errors: Floats, effect: float, error: float) -> bool:
    """Whether pooling these, in either way, gives about that effect and standard error."""
    pooled = (pool(effects, errors, random=each) for each in (False, True) if len(effects) > 1)
    return any(
        abs(each.estimate - effect) < error * 0.25 and abs(each.se - error) < error * 0.12
        for each in pooled
    )


def _could_sum_up(effects: Floats, errors: Floats, effect: float, error: float) -> bool:
    """By any weights: it lies among them, and is surer than most or than their scatter allows."""
    if len(effects) < 2 or not effects.min() - error / 4 <= effect <= effects.max() + error / 4:
        return False
    return bool(error < max(np.median(errors), effects.std(ddof=1)))


def _words(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name).strip().casefold()


def _rest(words: str, groups: Sequence[str]) -> str:
    """What a name says beyond that it is a summary, and of which subgroup."""
    for pattern in (_SURE, _LIKELY):
        words = pattern.sub(" ", words)
    for group in filter(None, map(_words, dict.fromkeys(groups))):
        words = f" {words} ".replace(f" {group} ", " ")
    return _FILLER.sub(" ", words).strip()
