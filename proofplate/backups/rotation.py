"""Replacing the secret key, with everything that depends on it."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django_q.models import OrmQ

from proofplate.errors import Refusal
from proofplate.home import exclusively, new_secret_key, read_secret_keys, write_secret_keys
from proofplate.jobs.hosts import fingerprint, locked_setup
from proofplate.jobs.models import SharedSetup, Status, Step
from proofplate.jobs.recovery import recall_running_steps
from proofplate.providers.encryption import reseal
from proofplate.providers.models import ProviderAccount
from proofplate.teams.audit.chain import lock_team
from proofplate.teams.models import Team


@dataclass(frozen=True)
class Rotated:
    provider_keys: int
    unreadable_keys: list[str]
    waiting_steps: int


def rotate_key(*, old_key_lost: bool = False) -> Rotated:
    """Whenever it is cut short, both keys are still at hand, and running it again finishes it."""
    home = settings.DATA_HOME
    with exclusively(home, "secret-key"):
        on_file = read_secret_keys(home)
        if settings.SECRET_KEY_IS_GIVEN:
            new, old = settings.SECRET_KEY, [*settings.SECRET_KEY_FALLBACKS, *on_file]
            _require_a_change(new, old_key_lost)
            return _move(old, new, old_key_lost)
        new, old = new_secret_key(), [*on_file, *settings.SECRET_KEY_FALLBACKS]
        # The new key is on disk before anything is sealed with it.
        write_secret_keys(home, [*on_file, new])
        try:
            rotated = _move(old, new, old_key_lost)
        except Refusal:
            write_secret_keys(home, on_file)
            raise
        write_secret_keys(home, [new])
        return rotated


def _require_a_change(new: str, old_key_lost: bool) -> None:
    in_use = SharedSetup.objects.values_list("key_fingerprint", flat=True).first()
    names_an_old_key = old_key_lost or settings.SECRET_KEY_FALLBACKS
    if in_use in (None, fingerprint(new)) and not names_an_old_key:
        raise Refusal(
            "The secret key comes from the environment, which this command cannot change.",
            suggestion="Run it with the present key in PROOFPLATE_OLD_SECRET_KEY, and a new one "
            "in PROOFPLATE_SECRET_KEY. `openssl rand -hex 32` makes one.",
        )


@transaction.atomic
def _move(old: list[str], new: str, old_key_lost: bool) -> Rotated:
    accounts = ProviderAccount.objects.exclude(sealed_key="")
    # An account that is being edited would be saved again with its old seal.
    for team in Team.objects.filter(pk__in=accounts.values("team")):
        lock_team(team)
    setup = locked_setup()
    if setup.key_fingerprint not in map(fingerprint, [new, *old]) and not old_key_lost:
        raise _old_key_needed("This host does not have the key that the instance uses.")
    unreadable = reseal_provider_keys(accounts, old, new, old_key_lost=old_key_lost)
    setup.key_fingerprint = fingerprint(new)
    setup.save()
    # Their workers could no longer open a provider's key, and would fail them for that.
    recall_running_steps()
    # The messages are signed with the old key. The sweeper sends new ones.
    OrmQ.objects.all().delete()
    waiting = Step.objects.filter(status=Status.QUEUED).count()
    return Rotated(accounts.count() - len(unreadable), unreadable, waiting)


def reseal_provider_keys(
    accounts: models.QuerySet[Any], old: list[str], new: str, *, old_key_lost: bool
) -> list[str]:
    """Within a transaction. Returns the accounts that no key opens, which stay as they are."""
    unreadable = []
    rows = accounts.exclude(sealed_key="").values_list("pk", "sealed_key", "name", "team__name")
    for pk, sealed, name, team in list(rows):
        if resealed := reseal(sealed, old_secrets=old, new_secret=new):
            accounts.filter(pk=pk).update(sealed_key=resealed)
        else:
            unreadable.append(f"{name} ({team})")
    if unreadable and not old_key_lost:
        names = ", ".join(unreadable)
        raise _old_key_needed(
            f"These providers' keys were sealed with another secret key: {names}."
        )
    return unreadable


def _old_key_needed(problem: str) -> Refusal:
    return Refusal(
        problem,
        code="bad_setup",
        suggestion="Nothing was changed. Give that key in PROOFPLATE_OLD_SECRET_KEY. If it is "
        "lost, add --old-key-lost, and enter the providers' keys again afterwards.",
    )
