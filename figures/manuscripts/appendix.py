"""The QA appendix: the rules that were applied, and what each check found in each figure."""

from collections.abc import Iterator
from typing import Any

from reportlab.platypus import CondPageBreak

from figures.journals import Journal
from figures.manuscripts import wording
from figures.manuscripts.contents import Package, Plate
from figures.manuscripts.sheets import TEXT_WIDTH
from figures.manuscripts.wording import column_heads, heading, shortened, small
from figures.qa.gate import all_checks
from figures.spec.response import Repair, Statistic
from refinement.evidence.typesetting import ACCENT, BAD, GOOD, MUTED, WARN, Span, paragraph, table

MOST_STATISTICS = 24
_TERM_WIDTH = 76
_FINDINGS = {"fail": ("Failed", BAD), "unchecked": ("Not checked", WARN), "warn": ("Warning", WARN)}

Row = tuple[Span, list[Any]]


def appendix(package: Package) -> Iterator[Any]:
    yield paragraph(Span("QA appendix", ACCENT, bold=True), size=16)
    yield paragraph(
        "The checks read each figure's delivered file. One that could not be made is listed as "
        "not checked, and never counts as a pass.",
        size=9,
    )
    yield heading(f"Rules for {package.profile.title}")
    yield _terms(list(_rules(package.profile)))
    # Said once, and not under every figure.
    shared = set.intersection(*(set(plate.metadata.notes) for plate in package.plates))
    if notes := [note for note in package.plates[0].metadata.notes if note in shared]:
        yield heading("Notes on every figure")
        yield from map(small, notes)
    for plate in package.plates:
        yield CondPageBreak(110)
        yield heading(f"{package.lead_in(plate)} {shortened(plate.title, 90)}")
        yield _terms([*_standing(package, plate), *_checks(plate), *_record(plate, shared)])
        yield from _statistics(plate.metadata.statistics)


def _terms(rows: list[Row]) -> Any:
    cells = [[small(term), said] for term, said in rows]
    return table(cells, [_TERM_WIDTH, TEXT_WIDTH - _TERM_WIDTH])


def _row(term: str, *said: Span | str) -> Row:
    return Span(term, MUTED), [small(*said)]


def _rules(journal: Journal) -> Iterator[Row]:
    size = f"Columns of {', '.join(f'{each:g}' for each in journal.widths_mm)} mm"
    tallest = f"; at most {journal.max_height_mm:g} mm tall" if journal.max_height_mm else ""
    yield _row("Size", f"{size}{tallest}.")
    lines = f"; lines {_range(*journal.line_pt)}" if journal.line_pt[0] else ""
    yield _row("Type and lines", f"Text {_range(*journal.text_pt)}{lines}.")
    formats = " or ".join(each.upper() for each in journal.formats)
    largest = f"; at most {journal.max_file_mb:g} MB" if journal.max_file_mb else ""
    yield _row("Files", f"{formats}; pixels at {journal.dpi} dpi{largest}.")
    second_hand = f" Taken at second hand: {journal.second_hand}." if journal.second_hand else ""
    yield _row("Source", f"{journal.source}.{second_hand} Confirm the rules with the journal.")


def _range(least: float | None, most: float | None) -> str:
    return f"{least:g} to {most:g} pt" if most else f"at least {least:g} pt"


def _standing(package: Package, plate: Plate) -> Iterator[Row]:
    score = plate.metadata.qa_score
    scored = "" if score is None else f", with a score of {int(round(score * 100, 6))}%"
    yield _row("Verdict", wording.verdict(plate), scored)
    if override := plate.override:
        reason = Span(f"Reason given by {package.exported_by}: ", bold=True), override.reason
        yield Span("Override", BAD, bold=True), [small(override.problem), small(*reason)]
    if approval := plate.approval:
        yield _row("Approval", f"{approval.by}, on {approval.at:%Y-%m-%d at %H:%M %Z}")
    else:
        yield _row("Approval", "None")


def _checks(plate: Plate) -> Iterator[Row]:
    checks = plate.metadata.checks
    for status, (term, colour) in _FINDINGS.items():
        for check in (each for each in checks if each.status == status):
            said = small(Span(f"{_title(check.id)}. ", bold=True), check.message)
            yield Span(term, colour, bold=True), [said]
    for status, term in (("pass", Span("Passed", GOOD)), ("not_applicable", None)):
        if titles := [_title(check.id) for check in checks if check.status == status]:
            yield term or Span("Do not apply", MUTED), [small(" · ".join(titles))]
    delivered = plate.metadata.delivered_attempt
    if repairs := [repair for repair in plate.metadata.repairs if repair.attempt <= delivered]:
        yield Span("Repairs", MUTED), [small(_repair(repair)) for repair in repairs]


def _title(check_id: str) -> str:
    return next((check.title for check in all_checks() if check.id == check_id), check_id)


def _repair(repair: Repair) -> str:
    def shown(value: Any) -> str:
        return "automatic" if value is None else shortened(str(value), 120)

    changes = (
        f"{path} from {shown(repair.before.get(path))} to {shown(value)}"
        for path, value in repair.after.items()
    )
    return f"{_title(repair.check)}: {'; '.join(changes)}."


def _record(plate: Plate, said_already: set[str]) -> Iterator[Row]:
    if notes := [note for note in plate.metadata.notes if note not in said_already]:
        yield Span("Notes", MUTED), list(map(small, notes))
    version = small(f"Version {plate.version_number} ({plate.version_id})")
    yield Span("Record", MUTED), [version, small(f"SHA-256 of the file: {plate.artwork.sha256}")]


def _statistics(statistics: list[Statistic]) -> Iterator[Any]:
    """A line for each group and method, so that a fit's numbers stand together."""
    lines: dict[tuple[str | None, str], list[str]] = {}
    for each in statistics:
        value = f"{each.value:,.0f}" if each.name == "n" else f"{each.value:.4g}"
        said = f"{each.name} = {value}".replace("-", "−")
        lines.setdefault((each.group, each.method), []).append(said)
    if not lines:
        return
    rows = [column_heads("Group", "Statistic", "Method")]
    for (group, method), values in list(lines.items())[:MOST_STATISTICS]:
        texts = group or "All", ", ".join(values), method
        rows.append([paragraph(text, size=wording.SMALL, rightIndent=8) for text in texts])
    yield CondPageBreak(50)
    yield table(rows, [130, 170, TEXT_WIDTH - 300], header=True)
    if (more := len(lines) - MOST_STATISTICS) > 0:
        yield small(Span(f"The figure's sidecar has {more} more lines of statistics.", MUTED))
