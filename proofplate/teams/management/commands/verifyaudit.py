import json
import re
import sys
from argparse import ArgumentParser
from typing import Any

from proofplate.cli import FAILED, INSTANCE_COMMANDS
from proofplate.errors import Refusal
from proofplate.startup import ProofplateCommand
from proofplate.teams.audit.verify import Verification, verify_team
from proofplate.teams.models import Team
from proofplate.teams.services.users import team_named


class Command(ProofplateCommand):
    help = INSTANCE_COMMANDS["verifyaudit"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--team", help="a team's name or id (default: every team)")
        parser.add_argument("--head", help="a head printed earlier, which the log must still hold")
        parser.add_argument("--json", action="store_true", help="print one JSON document")

    def handle(self, *args: Any, **options: Any) -> None:
        teams, head = _teams(options["team"]), options["head"]
        if head is not None and not re.fullmatch(r"\d{1,18}:[0-9a-f]{64}", head):
            raise Refusal("--head takes a head as it was printed: NUMBER:HASH.", field="head")
        if head and len(teams) != 1:
            raise Refusal("A head belongs to one team.", suggestion="Name it with --team.")
        results = [verify_team(team, earlier_head=head) for team in teams]
        intact = not any(result.problem for result in results)
        if options["json"]:
            self.stdout.write(json.dumps({"intact": intact, "teams": [*map(_as_json, results)]}))
        else:
            self.stdout.write("\n".join(map(_as_text, results)) or "There are no teams yet.")
        if not intact:
            sys.exit(FAILED)


def _teams(name: str | None) -> list[Team]:
    if name is None:
        return list(Team.objects.all())
    if team := team_named(name):
        return [team]
    raise Refusal(f"There is no team {name!r}.", code="not_found", field="team")


def _as_json(result: Verification) -> dict[str, Any]:
    return {
        "id": str(result.team.pk),
        "name": result.team.name,
        "entries": result.entries,
        "head": result.head,
        "problem": result.problem,
    }


def _as_text(result: Verification) -> str:
    if result.problem:
        return f"{result.team}: FAILED. {result.problem}"
    return f"{result.team}: {result.entries:,} entries intact. Head {result.head}"
