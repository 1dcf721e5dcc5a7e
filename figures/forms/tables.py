from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.forms.fields import NumberOrText, TextList, code_area
from figures.spec.data import Reading


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Upload a file"),
        help_text=_("CSV, TSV, spaced text, xlsx or JSON rows."),
        required=False,
        allow_empty_file=True,
    )
    # Not stripped: a leading tab is an empty first cell.
    text = forms.CharField(
        label=_("Or paste a table"),
        help_text=_("Copy the cells from a spreadsheet, with their column names."),
        required=False,
        strip=False,
        widget=code_area(7, wrap="off"),
    )

    def clean(self) -> None:
        given = [self.cleaned_data.get("file"), self.cleaned_data.get("text", "").strip()]
        if all(given):
            raise forms.ValidationError(_("Give a file or pasted text, not both."))
        if not any(given) and not self.errors:
            raise forms.ValidationError(_("Choose a file, or paste a table."))

    def table(self) -> tuple[str, bytes]:
        if upload := self.cleaned_data["file"]:
            return upload.name, upload.read()
        return "", self.cleaned_data["text"].encode()


class ReadingForm(forms.Form):
    columns = TextList(_("Column names"), help_text=_("Between commas (data.columns)."))
    header_row = forms.IntegerField(
        label=_("Header line"),
        help_text=_("0 if no line holds the names (data.headerRow)."),
        required=False,
        min_value=0,
    )
    missing = TextList(
        _("Missing-value markers"), help_text=_("Between commas, such as -999 (data.missing).")
    )
    sheet = NumberOrText(_("Sheet"), help_text=_("In a workbook, its name or number (data.sheet)."))
    decimal = forms.ChoiceField(
        label=_("Decimal mark"),
        help_text=_("For numbers such as 1,234 (data.decimal)."),
        choices=[("", _("From the file")), (".", _("Point")), (",", _("Comma"))],
        required=False,
    )
    date_order = forms.ChoiceField(
        label=_("Order of dates"),
        help_text=_("For dates such as 01/02/2024 (data.dateOrder)."),
        choices=[("", _("From the file")), ("day", _("Day first")), ("month", _("Month first"))],
        required=False,
    )

    def reading(self) -> Reading:
        given: dict[str, Any] = {
            Reading.model_fields[name].alias or name: value
            for name, value in self.cleaned_data.items()
            if value not in (None, "", [])
        }
        if isinstance(given.get("sheet"), float):
            given["sheet"] = self.data["sheet"].strip()
        return Reading.parse(given)
