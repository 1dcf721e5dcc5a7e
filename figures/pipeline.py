"""Request, spec, SVG, checks, repair, and again: the loop that makes a figure."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from figures.charts.build import build_plot
from figures.charts.choose import complete_chart
from figures.charts.draw import draw_chart
from figures.charts.plot import Evidence
from figures.export.files import Files
from figures.page import page_for
from figures.qa.check import Subject
from figures.qa.gate import NOT_RUN, Report, inspect
from figures.spec.normalised import Patch, Spec
from figures.spec.request import FigureRequest
from figures.spec.response import Repair
from figures.tables import Table, TableFile, load_table
from figures.text import markup
from proofplate.errors import Refusal

Stage = Literal["reading", "drawing", "checking", "repairing", "exporting"]


@dataclass(frozen=True)
class Attempt:
    number: int
    subject: Subject
    report: Report
    repairs: list[Repair]
    """The changes from the attempt before."""
    evidence: Evidence
    notes: list[str]


@dataclass(frozen=True)
class Outcome:
    request: FigureRequest
    table_file: TableFile | None
    attempts: list[Attempt]
    notes: list[str]

    @property
    def delivered(self) -> Attempt:
        """The one that passed; or that with the fewest hard failures, then the best score."""
        return min(
            self.attempts,
            key=lambda a: (
                a.report.verdict == "fail",
                a.report.hard_failures,
                -(a.report.score or 0),
            ),
        )


def make_figure(
    request: FigureRequest,
    table_file: TableFile | None = None,
    *,
    on_stage: Callable[[Stage], object] = lambda stage: None,
) -> Outcome:
    """Draw, check and repair. `table_file` holds what `data.file` or `data.dataset` names."""
    on_stage("reading")
    spec, table, notes = _prepare(request, table_file)
    attempts: list[Attempt] = []
    repairs: list[Repair] = []
    while True:
        on_stage("repairing" if attempts else "drawing")
        subject, evidence, drawing_notes = draw(spec, table)
        on_stage("checking")
        report = inspect(subject) if spec.qa.enabled else NOT_RUN
        number = len(attempts) + 1
        attempts.append(Attempt(number, subject, report, repairs, evidence, drawing_notes))
        if report.verdict != "fail" or number > spec.qa.max_retries:
            break
        spec, repairs = _repaired(spec, report, number + 1)
        if not repairs or any(spec == attempt.subject.spec for attempt in attempts):
            break
    on_stage("exporting")
    return Outcome(request, table_file, attempts, notes)


def check_request(request: FigureRequest, table_file: TableFile | None = None) -> Spec:
    """Refuse what is wrong with a request or its table without drawing, and give its spec."""
    spec, table, _ = _prepare(request, table_file)
    page_for(spec)
    build_plot(spec, table)
    return spec


def draw(spec: Spec, table: Table) -> tuple[Subject, Evidence, list[str]]:
    page = page_for(spec)
    plot, evidence = build_plot(spec, table)
    drawn = draw_chart(plot, spec, page)
    title = markup.with_powers(plot.title) or "Figure"
    files = Files(drawn.svg, page.dpi, title, transparent=not page.paper.alpha)
    return Subject(files, spec, plot, page), evidence, [*drawn.notes, *page.notes]


def _prepare(request: FigureRequest, file: TableFile | None) -> tuple[Spec, Table, list[str]]:
    _refuse_other_engines(request)
    table = load_table(request.data, file)
    spec = Spec(**dict(request))
    chart, reason = complete_chart(spec, table)
    choices = {"chart": chart, "figure_style": "scientific_chart"}
    notes = [reason] if reason else []
    if request.edit_mode:
        notes.append("editMode is for images, and has no effect on a chart.")
    return spec.model_copy(update=choices), table, notes


def _refuse_other_engines(request: FigureRequest) -> None:
    style = request.figure_style or "scientific_chart"
    if style != "scientific_chart":
        raise Refusal(
            f"This version draws charts only, not a {style}.",
            field="figureStyle",
            suggestion="Use scientific_chart with a table.",
        )
    if request.preferred_engine == "image" or request.input_image_path:
        raise Refusal(
            "This version draws charts from their data, and cannot make or edit one as an image.",
            field="inputImagePath" if request.input_image_path else "preferredEngine",
            suggestion="Leave this field out.",
        )


def _repaired(spec: Spec, report: Report, attempt: int) -> tuple[Spec, list[Repair]]:
    repairs = []
    taken: Patch = {}
    for check, patch in report.repairs.items():
        after = {
            path: value
            for path, value in patch.items()
            if path not in taken and value != spec.value_at(path)
        }
        if after:
            before = {path: spec.value_at(path) for path in after}
            repairs.append(Repair(attempt=attempt, check=check, before=before, after=after))
            taken |= after
    return spec.patched(taken), repairs
