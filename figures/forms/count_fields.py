"""One count of a flow diagram as a number, and its reasons as lines."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.core.kinds.diagram.templates.counts import LARGEST, TOTALS, Count
from figures.forms.fields import Text

_NUMBER = r"(\d{1,3}(?:[,\xa0\u202f]\d{3}){1,3}|\d{1,12})"
_REASON = re.compile(
    rf"(.*?\S)(?:\s*(?:[:\uff1a=\t]|,(?!\d{{3}}\b))\s*{_NUMBER}|\s*\((?:[nN]\s*=\s*)?{_NUMBER}\))"
)
_LONGEST_LINE = 600


class Reasons(forms.Textarea):
    """The stylesheet knows it by this name, and sets it beside its count."""


class ReasonLines(Text):
    def __init__(self, label: Any) -> None:
        widget = Reasons({"rows": 2, "placeholder": _("One to a line, as Name: 12")})
        super().__init__(label, widget=widget)

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return "\n".join(f"{' '.join(name.split())}: {number}" for name, number in value)
        return value

    def clean(self, value: Any) -> list[tuple[str, int]]:
        reasons = []
        for line in filter(None, map(str.strip, super().clean(value).splitlines())):
            if not (found := len(line) <= _LONGEST_LINE and _REASON.fullmatch(line)):
                message = _("“%(line)s” should end in its number, as in “Moved away: 3”.")
                raise forms.ValidationError(message, params={"line": line[:80]})
            reasons.append((found[1], int(re.sub(r"\D", "", found[2] or found[3]))))
        return reasons


def number_field(label: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=0, max_value=LARGEST - 1)


def stated_total(count: Count | None) -> int | None:
    return count.total if count and not count.is_summed else None


def count_as_json(total: int | None, reasons: list[tuple[str, int]]) -> Any:
    if not reasons:
        return total
    by_name = dict(reasons)
    if len(by_name) == len(reasons) and not by_name.keys() & {*TOTALS, "reasons"}:
        return by_name if total is None else {"n": total} | by_name
    pairs = [list(reason) for reason in reasons]
    return pairs if total is None else {"n": total, "reasons": pairs}
