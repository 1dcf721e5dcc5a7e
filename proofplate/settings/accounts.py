"""Signing in."""

import os
from importlib.util import find_spec
from urllib.parse import urlsplit

from proofplate.environment import env, mail
from proofplate.errors import Refusal

AUTH_USER_MODEL = "teams.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "proofplate.teams.accounts.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_FORMS = {
    "login": "proofplate.teams.accounts.SignInForm",
    "change_password": "proofplate.teams.accounts.PasswordChangeForm",
    "set_password": "proofplate.teams.accounts.PasswordSetForm",
}
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*"]
PASSWORD_RESET_TIMEOUT = 24 * 3600

_mail = mail()
SENDS_EMAIL = bool(_mail)
globals().update(_mail)


def _identity_provider(issuer: str) -> dict[str, str]:
    address = urlsplit(issuer)
    is_loopback = address.scheme == "http" and address.hostname in ("localhost", "127.0.0.1", "::1")
    if not (address.hostname and (address.scheme == "https" or is_loopback)):
        problem = f"PROOFPLATE_OIDC_ISSUER must be an https address, not {issuer!r}."
        raise Refusal(problem, code="bad_setup")
    if not (client_id := env.str("PROOFPLATE_OIDC_CLIENT_ID", default="")):
        raise Refusal("Single sign-on also needs PROOFPLATE_OIDC_CLIENT_ID.", code="bad_setup")
    if not find_spec("authlib"):
        advice = 'In a clone, run: pip install ".[oidc]"'
        raise Refusal("Single sign-on needs the `oidc` extra.", code="bad_setup", suggestion=advice)
    return {
        "issuer": issuer,
        "client_id": client_id,
        # django-environ would take a secret that starts with "$" for a variable.
        "client_secret": os.environ.get("PROOFPLATE_OIDC_CLIENT_SECRET", ""),
        "name": env.str("PROOFPLATE_OIDC_NAME", default="") or address.hostname,
    }


_issuer = env.str("PROOFPLATE_OIDC_ISSUER", default="").rstrip("/")
OIDC = _identity_provider(_issuer) if _issuer else {}
OIDC_ADMITS_ALL = env.bool("PROOFPLATE_OIDC_ADMITS_ALL", default=False)
