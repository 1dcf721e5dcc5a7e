"""A field for each option of `Reading`, for a table's page and for the editor."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.forms.fields import Choice, NumberOrText, Section, Text, TextList


class _BelowDetection(NumberOrText):
    def clean(self, value: Any) -> Any:
        given = super().clean(value)
        if not isinstance(given, str):
            return given
        if given.lower() not in ("", "omit"):
            raise forms.ValidationError(_("Give a number, such as 0.25, or write “omit”."))
        return given.lower()


def reading_fields() -> Section:
    """By their keys in `data`."""
    found = ("", _("From the file"))
    separators = [
        (",", _("Comma")),
        (";", _("Semicolon")),
        ("\t", _("Tab")),
        (" ", _("Space")),
        ("|", _("Vertical bar")),
    ]
    return {
        "sheet": Text(_("Sheet"), help_text=_("In a workbook, its name or number.")),
        "range": Text(_("Cells of the table"), help_text=_("Such as A3:F20, or lines 3:20.")),
        "headerRow": forms.IntegerField(
            label=_("Header line"),
            help_text=_("0 if no line holds the names."),
            required=False,
            min_value=0,
        ),
        "columns": TextList(_("Column names"), help_text=_("Between commas.")),
        "missing": TextList(
            _("Missing-value markers"), help_text=_("Between commas, such as -999.")
        ),
        "belowDetection": _BelowDetection(
            _("Below detection counts as"),
            help_text=_("For ND or <0.5: a number, or “omit” to leave them out."),
        ),
        "decimal": Choice(
            _("Decimal mark"),
            [found, (".", _("Point")), (",", _("Comma"))],
            help_text=_("For numbers such as 1,234."),
        ),
        "dateOrder": Choice(
            _("Order of dates"),
            [found, ("day", _("Day first")), ("month", _("Month first"))],
            help_text=_("For dates such as 01/02/2024."),
        ),
        "separator": Choice(_("Between the cells"), [found, *separators]),
        "encoding": Text(
            _("Text encoding"), help_text=_("If letters look wrong. Such as windows-1250.")
        ),
        "transpose": forms.BooleanField(
            label=_("The names run down the first column"), required=False
        ),
    }
