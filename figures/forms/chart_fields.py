"""The chart form's fields, in sections. Each is named by its path in the request."""

from typing import Any

from django import forms
from django.utils.timezone import localtime
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from figures.core.kinds.chart.types import all_types
from figures.forms.fields import (
    Choice,
    NumberOrText,
    NumberOrTrue,
    Section,
    Structure,
    Switch,
    Text,
    Values,
)
from figures.forms.shared_fields import aggregate, caption, page_fields, spread
from figures.forms.statistics_fields import Pairs, Thresholds, comparison_fields
from figures.models import Dataset

FURTHER_Y = "chart.y.further"


def type_choices() -> list[tuple[str, Any]]:
    return [(kind.name, _(kind.label)) for kind in all_types()]


def chart_sections(columns: list[str]) -> dict[str, Section]:
    names = [(name, name) for name in columns]

    def column(label: object) -> Choice:
        return Choice(label, [("", "—"), *names])

    return {
        "type": {"chart.type": Choice(_("Chart type"), type_choices(), widget=forms.RadioSelect)},
        "columns": {
            "chart.x": column(_("X axis")),
            "chart.y": column(_("Y axis")),
            "chart.group": column(_("Group by")),
            "chart.value": column(_("Colour by")),
            "chart.subject": Choice(
                _("Subject column"),
                [("", "—"), *names],
                help_text=_("If one animal, person or culture gave several rows."),
            ),
            "chart.event": column(_("Event column")),
            "chart.eventValue": NumberOrText(
                _("Value that means an event"),
                widget=forms.TextInput({"placeholder": _("1, yes or true")}),
            ),
            "chart.competingValue": NumberOrText(_("Value that means a competing event")),
        },
        "further": {
            FURTHER_Y: forms.MultipleChoiceField(
                label=_("Further columns on the y axis"),
                choices=names,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
        },
        "page": page_fields(),
        "marks": {
            **_statistics(),
            **_tests(),
            **_of_single_types(),
            "chart.annotationBar": column(_("Annotation bar column")),
            "chart.errorColumn": column(_("± error column")),
            "chart.se": column(_("Standard error column")),
            "chart.lower": column(_("Lower bound column")),
            "chart.upper": column(_("Upper bound column")),
            "chart.size": column(_("Marker size column")),
            "chart.color": column(_("Marker colour column")),
            "chart.label": column(_("Point label column")),
        },
        "words": _words(),
        "axes": _axes(),
    }


def table_choice(tables: list[Dataset]) -> Choice:
    choices = [
        (str(table.pk), f"{table.name} ({localtime(table.created_at):%Y-%m-%d %H:%M})")
        for table in tables
    ]
    hint = _("To draw newer data, upload it first. It needs the same column names.")
    return Choice(_("Table"), choices, help_text=hint)


def _statistics() -> Section:
    fits = [
        ("", _("None")),
        ("linear", _("Linear")),
        ("logistic4", _("Four-parameter logistic")),
        ("michaelis_menten", _("Michaelis-Menten")),
        ("exponential", _("Exponential")),
        ("power", _("Power law")),
        ("logistic", _("Logistic regression (0 or 1)")),
        ("loess", "LOESS"),
    ]
    orders = [
        ("", _("Automatic")),
        ("descending", _("Highest first")),
        ("ascending", _("Lowest first")),
    ]
    return {
        "chart.fit": Choice(_("Fitted line"), fits),
        "chart.fitLabels": Switch(_("Print the fit on the plot")),
        "chart.fitBottom": forms.FloatField(label=_("Fixed bottom of the curve"), required=False),
        "chart.fitTop": forms.FloatField(label=_("Fixed top of the curve"), required=False),
        "chart.error": spread(),
        "chart.aggregate": aggregate(),
        "chart.sort": Choice(_("Order of categories"), orders),
        "chart.points": Switch(_("Single observations")),
        "chart.valueLabels": Switch(_("Print the values")),
        "chart.correlation": Choice(
            _("Correlation"), [("", "—"), ("pearson", _("Pearson")), ("spearman", _("Spearman"))]
        ),
        "chart.ellipses": Switch(_("Ellipses around groups")),
        "chart.bins": forms.IntegerField(
            label=_("Bins"),
            required=False,
            widget=forms.NumberInput({"placeholder": _("Automatic")}),
        ),
        "chart.stacked": forms.BooleanField(label=_("Stack the groups"), required=False),
        "chart.lineStyle": Choice(
            _("Lines"), [("", _("Automatic")), ("solid", _("Solid")), ("dashed", _("Dashed"))]
        ),
        "chart.offset": NumberOrTrue(
            _("Step between curves"), help_text=_("A number, or true for one that parts them.")
        ),
        "chart.colorScale": Choice(
            _("Colour scale"),
            [("", _("Automatic")), ("linear", _("Linear")), ("log", _("Logarithmic"))],
        ),
        "chart.colorCenter": forms.FloatField(label=_("Middle of the colours"), required=False),
    }


def _tests() -> Section:
    tests = [
        ("", _("None")),
        ("welch", _("Welch's t test")),
        ("student", _("Student's t test")),
        ("paired_t", _("Paired t test")),
        ("mann_whitney", _("Mann-Whitney")),
        ("wilcoxon", _("Wilcoxon signed-rank")),
        ("anova", _("ANOVA")),
        ("welch_anova", _("Welch's ANOVA")),
        ("kruskal", _("Kruskal-Wallis")),
        ("fisher", _("Fisher's exact test")),
        ("chi_squared", _("χ² test")),
        ("logrank", _("Log-rank")),
    ]
    pools = [("", _("None")), ("fixed", _("Fixed effect")), ("random", _("Random effects"))]
    effects = [
        ("", _("Automatic")),
        ("ratio", _("Ratios: no effect is 1")),
        ("difference", _("Differences: no effect is 0")),
    ]
    scales = [("", _("Automatic")), ("raw", _("p values")), ("neglog10", _("−log10 p"))]
    return {
        "chart.compare": Choice(pgettext_lazy("statistical", "Test"), tests),
        "chart.correction": Choice(
            _("Correction"),
            [("", _("Holm")), ("none", _("None"))],
            help_text=_("After an ANOVA, the post hoc test corrects instead."),
        ),
        "chart.pairs": Pairs(_("Pairs to compare")),
        **comparison_fields(),
        "chart.pool": Choice(_("Pooled estimate"), pools),
        "chart.effect": Choice(_("The estimates are"), effects),
        "chart.pScale": Choice(_("The y column holds"), scales),
        "chart.thresholds": Thresholds(_("Thresholds: effect, p")),
        "chart.labelTop": forms.IntegerField(
            label=_("Points to label"),
            required=False,
            widget=forms.NumberInput({"placeholder": 10}),
        ),
    }


def _of_single_types() -> Section:
    sides = [("", _("None")), ("rows", _("Rows")), ("columns", _("Columns"))]
    return {
        "chart.cluster": Choice(_("Cluster"), [*sides, ("both", _("Rows and columns"))]),
        "chart.standardize": Choice(_("Z-scores within"), sides),
        "chart.superplot": forms.BooleanField(
            label=_("SuperPlot: every row under its subject's mean"), required=False
        ),
        "chart.midpoint": NumberOrText(_("Neutral response")),
        "chart.significance": forms.FloatField(
            label=_("Significance threshold"),
            required=False,
            widget=forms.NumberInput({"placeholder": "5e-8", "step": "any"}),
        ),
    }


def _words() -> Section:
    def label(text: object, **attributes: object) -> Text:
        attributes["placeholder"] = _("From the column's name")
        return Text(text, widget=forms.TextInput(attributes))

    return {
        "chart.title": Text(_("Title")),
        "chart.xLabel": label(_("X label")),
        "chart.yLabel": label(_("Y label"), **{"data-question": _("What was measured?")}),
        "chart.valueLabel": label(_("Colour bar label")),
        "chart.legendTitle": label(_("Legend heading")),
        "chart.annotations": Structure(
            _("Annotations"),
            rows=4,
            help_text=_("Text, arrows, lines and shaded spans at data values, as a JSON list."),
            placeholder='[{"type": "span", "x": [2, 4], "text": "…"}]',
        ),
        "caption": caption(),
    }


def _axes() -> Section:
    logs = [("log", _("Logarithmic")), ("log2", _("Logarithmic, base 2"))]
    scales = [("", _("Linear")), *logs]
    x_scales = [("", _("Automatic")), ("linear", _("Linear")), *logs]
    ticks, gap = _("Values, with commas between."), _("From and to, with a comma between.")
    places = [
        ("", _("Automatic")),
        ("top", _("Above")),
        ("bottom", _("Below")),
        ("right", _("To the right")),
        ("upper left", _("Inside, upper left")),
        ("upper right", _("Inside, upper right")),
        ("lower left", _("Inside, lower left")),
        ("lower right", _("Inside, lower right")),
        ("direct", _("Labels on the lines or clusters")),
        ("none", _("None")),
    ]
    return {
        "chart.xScale": Choice(_("X scale"), x_scales),
        "chart.xRange.0": NumberOrText(_("X from")),
        "chart.xRange.1": NumberOrText(_("X to")),
        "chart.yScale": Choice(_("Y scale"), scales),
        "chart.yRange.0": NumberOrText(_("Y from")),
        "chart.yRange.1": NumberOrText(_("Y to")),
        "chart.xTicks": Values(_("X ticks"), help_text=ticks),
        "chart.yTicks": Values(_("Y ticks"), help_text=ticks),
        "chart.xBreak": Values(_("X break"), help_text=gap),
        "chart.yBreak": Values(_("Y break"), help_text=gap),
        "chart.legend": Choice(_("Legend"), places),
    }
