"""Forms that take words: what to draw, what to change, and a caption."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.forms.fields import Text
from figures.models import FigureSpec

_EXAMPLES = {
    "diagram": "Left to right, double column",
    "map": "Robinson projection, legend below",
    "illustration": _("Make the background white"),
    "panels": "Double column, for Nature",
}


class SentenceForm(forms.Form):
    prompt = forms.CharField(
        label=_("Say what to draw"),
        widget=forms.TextInput({"placeholder": "Mass against length by species, for Nature"}),
    )


class FeedbackForm(forms.Form):
    feedback = forms.CharField(label=_("Say what to change"))
    based_on = forms.UUIDField(widget=forms.HiddenInput)

    def __init__(self, data: Any, version: FigureSpec) -> None:
        super().__init__(data, initial={"based_on": version.pk})
        example = _EXAMPLES.get(version.chart_type, "Log y axis, legend below")
        self.fields["feedback"].widget.attrs["placeholder"] = example


class CaptionForm(forms.Form):
    based_on = forms.UUIDField(widget=forms.HiddenInput)
    caption = Text(
        _("Caption"),
        max_length=8000,
        help_text=_("Empty it to have it drafted again. Your own words never follow the data."),
        widget=forms.Textarea({"rows": 11}),
    )
    alt_text = Text(
        _("Alt text"),
        max_length=8000,
        help_text=_("What the figure shows, for a reader who cannot see it."),
        widget=forms.Textarea({"rows": 6}),
    )
