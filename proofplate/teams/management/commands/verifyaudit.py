import re
import sys
from argparse import ArgumentParser
from typing import Any

from proofplate.cli import FAILED
from proofplate.commands import ReportingCommand
from proofplate.errors import Refusal
from proofplate.teams.audit.verify import verify_team
from proofplate.teams.models import Team
from proofplate.teams.services.teams import existing_team


class Command(ReportingCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--team", help="a team's name or id (default: every team)")
        parser.add_argument("--head", help="a head printed earlier, which the log must still hold")

    def handle(self, *args: Any, **options: Any) -> None:
        name, head = options["team"], options["head"]
        teams = list(Team.objects.all()) if name is None else [existing_team(name)]
        if head is not None and not re.fullmatch(r"\d{1,18}:[0-9a-f]{64}", head):
            raise Refusal("--head takes a head as it was printed: NUMBER:HASH.", field="head")
        if head and len(teams) != 1:
            raise Refusal("A head belongs to one team.", suggestion="Name it with --team.")
        results = [verify_team(team, earlier_head=head) for team in teams]
        intact = not any(result.problem for result in results)
        report = {"intact": intact, "teams": [result.as_json() for result in results]}
        self.report(options, report, "\n".join(map(str, results)) or "There are no teams yet.")
        if not intact:
            sys.exit(FAILED)
