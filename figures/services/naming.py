"""The words by which a figure is listed and found."""

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from figures.spec.normalised import Spec

_MOST_COLUMNS_NAMED = 3


def title_of(spec: Spec) -> str:
    """The figure's own title; or else its prompt, or what it plots."""
    from figures.text import markup

    stated = spec.chart.title or spec.data.metadata.get("title")
    own = markup.plain(stated[:500]) if isinstance(stated, str) else ""
    words = own.split() or spec.prompt.split() or markup.plain(_subject(spec)).split()
    return Truncator(" ".join(words)).chars(120)[:200] or _("Untitled figure")


def search_text(spec: Spec, title: str, table_name: str) -> str:
    """Case-folded here, because SQLite folds only ASCII."""
    chart = spec.chart
    columns = [chart.x, *chart.y_columns, chart.group, chart.value]
    labels = [chart.x_label, chart.y_label, chart.value_label]
    words = [title, table_name, spec.prompt, spec.caption, chart.type, spec.journal]
    return "\n".join(filter(None, [*words, *columns, *labels])).casefold()


def _subject(spec: Spec) -> str:
    chart = spec.chart
    if spec.data.series:
        measures = [series.name for series in spec.data.series if series.name]
        along = chart.x_label
    else:
        columns = [chart.value] if chart.value else chart.y_columns
        measures = [_readable(name) for name in columns]
        along = chart.x_label or (chart.x and _readable(chart.x))
    more = "…" if len(measures) > _MOST_COLUMNS_NAMED else ""
    measure = chart.y_label or ", ".join(measures[:_MOST_COLUMNS_NAMED]) + more
    if not (measure and along):
        return measure or along or ""
    if along[1:2].islower() and along.split()[0].isalpha() and len(along.split()[0]) > 2:
        along = along[0].lower() + along[1:]
    wording = _("%(y)s against %(x)s") if chart.type == "scatter" else _("%(y)s by %(x)s")
    return wording % {"y": measure, "x": along}


def _readable(column: str) -> str:
    from figures.tables.labels import label_and_unit
    from figures.text import markup

    return markup.escape(label_and_unit(column)[0])
