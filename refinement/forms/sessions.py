from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from proofplate.providers.catalogue import PRACTICE
from proofplate.providers.protocols import SEED_LIMIT
from proofplate.web.forms import TextField
from refinement.core.loop import RunSettings
from refinement.forms.common import camel_keys
from refinement.models.sessions import STRATEGIES
from refinement.services.sessions import Order

TUNABLE = ["max_iterations", "rewrite_budget", "target_accuracy", "min_vision", "min_confidence"]


class SettingsForm(forms.Form):
    """All that the most calls depend on."""

    strategy = forms.ChoiceField(
        label=_("Strategy"),
        choices=STRATEGIES,
        help_text=_("What follows an image with a fault. Best of N only changes the seed."),
    )
    preset = forms.ChoiceField(
        label=_("Preset"),
        choices={
            "default": _("Default"),
            "conservative": _("Conservative: fewer, stricter"),
            "aggressive": _("Aggressive: more, looser"),
        },
    )
    practice = forms.BooleanField(
        label=_("Use the practice provider"),
        required=False,
        help_text=_("It paints coloured shapes, and needs no key."),
    )
    max_iterations = forms.IntegerField(
        label=_("Most images"), required=False, min_value=1, max_value=50
    )
    rewrite_budget = forms.IntegerField(
        label=_("Most rewrites or edits"), required=False, min_value=0, max_value=50
    )
    target_accuracy = forms.FloatField(
        label=_("Target accuracy (%)"), required=False, min_value=0, max_value=100
    )
    min_vision = forms.FloatField(
        label=_("Least vision (%)"), required=False, min_value=0, max_value=100
    )
    min_confidence = forms.FloatField(
        label=_("Least confidence (0 to 1)"), required=False, min_value=0, max_value=1
    )
    seed = forms.IntegerField(
        label=_("First seed"), required=False, min_value=0, max_value=SEED_LIMIT - 1
    )

    @property
    def provider(self) -> str:
        return PRACTICE if self.cleaned_data["practice"] else ""

    def settings(self) -> RunSettings:
        given = {name: self.cleaned_data[name] for name in ["strategy", "preset", "seed", *TUNABLE]}
        return RunSettings.parse(camel_keys({k: v for k, v in given.items() if v is not None}))


class SessionForm(SettingsForm):
    prompt = TextField(
        label=_("What should the picture show?"),
        widget=forms.Textarea(
            {"rows": 4, "placeholder": _("three red circles left of a blue square")}
        ),
    )
    reference = forms.FileField(
        label=_("Reference image"),
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp"}),
        help_text=_("Optional. The generator starts from it, if it can edit."),
    )
    use_lessons = forms.BooleanField(
        label=_("Use the team's lessons, and add to them"), required=False, initial=True
    )

    def __init__(self, *args: Any, has_position: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if has_position:
            del self.fields["prompt"]

    @property
    def tuning(self) -> list[forms.BoundField]:
        return [self[name] for name in [*TUNABLE, "seed"]]

    @property
    def is_tuned(self) -> bool:
        return any(field.data for field in self.tuning)

    def as_order(self) -> Order:
        upload = self.cleaned_data["reference"]
        reference = upload.read() if upload else None
        return Order(self.settings(), reference, self.provider, self.cleaned_data["use_lessons"])


class FeedbackForm(forms.Form):
    feedback = TextField(
        label=_("What should be different?"),
        widget=forms.Textarea({"rows": 2, "placeholder": _("make it blue, or add a star")}),
    )


class AdoptionForm(forms.Form):
    based_on = forms.UUIDField(required=False)


class SearchForm(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, widget=forms.SearchInput)
    position = forms.UUIDField(required=False, widget=forms.HiddenInput)
