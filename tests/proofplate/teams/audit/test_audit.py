import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from io import StringIO
from uuid import UUID

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.db.transaction import TransactionManagementError
from django.urls import reverse

from proofplate.teams.audit import audit
from proofplate.teams.audit.chain import entry_hash
from proofplate.teams.audit.changes import Change, changes_in
from proofplate.teams.audit.verify import verify_team
from proofplate.teams.files import store_file
from proofplate.teams.models import AuditEntry, AuditHead, AuditLink, StoredFile
from proofplate.teams.services.keys import create_key
from tests.proofplate.probe.work import ProbeAction
from tests.support.cast import api_client, signed_in


@pytest.fixture
def stored(editor, team, monkeypatch):
    """A row of some higher app, vouched for by entry 6 of 7."""
    monkeypatch.setattr(StoredFile, "audit_links", {"document": "pk"})
    monkeypatch.setattr(StoredFile, "audit_content", lambda self: {"size": self.size})
    stored = store_file(team, b"x,y\n")
    after = {"text": '一只"企鹅" Émile', "numbers": [1e20, -0.0, 0.1], "at": stored.created_at}
    audit(editor, ProbeAction.DONE, stored, after=after)
    create_key(editor, team, "Notebook")
    return stored


def entry(team, sequence):
    return AuditEntry.objects.filter(team=team, sequence=sequence)


def test_an_untouched_log_verifies_and_outlives_its_users(stored, editor, team):
    editor.delete()
    result = verify_team(team)
    assert (result.problem, result.entries) == (None, 7)
    assert entry(team, 6).get().actor_name == "editor"


@pytest.mark.parametrize(
    "change",
    [
        {"actor_name": "viewer"},
        {"actor_id": ""},
        {"api_key_name": "Other"},
        {"action": "team.created"},
        {"target_name": "Other"},
        {"before": {}},
        {"after": {"text": "other"}},
        {"content_hash": ""},
        {"created_at": datetime(2020, 1, 1, tzinfo=UTC)},
    ],
    ids=lambda change: next(iter(change)),
)
def test_an_altered_entry_is_named(stored, team, change):
    entry(team, 6).update(**change)
    assert verify_team(team).problem == "Entry 6 has been altered."


def test_hiding_an_entry_from_a_filter_counts_as_altering_it(stored, team):
    AuditLink.objects.all().delete()
    assert verify_team(team).problem == "Entry 6 has been altered."


def test_an_altered_entry_with_a_fresh_hash_breaks_the_next_link(stored, team):
    forged = entry(team, 3).get()
    forged.actor_name = "viewer"
    forged.hash = entry_hash(forged, {})
    forged.save()
    assert verify_team(team).problem.startswith("Entry 3 is not the one")


@pytest.mark.parametrize("sequence", [1, 4, 7])
def test_a_missing_entry_is_named(stored, team, sequence):
    entry(team, sequence).delete()
    assert verify_team(team).problem == f"Entry {sequence} is missing."


def test_a_cut_tail_shows_only_against_an_earlier_head(stored, team):
    earlier = verify_team(team).head
    entry(team, 7).delete()
    AuditHead.objects.filter(team=team).update(sequence=6, hash=entry(team, 6).get().hash)
    assert verify_team(team).problem is None
    assert "cut" in verify_team(team, earlier_head=earlier).problem


def test_altered_or_missing_content_is_named(stored, team):
    StoredFile.objects.update(size=0)
    assert verify_team(team).problem.startswith("The content of entry 6")
    stored.delete()
    assert verify_team(team).problem.endswith("is missing.")


def test_altered_or_missing_bytes_are_named(stored, team):
    with default_storage.open(stored.path, "wb") as file:
        file.write(b"y,x\n")
    assert verify_team(team).problem == f"The stored file {stored.path} has been altered."
    default_storage.delete(stored.path)
    assert verify_team(team).problem == f"The stored file {stored.path} is missing."


def test_format_1_hashes_as_it_always_has():
    known = AuditEntry(
        id=UUID(int=1),
        team_id=UUID(int=2),
        sequence=1,
        created_at=datetime(2026, 1, 1, tzinfo=UTC),
        action="team.created",
        after={"é": 1.0, "a": [0.5, None]},
    )
    assert (
        entry_hash(known, {"figure": "3"})
        == "b879ac1f0258dd8246a6b876dd0d3269723081a59b5c91cadd8c6892fa849eb9"
    )


def test_the_command_prints_a_head_that_it_accepts_later_and_exits_1_on_a_fault(stored, team):
    call_command("verifyaudit", "--team", team.name, "--json", stdout=(out := StringIO()))
    head = json.loads(out.getvalue())["teams"][0]["head"]
    call_command("verifyaudit", "--team", team.name, "--head", head, stdout=StringIO())
    entry(team, 2).delete()
    with pytest.raises(SystemExit, match="1"):
        call_command("verifyaudit", stdout=(out := StringIO()))
    assert "Seabird Lab: FAILED. Entry 2 is missing." in out.getvalue()


@pytest.mark.django_db(transaction=True)
def test_writers_at_the_same_moment_make_one_chain(editor, team):
    def write(number):
        create_key(editor, team, f"Key {number}")
        connection.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(40)))
    result = verify_team(team)
    assert (result.problem, result.entries) == (None, 45)
    with pytest.raises(TransactionManagementError):
        audit(editor, ProbeAction.DONE, team)


def test_the_api_filters_the_log(stored, auditor, editor):
    client = api_client(auditor)

    def found(**query):
        return [row["sequence"] for row in client.get("/api/v1/audit/", query).json()["results"]]

    assert found(document=stored.pk) == found(q='只"企') == found(action="probe.done") == [6]
    assert found(q="émile") == [6]
    assert found(actor="Editor") == found(actor=editor.pk) == [7, 6]
    assert found(position=stored.pk) == found(until="2020-01-01") == []
    assert found(since=entry(stored.team, 7).get().created_at.isoformat()) == [8, 7]


def test_the_page_shows_an_apps_own_label_and_includes_the_last_day(stored, auditor, team):
    query = {"document": stored.pk, "until": stored.created_at.date()}
    page = signed_in(auditor).get(reverse("teams:audit", args=[team.pk]), query)
    assert [row.what for row, *_ in page.context["rows"]] == ["Did the work"]


@pytest.mark.parametrize(
    ("filler", "old", "new", "before", "after"),
    [
        ("The road was long. ", "It was shut.\n", "It was shaded.\n", "shut.", "shaded."),
        ("路很长。", "门关着。", "门开着。", "关", "开"),
        ("The road was long. ", "", "Dusk. ", "", "Dusk. "),
    ],
)
def test_a_change_deep_in_a_long_text_is_what_the_page_shows(filler, old, new, before, after):
    texts = [{"text": filler * 100 + words + filler * 100} for words in (old, new)]
    [change] = changes_in(AuditEntry(before=texts[0], after=texts[1]), {})
    assert (change.before, change.after) == (before, after)
    assert (change.opening[0], change.closing[-1]) == ("…", "…")


def test_a_short_value_is_shown_whole_and_one_that_stayed_is_not_marked():
    entry = AuditEntry(before={"name": "Tern Lab", "n": 1}, after={"name": "Auk Lab", "n": 1})
    assert changes_in(entry, {}) == [
        Change("name", "Tern Lab", "Auk Lab"),
        Change("n", "", "", "1"),
    ]
