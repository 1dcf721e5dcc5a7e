"""What people call things."""

from django.utils.translation import gettext as _

from proofplate.errors import Refusal

LONGEST_NAME = 80


def one_line(text: str, field: str, *, required: bool = True, longest: int = LONGEST_NAME) -> str:
    line = " ".join(text.split())
    if required and not line:
        raise Refusal(_("A name is needed."), field=field)
    if len(line) > longest:
        raise Refusal(_("Use at most %d characters.") % longest, field=field)
    return line
