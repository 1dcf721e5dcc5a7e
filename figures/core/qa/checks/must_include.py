import re

from figures.core.graphics.text import markup
from figures.core.qa.check import (
    Check,
    Finding,
    failed,
    gettext_noop,
    not_applicable,
    passed,
    quoted,
)
from figures.core.qa.subject import Subject

# Parts that can be asked for by name, and the roles that each needs; any one of a set will do.
_PARTS = {
    "legend|key": [{"legend-label", "color-bar"}],
    "title": [{"title"}],
    "ax[ie]s (labels?|titles?)": [{"x-label"}, {"y-label"}],
    "x[- ]axis( label| title)?": [{"x-label"}],
    "y[- ]axis( label| title)?": [{"y-label"}],
    "error ?bars?": [{"error-bar"}],
    "(error|confidence) (band|interval)s?": [{"band", "fit-band", "error-bar"}],
    "colou?r ?(bar|scale)": [{"color-bar"}],
    "(trend|fit|fitted|regression) ?lines?": [{"fit"}],
    "scale ?bars?": [{"scale-bar"}],
    "north arrow|compass": [{"north-arrow"}],
    "graticule|grid": [{"graticule"}],
    "(locator )?inset( map)?|locator( map)?": [{"inset-frame"}],
    "arrow(head)?s?": [{"arrowhead"}],
    "reference lines?": [{"reference"}],
    "(data |individual )?points": [{"points", "bubble"}],
}


def find(subject: Subject) -> Finding:
    wanted = subject.spec.constraints.must_include
    if not wanted:
        return not_applicable("Nothing was required.")
    absent = [phrase for phrase in wanted if not _is_shown(phrase, subject)]
    if not absent:
        return passed(f"The figure shows {quoted(wanted)}.")
    wants_legend = any(phrase.strip().casefold() in {"legend", "key"} for phrase in absent)
    return failed(
        f"The figure does not show {quoted(absent)}.",
        repair=subject.legend_repair if wants_legend else None,
    )


def _is_shown(phrase: str, subject: Subject) -> bool:
    scene = subject.scene
    name = re.sub(r"^(an?|the) ", "", markup.plain(phrase).casefold())
    if any(_says(text.words, name) for text in scene.texts):
        return True
    if name in {"unit", "units"}:
        units = [markup.plain(unit) for unit in subject.units]
        return bool(units) and all(any(unit in t.words for t in scene.texts) for unit in units)
    roles = {element.role for element in scene.elements}
    return any(
        re.fullmatch(pattern, name) and all(roles & choices for choices in needs)
        for pattern, needs in _PARTS.items()
    )


def _says(words: str, name: str) -> bool:
    """From the start of a word: "Female" does not say "male", though "pCO2" says "co2"."""
    start = "(?<![a-z])" if re.match("[a-z]", name) else ""
    letters = r"\s*".join(map(re.escape, markup.squeezed(name)))
    return bool(re.search(start + letters, re.sub("(?<=[a-z])(?=[A-Z])", " ", words).casefold()))


CHECK = Check(
    "must_include",
    "hard",
    gettext_noop("Required content"),
    gettext_noop(
        "Each item of `mustInclude` is in the figure's text, in any letter case, or is a part that "
        "is drawn: legend, title, axis labels, units, error bars, confidence band, colour bar, "
        "trend line, reference line, points, scale bar, north arrow, graticule, inset or arrows."
    ),
    repair="Shows the legend if that is what is missing. Nothing else is added.",
    find=find,
)
