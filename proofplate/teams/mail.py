"""The e-mail that is sent if the instance has EMAIL_URL."""

import logging
from typing import Any

from django.core.mail import send_mail
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from proofplate.errors import Refusal
from proofplate.teams.models import Invitation, User
from proofplate.web.links import absolute_url

logger = logging.getLogger(__name__)


def send_invitation(request: HttpRequest, invitation: Invitation, secret: str) -> None:
    """Nobody else is shown this link, so using it proves the address."""
    link = absolute_url(request, reverse("teams:join", args=[secret]))
    subject = _("Join %(name)s on Proofplate") % {"name": invitation.team}
    _send(invitation.email, subject, "invitation", invitation=invitation, link=link)


def send_reset(request: HttpRequest, user: User, path: str) -> None:
    subject = _("Reset your Proofplate password")
    _send(user.email, subject, "reset", name=user.username, link=absolute_url(request, path))


def _send(address: str, subject: str, template: str, **context: Any) -> None:
    text = render_to_string(f"teams/mail/{template}.txt", context).strip()
    try:
        send_mail(subject, text, None, [address])
    except OSError as error:
        logger.error("An e-mail could not be sent: %s", error)
        raise Refusal(
            _("The e-mail could not be sent."),
            code="unavailable",
            suggestion=_("Try again. If it goes on, the operator will find the cause in the log."),
        ) from error
