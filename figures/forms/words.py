from django import forms
from django.utils.translation import gettext_lazy as _


class SentenceForm(forms.Form):
    prompt = forms.CharField(
        label=_("Say what to draw"),
        widget=forms.TextInput({"placeholder": _("Mass against length by species, for Nature")}),
    )


class FeedbackForm(forms.Form):
    feedback = forms.CharField(
        label=_("Say what to change"),
        widget=forms.TextInput({"placeholder": _("Log y axis, legend below")}),
    )
    based_on = forms.UUIDField(widget=forms.HiddenInput)
