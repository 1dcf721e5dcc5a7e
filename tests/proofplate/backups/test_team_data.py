"""A team's export and deletion."""

import hashlib
import io
import json
import re
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib.admin.models import ADDITION, LogEntry
from django.core.cache import cache
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection, models
from django.test.utils import isolate_apps
from django.urls import reverse

from prompthistory.models import Document
from proofplate.backups.deletion import delete_team, finish_deletions
from proofplate.backups.export import SECRET_COLUMNS, export_team
from proofplate.backups.ownership import path_to_team, rows_of
from proofplate.backups.rows import columns_of, label_of, tables_of
from proofplate.errors import Refusal
from proofplate.jobs.models import Step
from proofplate.jobs.runner import Run, Superseded, claim
from proofplate.providers.models import Allowance, ProviderAccount
from proofplate.providers.services.budget import allowance_of
from proofplate.teams.audit.verify import verify_team
from proofplate.teams.models import ApiKey, AuditEntry, DeletedTeam, Team
from proofplate.teams.services.teams import create_team
from tests.proofplate.backups.looking import every_file, every_row
from tests.proofplate.test_routes import ROUTES
from tests.support.cast import TEAM_NAME, signed_in

# The apps and tables that hold nothing of any one team's.
INSTANCE_WIDE = {
    *["account", "admin", "auth", "contenttypes", "django_q", "sessions"],
    *["jobs.sharedsetup", "teams.deletedteam", "teams.identity", "teams.setuplink", "teams.team"],
    *["teams.user", "teams.user_groups", "teams.user_user_permissions"],
}
# Columns whose names only sound like secrets.
NO_SECRET = {
    *["api_key", "api_key_id", "api_key_name", "environment_keys", "idempotency_key", "keywords"],
    *["input_tokens", "output_tokens", "token"],
}


def uncovered(tables):
    ours = [
        table for table in tables if not INSTANCE_WIDE & {table._meta.app_label, label_of(table)}
    ]
    return [label_of(table) for table in ours if not path_to_team(table)]


def test_every_table_reaches_a_team_or_is_known_to_be_the_instances():
    assert uncovered(tables_of(apps)) == []


@isolate_apps("figures")
def test_a_table_that_reaches_no_team_is_noticed():
    class Stray(models.Model):  # noqa: DJ008
        team_name = models.TextField()

        class Meta:
            app_label = "figures"

    assert uncovered([Stray]) == ["figures.stray"]


def test_every_column_that_sounds_secret_is_left_out_or_known_not_to_be():
    names = {f.name for table in tables_of(apps) if path_to_team(table) for f in columns_of(table)}
    suspects = {name for name in names if re.search("secret|key|token|password|credential", name)}
    assert suspects - NO_SECRET == SECRET_COLUMNS


def unpacked(blocks):
    with ZipFile(io.BytesIO(b"".join(blocks))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_an_export_holds_the_teams_rows_and_files_and_no_secret_or_stranger(stocked):
    reply = signed_in(stocked.owner).post(reverse("backups:export", args=[stocked.team.pk]))
    members = unpacked(reply.streaming_content)
    manifest, everything = json.loads(members["manifest.json"]), b"".join(members.values())
    assert manifest["auditHead"] == verify_team(stocked.team).head
    assert AuditEntry.objects.of_team(stocked.team).latest("sequence").action == "team.exported"
    assert json.loads(members["tables/prompthistory.document.jsonl"])["title"].startswith("灯台")
    content = b"%PDF- of Seabird Lab"
    assert members[f"files/{hashlib.sha256(content).hexdigest()}.pdf"] == content
    people = [json.loads(line) for line in members["tables/teams.user.jsonl"].splitlines()]
    assert {"id": str(stocked.editor.pk), "username": "editor"} in people
    hidden = [
        *ProviderAccount.objects.values_list("sealed_key", flat=True),
        *ApiKey.objects.values_list("secret_hash", flat=True),
        *[stocked.owner.password, "outsider", "Glacier", str(stocked.other_team.pk)],
    ]
    assert [text for text in hidden if text.encode() in everything] == []
    for line in members["SHA256SUMS"].decode().splitlines():
        assert hashlib.sha256(members[line[66:]]).hexdigest() == line[:64]


def test_only_an_admin_who_types_the_name_deletes_a_team(stocked):
    before = every_row()
    with pytest.raises(Refusal, match="needs the admin role"):
        delete_team(stocked.editor, stocked.team, confirmation=TEAM_NAME)
    with pytest.raises(Refusal, match="needs the admin role"):
        export_team(stocked.auditor, stocked.team)
    with pytest.raises(Refusal, match="not the team's name"):
        call_command("deleteteam", TEAM_NAME, "--confirm", "Glacier Desk")
    assert every_row() == before


def test_deletion_leaves_nothing_of_the_team_and_all_of_the_other(stocked, files):
    team, other = stocked.team, stocked.other_team
    document = Document.objects.of_team(team).get()
    cache.set(f"table:{document.pk}", "a preview")
    cache.set("sign-ins", 3)
    LogEntry.objects.log_actions(stocked.owner.pk, [document], ADDITION)
    default_storage.save(f"{team.pk}/00/left-by-a-crash", io.BytesIO(b"spare"))
    running = Run(claim(Step.objects.of_team(team).get().pk))
    theirs = [list(rows.order_by("pk").values()) for rows in rows_of(other)]
    head = verify_team(team).head

    call_command("deleteteam", TEAM_NAME, "--confirm", TEAM_NAME, stdout=io.StringIO())

    with pytest.raises(Superseded), running.commit():
        pass
    connection.check_constraints()
    rows = every_row()
    [record] = rows.pop("teams.deletedteam")
    assert (record["audit_head"], record["files_removed"]) == (head, True)
    assert not re.search(f"{team.pk}|{TEAM_NAME}", str(rows))
    assert [path.name for path in files.iterdir()] == [str(other.pk)]
    assert (cache.get(f"table:{document.pk}"), cache.get("sign-ins")) == (None, 3)
    assert [list(rows.order_by("pk").values()) for rows in rows_of(other)] == theirs
    assert verify_team(other).problem is None


@pytest.mark.slow
def test_a_team_with_a_row_of_every_kind_is_exported_and_deleted(cast, files):
    for route in ROUTES:
        if re.fullmatch(r"GET admin:(?!teams_deleted|teams_user)\w+_change", str(route)):
            route.prepare(cast)
    held = {label_of(rows.model): rows.count() for rows in rows_of(cast.team)}
    assert sum(map(bool, held.values())) > 25
    manifest = json.loads(unpacked(export_team(None, cast.team))["manifest.json"])
    exported = manifest["rows"]
    assert manifest["formatVersion"] == 2
    assert {label for label, count in held.items() if exported.get(label, 0) < count} == set()
    delete_team(None, cast.team, confirmation=TEAM_NAME)
    connection.check_constraints()
    assert every_file(files) == {}


def test_files_that_could_not_be_removed_go_at_the_next_start(stocked, files, monkeypatch):
    def fail(path):
        raise OSError("The bucket does not answer")

    with monkeypatch.context() as failing:
        failing.setattr(default_storage, "delete", fail)
        assert not delete_team(None, stocked.team, confirmation=TEAM_NAME).files_removed
    finish_deletions()
    assert [path.name for path in files.iterdir()] == [str(stocked.other_team.pk)]
    assert DeletedTeam.objects.get().files_removed


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has one write lock")
def test_a_deletion_that_is_cut_short_leaves_whole_links_and_ends_at_the_next_start(
    stocked, files, monkeypatch
):
    def stop_half_way(tasks, begin):
        for task in tasks[: len(tasks) // 2]:
            task()
            connection.check_constraints()
        raise KeyboardInterrupt

    with monkeypatch.context() as cut:
        cut.setattr("proofplate.backups.batched_deletion.in_short_transactions", stop_half_way)
        with pytest.raises(KeyboardInterrupt):
            delete_team(stocked.owner, stocked.team, confirmation=TEAM_NAME)
    assert stocked.team not in stocked.editor.teams()
    finish_deletions()
    assert not any(rows.exists() for rows in rows_of(stocked.team))
    assert [path.name for path in files.iterdir()] == [str(stocked.other_team.pk)]


def test_no_team_inherits_the_servers_keys_from_a_deleted_first_team(cast):
    assert allowance_of(cast.team).environment_keys
    delete_team(None, cast.team, confirmation=TEAM_NAME)
    assert not Allowance.objects.exists()
    assert not allowance_of(cast.other_team).environment_keys
    delete_team(None, cast.other_team, confirmation="Glacier Desk")
    assert not Team.objects.exists()
    assert not allowance_of(create_team(cast.outsider, "Newcomers")).environment_keys
