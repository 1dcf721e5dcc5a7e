"""The standing cast: one person in each role of a team, and an outsider with a team of their own.

Each one's username is the name of their fixture.
"""

from dataclasses import dataclass

import pytest
from django.db import transaction
from django.test import Client
from rest_framework.test import APIClient

from proofplate.teams.models import Role, Team, User
from proofplate.teams.services.keys import issue_key
from proofplate.teams.services.users import enrol

PASSWORD = "plate-tectonics-1912"
TEAM_NAME = "Seabird Lab"


@dataclass(frozen=True)
class Cast:
    team: Team
    owner: User
    editor: User
    viewer: User
    auditor: User
    other_team: Team
    outsider: User


@pytest.fixture
def cast(db):
    roles = {
        "owner": Role.ADMIN,
        "editor": Role.EDITOR,
        "viewer": Role.VIEWER,
        "auditor": Role.AUDITOR,
    }
    members = {name: enrol(name, TEAM_NAME, role, PASSWORD) for name, role in roles.items()}
    outsider = enrol("outsider", "Glacier Desk", Role.ADMIN, PASSWORD)
    return Cast(
        team=members["owner"].team,
        other_team=outsider.team,
        outsider=outsider.user,
        **{name: member.user for name, member in members.items()},
    )


def _part_of_cast(name):
    return pytest.fixture(lambda cast: getattr(cast, name), name=name)


team = _part_of_cast("team")
owner = _part_of_cast("owner")
editor = _part_of_cast("editor")
viewer = _part_of_cast("viewer")
auditor = _part_of_cast("auditor")
other_team = _part_of_cast("other_team")
outsider = _part_of_cast("outsider")


def signed_in(user):
    """A client for the pages and the admin site."""
    client = Client()
    client.force_login(user)
    return client


def api_client(user, team=None):
    """A client that sends JSON, with a new key to `team` (default: the user's first)."""
    team = team or user.memberships.earliest("created_at").team
    with transaction.atomic():
        _, secret = issue_key(user, user, team, "Tests")
    client = APIClient(headers={"Authorization": f"Bearer {secret}"})
    client.default_format = "json"
    return client
