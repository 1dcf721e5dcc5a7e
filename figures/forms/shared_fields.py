"""The fields that several kinds of figure have, such as the page and the caption."""

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.core.spec.journals import JOURNALS
from figures.forms.fields import Choice, Section, Text

JOURNAL_CHOICES = [(name, journal.title) for name, journal in JOURNALS.items()]
COLUMN_CHOICES = [
    ("single", _("Single column")),
    ("onehalf", _("1.5 columns")),
    ("double", _("Double column")),
]


def page_fields() -> Section:
    return {
        "journal": Choice(_("Journal"), [("", _("None")), *JOURNAL_CHOICES]),
        "column": Choice(_("Width"), [("", _("Default")), *COLUMN_CHOICES]),
        "heightMm": forms.FloatField(
            label=_("Height (mm)"),
            required=False,
            widget=forms.NumberInput({"placeholder": _("Automatic")}),
        ),
    }


def caption() -> Text:
    hint = {"rows": 3, "placeholder": _("Drafted for you if left empty")}
    return Text(_("Caption"), widget=forms.Textarea(hint))


def spread() -> Choice:
    spreads = [
        ("", _("None")),
        ("sd", _("Mean ± SD")),
        ("sem", _("Mean ± SEM")),
        ("ci95", _("Mean with 95% CI")),
    ]
    return Choice(_("Summary of repeats"), spreads)


def aggregate() -> Choice:
    ways = [
        ("", _("Automatic")),
        ("mean", _("Mean")),
        ("median", _("Median")),
        ("geometric_mean", _("Geometric mean")),
        ("sum", _("Sum")),
        ("count", _("Number of rows")),
        ("min", _("Lowest value")),
        ("max", _("Highest value")),
    ]
    return Choice(_("Combine rows by"), ways)
