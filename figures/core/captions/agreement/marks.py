"""Judges what a caption says that the marks stand for, and which rows it says they show."""

import re
from collections.abc import Iterator

from figures.core.captions.agreement.filters import LIMITED, limit_of
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import Edit, Span
from figures.core.captions.agreement.verdicts import AGREES, Verdict, wrong

_CENTRE = re.compile(
    r"(?i)(?<!error )\b(?P<mark>box(?:es| ?plots?)?|bars?|columns|lines?|points|symbols|data"
    r"|values|results)(?:[,:]| (?:show|represent|indicate|denote|depict|mark|give|are|is)s?)"
    r"(?: (?:shown|presented|expressed|given|plotted) as)?(?: the| group)* "
    r"(?P<centre>mean|median)(?=s?\b(?! (?:of|fluor|inten|arter))"
    r"(?![^;.]{0,12}\d(?![\d ]*%|\d?th)))"
)
_EXTREMES = re.compile(r"(?i)\bwhiskers\b[^;.]{0,30}?\bmin(?:imum|\.)?\W+(?:to |and )?max(?:imum)?")


def judge_marks(text: str, sentence: Span, part: Part) -> Iterator[tuple[Span, Verdict]]:
    kind, draft = part.chart.get("type"), part.drafted.caption
    for found in _CENTRE.finditer(text, *sentence):
        said, drawn = found["centre"].lower(), _centre(found["mark"].lower(), part)
        if drawn == said:
            yield found.span(), AGREES
        elif drawn:
            # "Median ± s.d." would be no truer.
            is_alone = kind != "box" and re.match(r"s?[.;]", text[found.end() :])
            edits = [Edit(*found.span("centre"), drawn)] if is_alone else []
            yield found.span(), wrong(f"{drawn}s there", *edits)
    has_outliers = "points show the values beyond them" in draft
    is_silent = has_outliers and not re.search(r"(?i)outlier|1\.5|within", text)
    if is_silent and (x := _EXTREMES.search(text, *sentence)):
        yield x.span(), wrong("whiskers within 1.5 times the interquartile range")
    said = text[slice(*sentence)]
    if said.startswith(LIMITED) and re.search(r" = | (?:from|up to) [-−]?\d", said):
        now = limit_of(part)
        if now and re.match(rf"{re.escape(now[:-1])}(?!\w|[.,] ?\w| and | up to )", said):
            yield sentence, AGREES
        elif part.drafted.kind in {"chart", "map"} and draft:
            yield sentence, wrong(f"“{now}”" if now else "no such limit", Edit(*sentence, now))


def _centre(mark: str, part: Part) -> str | None:
    """None if the figure has no such mark, or its values were worked out elsewhere."""
    kind, has = part.chart.get("type"), [x for x in ("mean", "median") if part.named(x)]
    if kind in {"box", "violin"}:
        is_of_box = mark.startswith(("box", "line")) and "median" in has
        is_of_data = mark in {"data", "values", "results"} and has == ["median"]
        return "median" if is_of_box or is_of_data else None
    is_drawn = not mark.startswith("box") and (kind == "line" or not mark.startswith(("po", "li")))
    is_computed = kind in {"bar", "line"} and part.counts_observations and len(has) == 1
    return has[0] if is_drawn and is_computed else None
