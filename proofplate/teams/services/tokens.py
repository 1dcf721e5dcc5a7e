"""The secrets in API keys, invitations and the set-up link."""

import hashlib
import secrets


def new_secret() -> str:
    # Letters and digits only, so that a double click selects all of it.
    return secrets.token_hex(24)


def hash_secret(secret: str) -> str:
    """A fast hash is enough: the secrets are 192 random bits, not passwords."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
