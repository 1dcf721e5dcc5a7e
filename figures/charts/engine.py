"""Charts, for the loop."""

from functools import partial

from figures.charts.build import build_plot
from figures.charts.choose import complete_chart
from figures.charts.drawing.draw import draw_chart
from figures.charts.drawing.row_table import fitted_to_page
from figures.charts.drawing.turning import TURNED, should_turn
from figures.charts.subject import ChartSubject
from figures.engine import Drawing, Inputs, Prepared
from figures.export.files import Files
from figures.page import Page
from figures.spec.normalised import Spec
from figures.tables import Table, load_table
from figures.text import markup


def prepare(spec: Spec, inputs: Inputs) -> Prepared:
    table = load_table(spec.data, inputs.get("data"))
    chart, reason = complete_chart(spec, table)
    spec = spec.model_copy(update={"chart": chart})
    notes = [reason] if reason else []
    return Prepared(spec, notes, partial(_draw, table), partial(build_plot, spec, table))


def _draw(table: Table, spec: Spec, page: Page) -> Drawing:
    plot, evidence = build_plot(spec, table)
    notes = [TURNED] if should_turn(plot, spec.chart, page) else []
    if notes:
        plot, evidence = build_plot(spec.patched({"look.horizontal": True}), table)
    plot = fitted_to_page(plot, page)
    drawn = draw_chart(plot, spec, page)
    title = markup.with_powers(plot.title) or "Figure"
    files = Files(drawn.svg, page.dpi, title, transparent=not page.paper.alpha)
    subject = ChartSubject(files, spec, page, plot, drawn.frame)
    return Drawing(subject, evidence, [*notes, *drawn.notes])
