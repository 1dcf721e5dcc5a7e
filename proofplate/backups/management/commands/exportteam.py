from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from proofplate.backups.archive import creating
from proofplate.backups.export import export_team
from proofplate.commands import ReportingCommand
from proofplate.teams.services.teams import existing_team


class Command(ReportingCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("team", help="a team's name or id")
        parser.add_argument("file", type=Path, help="the ZIP to write")
        parser.add_argument("--replace", action="store_true", help="replace FILE if it exists")

    def handle(self, *args: Any, **options: Any) -> None:
        team, path = existing_team(options["team"]), options["file"]
        with creating(path, replace=options["replace"]) as target:
            target.writelines(export_team(None, team))
        report = {"team": {"id": str(team.pk), "name": team.name}, "file": str(path)}
        self.report(options, report, f"Wrote {team} to {path}.")
