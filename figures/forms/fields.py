"""Fields that show a part of a request, and can tell whether a person changed it."""

import csv
import io
import json
from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from proofplate.web.forms import TextField

Section = dict[str, forms.Field]
"""Fields by their paths in the request."""


class Text(TextField):
    def __init__(self, label: Any, **options: Any) -> None:
        super().__init__(label=label, required=False, **options)

    def has_changed(self, initial: Any, data: Any) -> bool:
        shown = self.to_python(self.prepare_value(initial))
        if not isinstance(self.widget, forms.Textarea):
            # A browser takes the line breaks out of a one-line field.
            shown = shown.replace("\n", "").replace("\r", "")
        return shown != self.to_python(data)


class NumberOrText(Text):
    """For a value that may also be a date or a name."""

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        try:
            number = json.loads(text, parse_constant=str)
        except (ValueError, RecursionError):
            return text
        return number if type(number) in (int, float) else text


class NumberOrTrue(NumberOrText):
    """For a number that "true" leaves to us."""

    def prepare_value(self, value: Any) -> Any:
        return str(value).lower() if isinstance(value, bool) else value

    def clean(self, value: Any) -> Any:
        found = super().clean(value)
        return {"true": True, "false": None}.get(str(found).lower(), found)


class TextList(Text):
    """Values between commas. One that holds a comma goes in double quotes."""

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        cells = []
        for item in value:
            line = io.StringIO()
            csv.writer(line, lineterminator="").writerow(["" if item is None else item])
            cells.append(line.getvalue())
        return ", ".join(cells)

    def clean(self, value: Any) -> list[str]:
        text = " ".join(super().clean(value).splitlines())
        try:
            return [cell.strip() for cell in next(csv.reader([text], skipinitialspace=True), [])]
        except csv.Error as error:
            raise forms.ValidationError(str(error)) from None


class Values(TextList):
    """Numbers or dates between commas."""

    def clean(self, value: Any) -> list[Any]:
        return [NumberOrText("").clean(cell) for cell in super().clean(value) if cell]


class Choice(forms.ChoiceField):
    def __init__(self, label: Any, choices: Iterable[tuple[Any, Any]], **options: Any) -> None:
        super().__init__(label=label, choices=list(choices), required=False, **options)

    def offer(self, value: Any) -> None:
        """A request may spell a column in another letter case, or name one that is gone."""
        if value and not self.valid_value(value):
            self.choices = [*self.choices, (value, value)]  # type: ignore[misc]


class Switch(forms.TypedChoiceField):
    """Yes, no, or whatever the default is."""

    def __init__(self, label: Any, yes: Any = None, no: Any = None) -> None:
        choices = [("", _("Automatic")), ("True", yes or _("Show")), ("False", no or _("Hide"))]
        super().__init__(
            label=label, choices=choices, coerce="True".__eq__, empty_value=None, required=False
        )


class Lines(Text):
    """A list, one item to a line."""

    def __init__(self, label: Any, **options: Any) -> None:
        super().__init__(label, widget=forms.Textarea({"rows": 3}), **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class Structure(forms.JSONField):
    def __init__(
        self, label: Any, *, rows: int = 14, placeholder: str = "", **options: Any
    ) -> None:
        widget = code_area(rows, **({"placeholder": placeholder} if placeholder else {}))
        super().__init__(label=label, required=False, widget=widget, **options)

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict | list):
            return json.dumps(value, indent=2, ensure_ascii=False)
        return "" if value is None else super().prepare_value(value)


def code_area(rows: int, **attributes: Any) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "class": "code", "spellcheck": "false"} | attributes)


def upload(label: Any, accept: str, help_text: Any) -> forms.FileField:
    widget = forms.FileInput({"accept": accept})
    return forms.FileField(label=label, required=False, widget=widget, help_text=help_text)
