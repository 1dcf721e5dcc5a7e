"""Fields for the parts of `chart` that are more than one value."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.core.spec import chart
from figures.forms.fields import Choice, Section, Text

_VERSUS, _WITHIN = " vs ", " | "


class Pairs(Text):
    """A comparison on each line: `Control vs Treated`, or `Day 1 | Rye vs Day 9 | Rye`."""

    def __init__(self, label: Any) -> None:
        widget = forms.Textarea({"rows": 2, "placeholder": _("Control vs Treated")})
        super().__init__(label, widget=widget, help_text=_("One on each line. Empty means all."))

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        return "\n".join(_VERSUS.join(map(_written, pair)) for pair in value)

    def clean(self, value: Any) -> list[list[Any]]:
        lines = [line.strip() for line in super().clean(value).splitlines() if line.strip()]
        pairs = [re.split(r"\s+vs\.?\s+", line) for line in lines]
        if any(len(pair) != 2 for pair in pairs):
            raise forms.ValidationError(_("Write two names on each line, with “vs” between them."))
        return [[name.split(_WITHIN) if _WITHIN in name else name for name in p] for p in pairs]


class GivenPValues(Pairs):
    """A comparison and its P on each line: `Control vs Treated: 0.03`."""

    def __init__(self, label: Any) -> None:
        super().__init__(label)
        self.widget.attrs["placeholder"] = _("Control vs Treated: 0.03")
        self.help_text = _("In place of a test. They are drawn as given, and are not checked.")

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        return "\n".join(f"{_VERSUS.join(map(_written, x['pair']))}: {x['p']}" for x in value)

    def clean(self, value: Any) -> list[Any]:
        lines = [line.rpartition(":") for line in (value or "").splitlines() if line.strip()]
        if not all(names.strip() for names, _colon, _p in lines):
            raise forms.ValidationError(_("End each line with a colon and its P value."))
        pairs = super().clean("\n".join(line[0] for line in lines))
        number = forms.FloatField(min_value=0, max_value=1)
        return [{"pair": x, "p": number.clean(y[2])} for x, y in zip(pairs, lines, strict=True)]


def comparison_fields() -> Section:
    posthoc = [
        ("", _("Automatic")),
        ("tukey", "Tukey"),
        ("dunnett", "Dunnett"),
        ("sidak", "Šídák"),
        ("games_howell", "Games-Howell"),
        ("dunn", "Dunn"),
        ("none", _("None")),
    ]
    scales = [("", _("Automatic")), ("linear", _("The values")), ("log", _("Their logarithms"))]
    styles = [("", _("Numbers")), ("stars", _("Stars")), ("letters", _("Letters"))]
    shown = [("", _("All")), ("significant", _("Only those under 0.05")), ("none", _("None"))]
    return {
        "chart.posthoc": Choice(_("Post hoc test"), posthoc),
        "chart.control": Text(_("Control group")),
        "chart.testScale": Choice(_("What is tested"), scales),
        "chart.pStyle": Choice(_("P values as"), styles),
        "chart.pShow": Choice(_("P values to draw"), shown),
        "chart.pValues": GivenPValues(_("Your own P values")),
        "chart.pMethod": Text(_("The test that gave them")),
    }


class _ThresholdInputs(forms.MultiWidget):
    def __init__(self) -> None:
        usual, names = chart.Thresholds(), {"effect": _("Least effect"), "p": _("p to stay under")}
        super().__init__(
            {
                key: forms.NumberInput(
                    {"aria-label": name, "placeholder": f"{getattr(usual, key):g}", "step": "any"}
                )
                for key, name in names.items()
            }
        )

    def decompress(self, value: Any) -> list[float | None]:
        return [(value or {}).get(key) for key in chart.Thresholds.model_fields]

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[Any]:
        """Empty if both are, so that the form does not take it to be in use."""
        values: list[Any] = super().value_from_datadict(data, files, name)
        return values if any(values) else []


class Thresholds(forms.MultiValueField):
    def __init__(self, label: Any) -> None:
        fields = [forms.FloatField(required=False) for _key in chart.Thresholds.model_fields]
        super().__init__(
            fields, label=label, required=False, require_all_fields=False, widget=_ThresholdInputs()
        )

    def compress(self, data_list: list[float | None]) -> dict[str, float] | None:
        pairs = zip(chart.Thresholds.model_fields, data_list, strict=False)
        return {key: value for key, value in pairs if value is not None} or None

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(initial, data or ["", ""])


def _written(name: Any) -> str:
    return _WITHIN.join(map(str, name)) if isinstance(name, list) else str(name)
