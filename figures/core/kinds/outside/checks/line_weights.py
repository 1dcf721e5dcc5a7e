from figures.core.kinds.outside.subject import ForeignSubject
from figures.core.qa.check import Check, Finding, gettext_noop, not_applicable, passed, warned
from figures.core.qa.checks.line_weights import HAIRLINE


def find(subject: ForeignSubject) -> Finding:
    if subject.artwork.bitmap:
        return Finding("unchecked", "Lines in pixels cannot be measured.")
    if not subject.lines:
        return not_applicable("The figure has no stroked lines.")
    thinnest, thickest = min(subject.lines), max(subject.lines)
    span = f"{thinnest:g}" if thinnest == thickest else f"{thinnest:g} to {thickest:g}"
    thin = [
        line.box for weight, lines in subject.lines.items() if weight < HAIRLINE for line in lines
    ]
    if thin:
        return warned(f"Lines print at {span} pt, and those under {HAIRLINE} pt may vanish.", thin)
    return passed(f"Lines print at {span} pt.")


CHECK = Check(
    "line_weights",
    "soft",
    gettext_noop("Line weights"),
    gettext_noop("No line is under {hairline} pt at the printed width."),
    limits={"hairline": HAIRLINE},
    repair="None.",
    find=find,
)
