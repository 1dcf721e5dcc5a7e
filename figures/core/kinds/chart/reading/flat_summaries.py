"""A column of means with its SD, SEM or n beside it, and no heading that binds them."""

from dataclasses import replace

from figures.core.kinds.chart.types import chart_type
from figures.core.spec.chart import Chart
from figures.core.tables import Table
from figures.core.tables.names.roles import statistic_in
from figures.core.tables.structure.replicates import Family
from figures.core.tables.traits import is_key


def with_flat_summary(chart: Chart, whole: Table, drawn: Table) -> Table:
    """Binds them as a family, if error bars are asked for and each mark has a single row."""
    if not (chart.error and chart.x and isinstance(chart.y, str)) or whole.family(chart.y):
        return whole
    if not chart_type(chart.type).takes("error_column") or whole.family(chart.x):
        return whole
    y = whole.column(chart.y, "chart.y")
    own = statistic_in(y.label)[1]
    roles, is_next = {"mean": y.name}, False
    for column in whole.columns:
        role, rest = statistic_in(column.label)
        # A bare "SD" is that of the column before it.
        is_its = rest == own or (not rest and (is_next or role == "n"))
        is_part = column is not y and column.kind == "number" and role in {"sd", "sem", "n"}
        if is_part and is_its and column.unit in (None, y.unit):
            roles.setdefault(role, column.name)
        is_next = column is y or (is_next and is_part)
    if not roles.keys() & {"sd", "sem"}:
        return whole
    splits = {"chart.x": chart.x, "chart.group": chart.group}
    if not is_key([drawn.column(name, key) for key, name in splits.items() if name], drawn):
        return whole
    family = Family(y.name, list(roles.values()), "summary", roles)
    return replace(whole, families=[*whole.families, family])
