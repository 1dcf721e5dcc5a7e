"""A whole request, edited as JSON."""

import json

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.core.spec.request import FigureRequest
from figures.forms.fields import code_area
from proofplate.json_input import parse_json


class JsonForm(forms.Form):
    json = forms.CharField(label=_("The whole request"), widget=code_area(24))

    @classmethod
    def showing(cls, request: FigureRequest) -> "JsonForm":
        return cls(initial={"json": json.dumps(request.as_given(), indent=2, ensure_ascii=False)})

    def request(self) -> FigureRequest:
        return parse_request(self.cleaned_data["json"])


def parse_request(text: str) -> FigureRequest:
    return FigureRequest.parse(parse_json(text, str(_("The request"))))
