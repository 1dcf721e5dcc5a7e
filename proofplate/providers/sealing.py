"""Keys at rest. Format 1 is "v1:" and a Fernet token, under a key derived from SECRET_KEY."""

import base64

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from proofplate.errors import Refusal

FORMAT = "v1:"


def seal(key: str) -> str:
    return FORMAT + _cipher().encrypt(key.encode()).decode() if key else ""


def unseal(sealed: str) -> str:
    try:
        return _cipher().decrypt(sealed.removeprefix(FORMAT)).decode() if sealed else ""
    except InvalidToken:
        raise Refusal(
            _("The account's key cannot be read, because the instance's secret key has changed."),
            code="no_provider",
            suggestion=_("An admin can enter the account's key again."),
        ) from None


def _cipher() -> MultiFernet:
    """Seals with the current secret, and also opens what an earlier one sealed."""
    secrets = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    macs = [salted_hmac("proofplate.provider-keys", FORMAT, s, algorithm="sha256") for s in secrets]
    return MultiFernet([Fernet(base64.urlsafe_b64encode(mac.digest())) for mac in macs])
