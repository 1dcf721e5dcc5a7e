import sys
from argparse import ArgumentParser
from typing import Any

from proofplate.backups.deletion import delete_team
from proofplate.cli import FAILED
from proofplate.commands import ReportingCommand
from proofplate.teams.services.teams import existing_team


class Command(ReportingCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("team", help="a team's name or id")
        parser.add_argument(
            "--confirm", required=True, metavar="NAME", help="the team's name, exactly"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        team = existing_team(options["team"])
        record = delete_team(None, team, confirmation=options["confirm"])
        report = {
            "team": {"id": str(team.pk), "name": team.name},
            "auditHead": record.audit_head,
            "filesRemoved": record.files_removed,
        }
        self.report(options, report, f"Deleted {team}.")
        if not record.files_removed:
            self.stderr.write("Its files remain. The next start of a host will try again.")
            sys.exit(FAILED)
