"""The rules for what people type."""

from django.utils.translation import gettext as _

from proofplate.errors import Refusal

LONGEST_TITLE = 300
LONGEST_TEXT = 8000


def tidy(text: str, field: str, *, required: bool = False, longest: int = LONGEST_TEXT) -> str:
    text = text.replace("\r\n", "\n").strip()
    if required and not text:
        raise Refusal(_("%s cannot be blank.") % field, field=field)
    if len(text) > longest:
        message = _("%(field)s is longer than %(longest)d characters.")
        raise Refusal(message % {"field": field, "longest": longest}, field=field)
    return text


def tidy_title(title: str) -> str:
    return tidy(" ".join(title.split()), "title", required=True, longest=LONGEST_TITLE)
