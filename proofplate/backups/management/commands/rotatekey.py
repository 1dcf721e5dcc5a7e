from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from proofplate.backups.rotation import Rotated, rotate_key
from proofplate.commands import ReportingCommand


class Command(ReportingCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--old-key-lost", action="store_true", help="go on without the providers' keys"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        rotated = rotate_key(old_key_lost=options["old_key_lost"])
        report = {
            "providerKeys": rotated.provider_keys,
            "unreadableKeys": rotated.unreadable_keys,
            "waitingSteps": rotated.waiting_steps,
        }
        self.report(options, report, _as_text(rotated))


def _as_text(rotated: Rotated) -> str:
    if settings.SECRET_KEY_IS_GIVEN:
        next_step = "Restart every host with the new PROOFPLATE_SECRET_KEY, and drop the old one."
    else:
        next_step = f"The new key is in {settings.DATA_HOME / 'secret-key'}. Restart the server."
    return "\n".join(
        [
            f"The secret key is replaced. Providers' keys kept: {rotated.provider_keys:,}. "
            f"Steps waiting: {rotated.waiting_steps:,}.",
            *(f"Enter the key of {account} again." for account in rotated.unreadable_keys),
            next_step,
        ]
    )
