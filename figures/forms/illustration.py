from django import forms
from django.utils.translation import gettext_lazy as _

from figures.core.spec.illustration import Illustration
from figures.core.spec.request import FigureRequest
from figures.forms.base import RequestForm, Sections
from figures.forms.fields import Choice, Lines, Text, upload
from figures.forms.shared_fields import caption, page_fields

_PROVIDERS = [("", _("The team's models")), ("practice", _("Practice (coloured shapes only)"))]
_RATIOS = [("", _("Default")), *((ratio, ratio) for ratio in ("1:1", "4:3", "3:2", "16:9", "3:4"))]
_EDIT_MODES = [("", _("Default")), ("strict", _("Strict")), ("creative", _("Creative"))]


class IllustrationForm(RequestForm):
    uploads = {"picture": "inputImage"}

    def sections(self, base: FigureRequest) -> Sections:
        one_to_a_line = _("One to a line. The judge checks each.")
        kept = _("This figure has one; a new file replaces it.") if base.input_image else ""
        return {
            _("Illustration"): {
                "prompt": Text(
                    _("What should it show?"),
                    widget=forms.Textarea({"rows": 4}),
                    help_text=_("An image model paints it, and it is labelled as AI-generated."),
                ),
                "constraints.mustInclude": Lines(_("Must include"), help_text=one_to_a_line),
            },
            _("Page"): {
                "illustration.provider": Choice(_("Models"), _PROVIDERS),
                "illustration.aspectRatio": Choice(_("Shape"), _RATIOS),
                "illustration.maxIterations": forms.IntegerField(
                    label=_("Most images to pay for"),
                    required=False,
                    widget=forms.NumberInput({"placeholder": Illustration().max_iterations}),
                ),
                **page_fields(),
            },
            _("Start from a picture"): {
                "picture": upload(_("Picture"), ".png,.jpg,.jpeg,.webp", kept),
                "editMode": Choice(_("How closely to keep to it"), _EDIT_MODES),
                "constraints.mustNotChange": Lines(_("Must not change"), help_text=one_to_a_line),
            },
            _("Caption"): {"caption": caption()},
        }
