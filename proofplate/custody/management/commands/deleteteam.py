import json
import sys
from argparse import ArgumentParser
from typing import Any

from proofplate.cli import FAILED, INSTANCE_COMMANDS
from proofplate.custody.deletion import delete_team
from proofplate.startup import ProofplateCommand
from proofplate.teams.services.teams import existing_team


class Command(ProofplateCommand):
    help = INSTANCE_COMMANDS["deleteteam"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("team", help="a team's name or id")
        parser.add_argument(
            "--confirm", required=True, metavar="NAME", help="the team's name, exactly"
        )
        parser.add_argument("--json", action="store_true", help="print one JSON document")

    def handle(self, *args: Any, **options: Any) -> None:
        team = existing_team(options["team"])
        record = delete_team(None, team, confirmation=options["confirm"])
        report = {
            "team": {"id": str(team.pk), "name": team.name},
            "auditHead": record.audit_head,
            "filesRemoved": record.files_removed,
        }
        self.stdout.write(json.dumps(report) if options["json"] else f"Deleted {team}.")
        if not record.files_removed:
            self.stderr.write("Its files remain. The next start of a host will try again.")
            sys.exit(FAILED)
