"""Which account and model fill each of a team's roles."""

import re
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from proofplate.errors import Refusal, nearest
from proofplate.providers.actions import ProviderAction
from proofplate.providers.catalogue import PRACTICE, SERVICES, Service
from proofplate.providers.models import ROLE_LABELS, RoleChoice
from proofplate.providers.protocols import ModelRole
from proofplate.providers.services.sources import Source, sources_of
from proofplate.teams.access import require_role
from proofplate.teams.audit.chain import audit, lock_team
from proofplate.teams.models import Role, Team, User

LONGEST_MODEL_NAME = 200


@dataclass(frozen=True)
class Assignment:
    role: ModelRole
    source: Source
    model: str
    named_model: str = ""
    """Empty while the role follows its account's default."""


def assignments(team: Team) -> dict[ModelRole, Assignment]:
    """The roles that are set up.

    A role that nobody has chosen for goes to the first account that can fill it, but never to
    practice. One whose chosen account has gone stays empty: prompts must not go elsewhere unasked.
    """
    sources = sources_of(team)
    choices = {choice.role: choice for choice in RoleChoice.objects.of_team(team)}
    found = {}
    for role in ModelRole:
        if choice := choices.get(role):
            wanted = str(choice.account_id or choice.service)
            candidates = [source for source in sources if source.id == wanted]
        else:
            candidates = [source for source in sources if _serves_unasked(source, role)]
        if candidates:
            found[role] = _assign(role, candidates[0], choice.model if choice else "")
    return found


def is_set_up(team: Team, role: ModelRole) -> bool:
    return role in assignments(team)


def assignment_for(team: Team, role: ModelRole, provider: str | None = None) -> Assignment:
    """The team's choice, or with `provider`, its first account of that service."""
    chosen = assignments(team).get(role)
    if chosen and provider in (None, chosen.source.service.name):
        return chosen
    if provider is not None and provider not in SERVICES:
        meant = nearest(provider, SERVICES)
        raise Refusal(
            _("There is no provider called %(name)r.") % {"name": provider[:80]},
            field="provider",
            suggestion=_("Did you mean %(name)r?") % {"name": meant}
            if meant
            else _("The providers are %(names)s.") % {"names": ", ".join(SERVICES)},
        )
    for source in sources_of(team):
        if source.service.name == provider and role in source.service.models:
            return _assign(role, source, "")
    raise no_provider(role)


def no_provider(role: ModelRole) -> Refusal:
    return Refusal(
        _("The team has no model set up as its %(role)s.") % {"role": ROLE_LABELS[role].lower()},
        code="no_provider",
        suggestion=_(
            "An admin of the team can choose one on the team's Models page. "
            "The practice provider needs no key."
        ),
    )


@transaction.atomic
def choose_model(actor: User, team: Team, role: ModelRole, source_id: str, model: str = "") -> None:
    """Give `role` to one of `sources_of(team)`. An empty `model` follows the account's default."""
    lock_team(team)
    require_role(actor, team, Role.ADMIN)
    source = next((source for source in sources_of(team) if source.id == source_id), None)
    if source is None or role not in source.service.models:
        message = _("The team has no such account that can be its %(role)s.")
        raise Refusal(message % {"role": ROLE_LABELS[role].lower()}, field="account")
    model = _checked_model(source, role, model_name(model, source.service))
    choice = RoleChoice.objects.filter(team=team, role=role).first()
    before = _described(choice) if choice else None
    choice = choice or RoleChoice(team=team, role=role)
    choice.service, choice.account, choice.model = source.service.name, source.account, model
    if (after := _described(choice)) != before:
        choice.save()
        audit(actor, ProviderAction.MODEL_CHOSEN, choice, before=before, after=after)


@transaction.atomic
def use_practice(actor: User, team: Team) -> None:
    for role in ModelRole:
        choose_model(actor, team, role, PRACTICE)


def model_name(text: str, service: Service) -> str:
    name = text.strip()
    if len(name) > LONGEST_MODEL_NAME or not name.isprintable():
        message = _("A model's name is one line of at most %d characters.")
        raise Refusal(message % LONGEST_MODEL_NAME, field="model")
    # A vendor's SDK makes the name part of an address.
    if service.vendor_url and name and (".." in name or not re.fullmatch(r"[\w.:/@-]+", name)):
        raise Refusal(_("That is not a model's name."), field="model")
    return name


def _checked_model(source: Source, role: ModelRole, model: str) -> str:
    if source.is_practice:
        return ""
    if source.service.is_local:
        if model not in ("", source.default_model(role)):
            raise Refusal(
                _("A local model is named by an instance admin, in its account."),
                field="model",
                suggestion=_("Leave the model empty."),
            )
        return ""
    if source.service.needs_model and not (model or source.default_model(role)):
        raise Refusal(_("This server has no default model, so name one."), field="model")
    return model


def _serves_unasked(source: Source, role: ModelRole) -> bool:
    service = source.service
    # Nothing tells which roles the model on a compatible server is good for.
    return role in service.models and not source.is_practice and not service.needs_model


def _assign(role: ModelRole, source: Source, model: str) -> Assignment:
    return Assignment(role, source, model or source.default_model(role), model)


def _described(choice: RoleChoice) -> dict[str, str | None]:
    account = choice.account.name if choice.account else None
    account_id = str(choice.account_id) if choice.account_id else None
    return {
        "provider": choice.service,
        "account": account,
        "accountId": account_id,
        "model": choice.model,
    }
