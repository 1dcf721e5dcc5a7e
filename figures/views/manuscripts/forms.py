"""Reading what was posted, and showing a refused form again with what was typed."""

from uuid import UUID

from django.forms import Form
from django.http import HttpRequest
from django.utils.translation import gettext as _

from proofplate.errors import Refusal


def rebased(form: Form, revision: UUID) -> int:
    """Base a refused form on what its page now shows, and give the status for that page."""
    is_stale = form.data.get("based_on") != str(revision)
    form.data = {key: form.data[key] for key in form.data} | {"based_on": revision}
    return 409 if is_stale else 400


def posted_ids(request: HttpRequest, name: str) -> list[UUID]:
    try:
        ids = [UUID(each) for each in request.POST.getlist(name)]
    except ValueError:
        ids = []
    if not ids:
        raise Refusal(_("Choose at least one figure."))
    return ids
