"""Columns for the types whose roles are known by name: a time and an event, an SE, a p value."""

import re
from collections.abc import Callable

from figures.core.kinds.chart.data.source import field_of
from figures.core.spec.chart import Chart, ChartType
from figures.core.tables import Column, Table
from figures.core.tables.traits import combinations, distinct, is_key, is_row_number
from proofplate.errors import Refusal

COLUMN_OPTIONS = (
    "x",
    "group",
    "value",
    "size",
    "label",
    "error_column",
    "se",
    "lower",
    "upper",
    "subject",
    "event",
)
# Each role's names, the likeliest first. They are matched against a column's name in words.
_TIME = (r"\b(time|futime|duration|follow ?up|aval)\b", r"\b(days?|weeks?|months?|years?|os|pfs)\b")
_EVENT = (r"\b(event|status|fustat)\b", r"\b(dead|died|death|outcome|relapsed?|censor(ed)?|cnsr)\b")
_ARM = (r"\b(arm|group|treatment|trt|rx|cohort|genotype|strata|stratum)\b",)
_SUBJECT = (r"\b(subject|patient|participant|animal|mouse|rat|donor|pair|id)\b", r"\bsample\b")
_CONDITION = (r"\b(condition|visit|time ?point|time|phase|period|session)\b", *_ARM)
_LOWER = (r"\b(lower|low|lo|lcl|lci|ll|lb|l ?95|ci ?l|min)(\d\d)?\b",)
_UPPER = (r"\b(upper|high|hi|ucl|uci|ul|ub|hl|u ?95|ci ?[uh]|max)(\d\d)?\b",)
_SE = (r"\b(sei?|std ?err(or)?|standard error)\b", r"^(vi|(sampling )?var(iance)?)$")
_ESTIMATE = (
    r"\b(estimate|est|effect|te|yi|es|smd|md|or|hr|rr|ratio|beta|coef\w*|corr\w*|difference)\b",
)
_CHANGE = (
    r"\b(log ?(2|10)? ?(fc|fold)|lfc|fold ?change|fc)",
    r"\b(effect|difference|estimate|beta|ratio\b)",
)
_P = (r"\b(p ?adj|adj(usted)? p|fdr|q ?val)", r"\bp( ?val(ue)?s?)?\b|log ?10 ?p|significance")
_FEATURE = (
    r"\b(symbol|gene name)\b",
    r"\b(gene|name|label)\b",
    r"\b(protein|feature|metabolite)\b",
)
_MOST_CONDITIONS = 12
_NEEDED = {
    "survival": [["x"], ["event"]],
    "paired": [["subject"], ["x"], ["y"]],
    "forest": [["se", "lower"]],
    "volcano": [["x"], ["y"]],
}


def implied_type(chart: Chart, table: Table) -> tuple[ChartType, str] | None:
    """The only type that has a use for something in the request, and the reason."""
    if chart.event or chart.compare == "logrank":
        return "survival", "only it has events and the log-rank test"
    if chart.pool:
        return "forest", "only it pools estimates"
    if chart.p_scale or chart.label_top is not None or chart.thresholds != Chart().thresholds:
        return "volcano", "only it has a scale and thresholds for p values"
    if chart.effect:
        return "forest", "it tells ratios from differences"
    if chart.compare == "paired_t" or _follows_subjects(chart, table):
        return "paired", "each subject is measured more than once"
    return None


def _follows_subjects(chart: Chart, table: Table) -> bool:
    """Mice that are each in one group have nothing to be joined across."""
    if not chart.subject or chart.fit or chart.bins or chart.value or chart.aggregate:
        return False
    if len(chart.y_columns) > 1 or not chart.x:
        return True
    subject, x = table.column(chart.subject, "chart.subject"), table.column(chart.x, "chart.x")
    is_condition = x.holds_names or (chart.y and distinct(x) <= _MOST_CONDITIONS)
    return bool(is_condition) and combinations([subject, x], table) > combinations([subject], table)


def with_roles(chart: Chart, table: Table) -> Chart:
    """Fill the roles that can be told. One that is needed and cannot be is asked for."""
    picker = _Picker(chart, table)
    CHOOSERS[chart.type or ""](picker)
    chart = picker.chart
    for choices in _NEEDED[chart.type or ""]:
        if not any(getattr(chart, option) for option in choices) and len(chart.y_columns) < 2:
            raise Refusal(
                f"A {chart.type} chart needs {' or '.join(map(field_of, choices))}, and no "
                "column's name says which to take.",
                field=field_of(choices[0]),
                suggestion=f"Name one of: {', '.join(c.name for c in table.columns[:40])}.",
            )
    return chart


class _Picker:
    def __init__(self, chart: Chart, table: Table) -> None:
        self.chart, self.table = chart, table
        self.is_open = not (chart.x or chart.y)
        """Whether the request leaves all to us, so that optional roles may be filled too."""

    def free(self) -> list[Column]:
        named = [*(getattr(self.chart, option) for option in COLUMN_OPTIONS), *self.chart.y_columns]
        taken = {
            self.table.column(name, "chart").name for name in named if name and self._has(name)
        }
        return [c for c in self.table.columns if c.name not in taken and not c.missing.all()]

    def numbers(self) -> list[Column]:
        return [c for c in self.free() if c.kind == "number" and not is_row_number(c)]

    def names(self) -> list[Column]:
        return [column for column in self.free() if column.holds_names]

    def pick(self, option: str, among: list[Column], *patterns: str) -> None:
        """Give an open role the first column that the first fitting pattern finds."""
        found = (c.name for pattern in patterns for c in among if re.search(pattern, _words(c)))
        if not getattr(self.chart, option):
            self.set(option, next(found, None))

    def set(self, option: str, value: object) -> None:
        self.chart = self.chart.model_copy(update={option: value})

    def _has(self, name: str) -> bool:
        """An unknown column is refused later, under the name of its own field."""
        try:
            return bool(self.table.column(name, "chart"))
        except Refusal:
            return False


def _survival(picker: _Picker) -> None:
    if not picker.chart.event:
        picker.pick("event", [c for c in picker.free() if distinct(c) <= 4], *_EVENT)
    picker.pick("x", picker.numbers(), *_TIME)
    if picker.is_open:
        few = [column for column in picker.free() if 2 <= distinct(column) <= 6]
        picker.pick("group", few, *_ARM)


def _paired(picker: _Picker) -> None:
    chart = picker.chart
    if len(chart.y_columns) > 1 or (chart.x and chart.y and chart.subject):
        return
    repeated = [column for column in picker.free() if distinct(column) < picker.table.row_count]
    picker.pick("subject", repeated, *_SUBJECT)
    if not picker.chart.subject and picker.is_open:
        # With no subject in two rows, each row is one subject and its columns the conditions.
        measures = [c.name for c in picker.numbers() if not re.search(_SUBJECT[0], _words(c))]
        if 2 <= len(measures) <= 6:
            picker.set("y", measures)
        return
    few = [column for column in picker.free() if 2 <= distinct(column) <= _MOST_CONDITIONS]
    if picker.chart.subject:
        # No subject is in one condition twice.
        subject = picker.table.column(picker.chart.subject, "chart.subject")
        few = [c for c in few if is_key([c, subject], picker.table)] or few
    picker.pick("x", few, *_CONDITION)
    picker.pick("x", sorted(few, key=distinct), "")
    picker.pick("y", picker.numbers(), "")


def _forest(picker: _Picker) -> None:
    if not picker.chart.se:
        picker.pick("lower", picker.numbers(), *_LOWER)
        picker.pick("upper", picker.numbers(), *_UPPER)
    if not (picker.chart.lower or picker.chart.upper):
        picker.pick("se", picker.numbers(), *_SE)
    given = {column.name: column.holds_names for column in picker.table.columns}
    x_names, y_names = (given.get(str(name)) for name in (picker.chart.x, picker.chart.y))
    if x_names or (y_names is False and not picker.chart.x):
        picker.pick("y", _within_limits(picker), *_ESTIMATE, "")
        names = "x"
    else:
        picker.pick("x", _within_limits(picker), *_ESTIMATE, "")
        names = "y"
    if not picker.chart.label:
        picker.pick(names, sorted(picker.names(), key=distinct, reverse=True), "")
    if picker.is_open:
        picker.pick("group", picker.names(), r"\b(sub)?group\b|\bcategory\b")


def _within_limits(picker: _Picker) -> list[Column]:
    """The numbers that could be the estimates, as a year or a weight cannot."""
    limits = {column.name: column.values for column in picker.table.columns}
    lower, upper = (limits.get(name or "") for name in (picker.chart.lower, picker.chart.upper))
    if lower is None or upper is None:
        return picker.numbers()
    inside = [
        column
        for column in picker.numbers()
        if column.values is not None
        and ((column.values < lower) | (column.values > upper)).mean() < 0.25
    ]
    return inside or picker.numbers()


def _volcano(picker: _Picker) -> None:
    picker.pick("y", picker.numbers(), *_P)
    picker.pick("x", picker.numbers(), *_CHANGE)
    if picker.is_open or picker.chart.label_top:
        picker.pick("label", picker.names(), *_FEATURE, "")


CHOOSERS: dict[str, Callable[[_Picker], None]] = {
    "survival": _survival,
    "paired": _paired,
    "forest": _forest,
    "volcano": _volcano,
}


def _words(column: Column) -> str:
    """`seTE` is "se te", and `adj.P.Val` "adj p val"."""
    return re.sub(r"[\W_]+|(?<=[a-z\d])(?=[A-Z])", " ", column.name).strip().casefold()
