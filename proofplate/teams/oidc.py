"""The exchange with an OpenID Connect provider: the code flow, with state, nonce and PKCE.

By Authlib, since allauth's provider sends no nonce.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _
from joserfc.errors import JoseError

from proofplate.errors import Refusal
from proofplate.teams.services.identities import Visitor

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10


def sign_in_address(request: HttpRequest, callback: str) -> str:
    with _plain_errors():
        return str(_client().authorize_redirect(request, callback).url)


def returning_visitor(request: HttpRequest) -> Visitor:
    with _plain_errors():
        client = _client()
        token = client.authorize_access_token(request)
        claims = token["userinfo"]  # of the ID token, whose signature Authlib has verified
    name = claims.get("preferred_username") or str(claims.get("email", "")).partition("@")[0]
    return Visitor(settings.OIDC["issuer"], str(claims["sub"]), str(name))


def check_provider() -> None:
    with _plain_errors():
        _client()


def _client() -> Any:
    issuer = settings.OIDC["issuer"]
    client = OAuth().register(
        "sso",
        client_id=settings.OIDC["client_id"],
        client_secret=settings.OIDC["client_secret"] or None,
        server_metadata_url=f"{issuer}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )
    if (named := str(client.load_server_metadata()["issuer"])).rstrip("/") != issuer:
        raise ValueError(f"it calls itself {named}, which is not PROOFPLATE_OIDC_ISSUER")
    return client


@contextmanager
def _plain_errors() -> Iterator[None]:
    name = {"provider": settings.OIDC["name"]}
    try:
        yield
    except (AuthlibBaseError, JoseError) as error:
        logger.warning("Single sign-on was refused: %r", error.error)
        raise Refusal(
            _("%(provider)s did not confirm who you are.") % name,
            code="forbidden",
            suggestion=_("The attempt may have been cancelled, or have expired. Sign in again."),
        ) from None
    except (OSError, KeyError, ValueError) as error:
        logger.warning("The single sign-on provider cannot be used: %r", error)
        raise Refusal(
            _("%(provider)s cannot be reached, or its answer cannot be read.") % name,
            code="unavailable",
            suggestion=_("Try again. If it goes on, the operator will find the cause in the log."),
        ) from None
