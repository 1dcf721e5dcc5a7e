"""The log as an auditor reads it, downloads it and checks it elsewhere."""

import csv
import json
import runpy
from html import unescape
from io import StringIO

import pytest
from django.urls import reverse

from figures.services.figures import delete_figure
from prompthistory.services.documents import create_document
from proofplate.bin.erasing import erase
from proofplate.teams.actions import TeamAction
from proofplate.teams.audit import audit
from proofplate.teams.audit.verify import verify_team
from proofplate.teams.models import AuditEntry
from proofplate.teams.services.keys import create_key
from tests.figures.services.manuscripts.samples import PASSING, drawn, edited, manuscript_of, work
from tests.prompthistory.routes import a_position
from tests.prompthistory.samples import edit
from tests.support.cast import api_client, signed_in
from tests.support.server import CHECKOUT

EXPORT = "/api/v1/audit/export/"
NAMES = ["=1+1", "'=1+1", "@SUM(A1)", "-2+3", '企鹅, "Émile"']
verify = runpy.run_path(str(CHECKOUT / "examples/verify_audit.py"))["verify"]


def rows_of(reply):
    assert reply.streaming
    return list(csv.DictReader(StringIO(reply.getvalue().decode("utf-8-sig"), newline="")))


@pytest.fixture
def api(auditor, editor, team, monkeypatch):
    monkeypatch.setattr("proofplate.teams.audit.export.ENTRIES_PER_BLOCK", 3)
    for name in NAMES:
        create_key(editor, team, name)
    after = {"=name": "a\r\nb\u2028c", "numbers": [1e20, -0.0, 0.1]}
    audit(editor, TeamAction.TEAM_RENAMED, team, before=-5, after=after)
    return api_client(auditor)


@pytest.mark.parametrize("as_format", ["csv", "jsonl"])
def test_a_download_verifies_offline_until_it_is_altered(api, team, tmp_path, capsys, as_format):
    head, file = verify_team(team).head, tmp_path / f"log.{as_format}"
    whole = api.get(EXPORT, {"as": as_format}).getvalue()
    file.write_bytes(whole)
    verify(file, head)
    assert f"The chain is whole, up to {verify_team(team).head}" in capsys.readouterr().out

    lines = whole.splitlines(keepends=True)
    for content, fault in [
        (whole.replace(b"@SUM", b"@MAX"), "Entry 8 has been altered"),
        (b"".join(lines[:2] + lines[3:]), "missing before the head: 1"),
        (b"".join([*lines[:3], *lines[2:]]), "did not follow"),
        (b"".join(lines[:3]), "does not hold that head"),
    ]:
        file.write_bytes(content)
        with pytest.raises(SystemExit, match=fault):
            verify(file, head)

    file.write_bytes(api.get(EXPORT, {"as": as_format, "actor": "editor"}).getvalue())
    verify(file)
    assert "Entries left out: 5, up to 11:" in capsys.readouterr().out


@pytest.mark.parametrize("as_format", ["csv", "jsonl"])
def test_a_filtered_download_verifies_after_an_erasure(api, cast, tmp_path, as_format):
    mine, theirs = (
        create_document(x, cast.team, "Mill", "Dawn.") for x in (cast.editor, cast.owner)
    )
    for document in (mine, theirs):
        erase(cast.owner, document)
    work()
    file = tmp_path / f"log.{as_format}"
    for query in [{}, {"actor": "editor"}, {"actor": "owner"}, {"document": mine.pk}]:
        file.write_bytes(api.get(EXPORT, {"as": as_format, **query}).getvalue())
        verify(file)
    assert str(theirs.pk).encode() not in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(b"document.created", b"document.renamed"))
    with pytest.raises(SystemExit, match="has been altered"):
        verify(file)


def test_no_cell_is_a_formula_and_json_lines_keep_the_text(api):
    rows = rows_of(api.get(EXPORT))
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]
    lines = api.get(EXPORT, {"as": "jsonl", "action": "key.created"}).getvalue().splitlines()
    assert [json.loads(line)["target"]["name"] for line in lines] == [*NAMES, "Tests"]


def test_page_admin_site_and_api_give_the_same_entries_and_record_it(api, cast):
    create_key(cast.outsider, cast.other_team, "Another team's")
    browser, query = signed_in(cast.auditor), {"as": "csv", "action": "key.created"}
    page = reverse("teams:audit_export", args=[cast.team.pk])
    rows = rows_of(api.get(EXPORT, query))
    assert len(rows) == 6
    assert rows_of(browser.get(page, query)) == rows
    assert rows_of(browser.get(reverse("admin:teams_auditentry_export"), query)) == rows
    browser.head(page)
    downloads = AuditEntry.objects.filter(action="export.downloaded")
    assert [(each.team, each.actor_name, each.after["filters"]) for each in downloads] == [
        (cast.team, "auditor", ["action=key.created"])
    ] * 3


@pytest.mark.parametrize("query", [{"as": "xlsx"}, {"since": "soon"}])
def test_a_download_that_is_not_understood_is_refused(api, auditor, team, query):
    assert api.get(EXPORT, query).json()["error"]["field"] == next(iter(query))
    page = reverse("teams:audit_export", args=[team.pk])
    for url in (page, reverse("admin:teams_auditentry_export")):
        assert signed_in(auditor).get(url, query).status_code == 400


def test_entries_read_in_names_and_link_to_the_comparison(cast):
    first, second = drawn(cast), drawn(cast)
    manuscript, api = manuscript_of(cast, first, second), api_client(cast.owner)
    newer = edited(cast, first, chart=PASSING["chart"] | {"title": "Wing length"})
    url = f"/api/v1/manuscripts/{manuscript.pk}/"
    api.patch(api.get(url).json()["figures"][0]["url"], {"version": str(newer.pk)})
    api.patch(url, {"order": [str(second.figure_id), str(first.figure_id)]})
    edit(cast.editor, a_position(cast), "a blue square")
    browser = signed_in(cast.auditor)

    rows = rows_of(api.get(EXPORT))
    changes = {row["change"]: row["comparison"] for row in rows}
    assert f"order: Wing length; {second.title} → {second.title}; Wing length" in changes
    link = changes["version: 1 → 2"]
    assert link.endswith(f"/figures/{first.figure_id}/compare/?before=1&after=2")
    assert changes[f"version: {first.title} (v1) → Wing length (v2)"] == link
    links = set(filter(None, changes.values()))
    assert [browser.get(each).status_code for each in links] == [200, 200]
    page = unescape(browser.get(reverse("teams:audit", args=[cast.team.pk])).text)
    assert all(each.removeprefix("http://testserver") in page for each in links)
    assert verify_team(cast.team).problem is None

    delete_figure(cast.owner, first.figure)
    assert link not in [row["comparison"] for row in rows_of(api.get(EXPORT))]


def test_an_id_from_another_team_gives_away_no_name(cast):
    secret = drawn(cast)
    audit(cast.outsider, TeamAction.TEAM_RENAMED, cast.other_team, after={"name": secret.pk})
    rows = rows_of(api_client(cast.outsider).get(EXPORT, {"action": "team.renamed"}))
    assert [row["change"] for row in rows] == [f"name: {secret.pk}"]
