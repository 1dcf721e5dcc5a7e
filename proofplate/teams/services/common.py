import hashlib
import secrets

from django.utils.translation import gettext as _

from proofplate.errors import Refusal

LONGEST_NAME = 80


def new_secret() -> str:
    # Letters and digits only, so that a double click selects all of it.
    return secrets.token_hex(24)


def hash_secret(secret: str) -> str:
    """A fast hash is enough: the secrets are 192 random bits, not passwords."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def one_line(text: str, field: str, *, required: bool = True) -> str:
    line = " ".join(text.split())
    if required and not line:
        raise Refusal(_("A name is needed."), field=field)
    if len(line) > LONGEST_NAME:
        raise Refusal(_("Use at most %d characters.") % LONGEST_NAME, field=field)
    return line
