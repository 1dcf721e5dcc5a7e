import json
import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.db import transaction

from proofplate.commands import ReportingCommand
from proofplate.errors import Refusal
from proofplate.teams.models import Role
from proofplate.teams.services.keys import issue_key
from proofplate.teams.services.users import enrol, make_instance_admin


class Command(ReportingCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="the username")
        parser.add_argument("--team", required=True, help="a team's name or id")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument(
            "--api-key", action="store_true", help="make a key and print it as the last line"
        )
        parser.add_argument(
            "--set-password",
            action="store_true",
            help="ask for a password, or read one line from standard input if that is a pipe",
        )
        parser.add_argument(
            "--instance-admin", action="store_true", help="let the user manage the whole instance"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        password = _read_password() if options["set_password"] else None
        secret = None
        with transaction.atomic():
            member = enrol(options["name"], options["team"], Role(options["role"]), password)
            user, team = member.user, member.team
            if options["instance_admin"]:
                make_instance_admin(user)
            if options["api_key"]:
                _key, secret = issue_key(None, user, team, "Command line")
        if options["json"]:
            result = {
                "user": {"id": str(user.pk), "name": user.username},
                "team": {"id": str(team.pk), "name": team.name},
                "role": member.role,
                "apiKey": secret,
            }
            self.stdout.write(json.dumps(result))
            return
        self.stdout.write(f"{user.username} has the {member.role} role in {team.name}.")
        if not user.has_usable_password():
            self.stdout.write("To let them sign in to the pages, add --set-password.")
        if secret:
            self.stdout.write(f"Their API key, which will not be shown again:\n{secret}")


def _read_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    password = getpass("Password: ")
    if getpass("Password again: ") != password:
        raise Refusal("The two passwords differ.", field="password")
    return password
