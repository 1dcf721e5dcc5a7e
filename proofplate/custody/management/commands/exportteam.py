import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from proofplate.cli import INSTANCE_COMMANDS
from proofplate.custody.archive import creating
from proofplate.custody.export import export_team
from proofplate.startup import ProofplateCommand
from proofplate.teams.services.teams import existing_team


class Command(ProofplateCommand):
    help = INSTANCE_COMMANDS["exportteam"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("team", help="a team's name or id")
        parser.add_argument("file", type=Path, help="the ZIP to write")
        parser.add_argument("--replace", action="store_true", help="replace FILE if it exists")
        parser.add_argument("--json", action="store_true", help="print one JSON document")

    def handle(self, *args: Any, **options: Any) -> None:
        team, path = existing_team(options["team"]), options["file"]
        with creating(path, replace=options["replace"]) as target:
            target.writelines(export_team(None, team))
        report = {"team": {"id": str(team.pk), "name": team.name}, "file": str(path)}
        self.stdout.write(json.dumps(report) if options["json"] else f"Wrote {team} to {path}.")
