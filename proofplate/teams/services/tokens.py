"""The secrets in API keys, invitations and the set-up link."""

import hashlib
import secrets
from uuid import UUID, uuid4

from django.utils.translation import gettext as _

from proofplate.errors import Refusal
from proofplate.teams.models import TeamScoped


def new_secret() -> str:
    # Letters and digits only, so that a double click selects all of it.
    return secrets.token_hex(24)


def hash_secret(secret: str) -> str:
    """A fast hash is enough: the secrets are 192 random bits, not passwords."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def require_unused(model: type[TeamScoped], pk: UUID | None) -> UUID:
    """A form carries the id of the row that it makes, so that a reload makes no second secret."""
    if pk and model.objects.filter(pk=pk).exists():
        raise Refusal(
            _("That form was sent before, so nothing new was made."),
            code="conflict",
            suggestion=_("If you did not copy what it made, revoke that below and make another."),
        )
    return pk or uuid4()
