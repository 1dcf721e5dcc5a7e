from django import forms
from django.utils.translation import gettext_lazy as _

from figures.forms.chart_fields import TYPE_CHOICES
from figures.forms.fields import Choice, Text
from figures.forms.shared_fields import JOURNAL_CHOICES
from figures.models import Verdict

FIGURE_TYPES = [
    *TYPE_CHOICES,
    ("diagram", _("Diagram")),
    ("map", _("Map")),
    ("illustration", _("Illustration")),
    ("panels", _("Panels")),
]


class SearchForm(forms.Form):
    q = Text(
        _("Search"),
        widget=forms.SearchInput({"placeholder": _("Title, caption, column or table")}),
    )
    verdict = Choice(_("Verdict"), [("", _("Any")), *Verdict.choices])
    type = Choice(_("Type"), [("", _("Any")), *FIGURE_TYPES])
    journal = Choice(_("Journal"), [("", _("Any")), *JOURNAL_CHOICES])
