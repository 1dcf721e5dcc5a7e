import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from proofplate.backups.restore import Restored, restore
from proofplate.cli import FAILED
from proofplate.commands import ReportingCommand


class Command(ReportingCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="what `proofplate backup` wrote")
        parser.add_argument(
            "--old-key-lost", action="store_true", help="go on without the providers' keys"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        restored = restore(options["file"], old_key_lost=options["old_key_lost"])
        self.report(options, _as_json(restored), _as_text(restored))
        if any(team.problem for team in restored.teams):
            sys.exit(FAILED)


def _as_json(restored: Restored) -> dict[str, Any]:
    return {
        "madeAt": restored.made_at,
        "rows": restored.rows,
        "files": restored.files,
        "unreadableKeys": restored.unreadable_keys,
        "intact": not any(team.problem for team in restored.teams),
        "teams": [team.as_json() for team in restored.teams],
    }


def _as_text(restored: Restored) -> str:
    made = restored.made_at[:16].replace("T", " ")
    return "\n".join(
        [
            f"Restored the backup of {made} UTC. Rows: {restored.rows:,}. "
            f"Files: {restored.files:,}.",
            *map(str, restored.teams),
            *(f"Enter the key of {account} again." for account in restored.unreadable_keys),
        ]
    )
