"""Keys at rest. Format 1 is "v1:" and a Fernet token, under a key derived from SECRET_KEY."""

import base64

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from proofplate.errors import Refusal
from proofplate.jobs.hosts import require_instance_key

FORMAT = "v1:"


def seal(key: str) -> str:
    # A host that has missed a rotation would seal what no other can open.
    require_instance_key()
    return _sealed(key, settings.SECRET_KEY)


def unseal(sealed: str) -> str:
    try:
        return _opened(sealed, [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS])
    except InvalidToken:
        raise Refusal(
            _("The account's key cannot be read, because the instance's secret key has changed."),
            code="no_provider",
            suggestion=_("An admin can enter the account's key again."),
        ) from None


def reseal(sealed: str, *, old_secrets: list[str], new_secret: str) -> str | None:
    """The same key under the new secret, or None if none of the secrets opens it."""
    try:
        return _sealed(_opened(sealed, [new_secret, *old_secrets]), new_secret)
    except InvalidToken:
        return None


def _sealed(key: str, secret: str) -> str:
    return FORMAT + _cipher([secret]).encrypt(key.encode()).decode() if key else ""


def _opened(sealed: str, secrets: list[str]) -> str:
    return _cipher(secrets).decrypt(sealed.removeprefix(FORMAT)).decode() if sealed else ""


def _cipher(secrets: list[str]) -> MultiFernet:
    macs = [salted_hmac("proofplate.provider-keys", FORMAT, s, algorithm="sha256") for s in secrets]
    return MultiFernet([Fernet(base64.urlsafe_b64encode(mac.digest())) for mac in macs])
