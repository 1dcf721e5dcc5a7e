"""A field for each option of `Reading`, for a table's page and for the editor."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.forms.fields import Choice, NumberOrText, Section, Switch, Text, TextList


class _NumberOrWay(NumberOrText):
    """A number, or one of some ways to treat a cell, each written in words."""

    def __init__(self, label: Any, ways: dict[str, Any], help_text: Any) -> None:
        super().__init__(label, help_text=help_text)
        self._ways = ways

    def prepare_value(self, value: Any) -> Any:
        return str(self._ways[value]) if value in self._ways else value

    def clean(self, value: Any) -> Any:
        given = super().clean(value)
        if not (given and isinstance(given, str)):
            return given
        for way, words in self._ways.items():
            if given.casefold() in (way, words.casefold()):
                return way
        raise forms.ValidationError(_("That is neither a number nor one of the words below."))


def reading_fields() -> Section:
    """By their keys in `data`."""
    found = ("", _("From the file"))
    ways = {"omit": _("left out"), "limit": _("the limit")}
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
        "headerRows": forms.IntegerField(
            label=_("Rows in the header"), required=False, min_value=1, max_value=6
        ),
        "columns": TextList(_("Column names"), help_text=_("Between commas.")),
        "missing": TextList(
            _("Missing-value markers"), help_text=_("Between commas, such as -999.")
        ),
        "notMissing": TextList(
            _("Not missing"), help_text=_("Real values that look like markers, such as NA.")
        ),
        "belowDetection": _NumberOrWay(
            _("Below detection counts as"),
            ways | {"half_limit": _("half the limit")},
            _("For ND or <0.5: a number, “the limit”, “half the limit” or “left out”."),
        ),
        "aboveRange": _NumberOrWay(
            _("Above the range counts as"),
            ways,
            _("For >1000 or OVRFLW: a number, “the limit” or “left out”."),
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
        "summaryRows": Choice(
            _("Rows such as Total or Mean"),
            [("", _("Automatic")), ("keep", _("Keep them")), ("omit", _("Leave them out"))],
        ),
        "replicates": Switch(_("Columns of one name"), _("Are replicates"), _("Are separate")),
        "separator": Choice(_("Between the cells"), [found, *separators]),
        "encoding": Text(
            _("Text encoding"), help_text=_("If letters look wrong. Such as windows-1250.")
        ),
        "transpose": forms.BooleanField(
            label=_("The names run down the first column"), required=False
        ),
    }
