"""Imports, merges and undos that are too large for one transaction."""

from contextlib import contextmanager

import pytest
from django.db import connection
from django.utils import timezone

from prompthistory.core.tags import write_tag
from prompthistory.models import Document, DocumentImport, ImportPart, Message, PromptVersion
from prompthistory.services import documents, jobs
from prompthistory.services.importing import staging, undo_merge
from proofplate import transactions
from proofplate.errors import Refusal
from proofplate.jobs.models import Step
from proofplate.jobs.recovery import sweep
from proofplate.teams.audit.verify import verify_team
from proofplate.teams.models import AuditEntry
from refinement.core.loop import RunSettings
from refinement.services.sessions import Order, start_session
from tests.prompthistory.samples import (
    assert_text_and_history_agree,
    chat,
    element,
    exported,
    imported,
    node,
    positions_of,
    registry,
    story_of,
)

FIRST = chat("Hello.", f"Dawn came early. {write_tag('fox')}", f"Then dusk. {write_tag('owl')}")
SECOND = chat(
    "Hello.",
    f"A new one. {write_tag('hare 3')}{element('/hare.png')}",
    f"Dawn came early. {write_tag('old fox')}",
    f"Then dusk. {write_tag('owl')} And night.",
    extension=registry(
        *(node(f"n{n}", f"hare {n}", at=(1, 0), parent=f"n{n - 1}", time=n) for n in range(1, 4))
    ),
)


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def one_batch_a_transaction(monkeypatch):
    monkeypatch.setattr(transactions, "BATCH_ROWS", 2)
    monkeypatch.setattr(transactions, "TURN_SECONDS", 0)
    monkeypatch.setattr(staging, "MOST_BATCHES_AT_ONCE", 0)


@pytest.fixture
def document(editor, team):
    return imported(editor, team, FIRST).document


@contextmanager
def killed_after(turns):
    """The process dies as its next transaction begins. Yields a list that says whether it did."""
    died, left = [], iter(range(turns))

    def lock_team(_team):
        connection.check_constraints()  # As each commit would.
        if next(left, None) is None:
            died.append(True)
            raise Killed

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(staging, "lock_team", lock_team)
        try:
            yield died
        except Killed:
            Step.objects.update(lease_expires_at=timezone.now())


def test_a_merge_killed_at_any_point_is_never_seen_and_is_taken_back(
    editor, team, document, api, run_steps
):
    before, entries = exported(editor, document, "json"), AuditEntry.objects.count()
    position = positions_of(document)[0]
    for turns in range(20):
        with killed_after(turns) as died:
            imported(editor, team, SECOND, into=document)
        if not died:
            break
        for path in (f"documents/{document.pk}/messages", f"positions/{position.pk}", "positions"):
            assert api.get(f"/api/v1/{path}/").status_code == 503
        assert api.get("/api/v1/documents/").json()["results"][0]["messageCount"] == 3
        with pytest.raises(Refusal, match="being saved"):
            documents.append_message(editor, document, "More.")
        sweep()
        run_steps()
        assert exported(editor, document, "json") == before
        assert (AuditEntry.objects.count(), ImportPart.objects.count()) == (entries, 0)
    assert 5 < turns < 19
    assert [p.current_version.text for p in positions_of(document)] == ["hare 3", "old fox", "owl"]
    assert_text_and_history_agree(document)
    assert verify_team(team).problem is None


@pytest.mark.parametrize("turns", [0, 2, 4, 7, 9, 99])
def test_an_undo_killed_at_any_point_is_finished(editor, team, document, run_steps, turns):
    before = exported(editor, document, "json")
    imported(editor, team, SECOND, into=document)
    with killed_after(turns) as died:
        undo_merge(editor, document)
    assert bool(died) == (turns < 99)
    sweep()
    run_steps()
    assert exported(editor, document, "json") == before
    assert AuditEntry.objects.filter(action="document.import_undone").count() == 1
    assert verify_team(team).problem is None


def test_a_first_import_that_is_killed_leaves_no_document(editor, team, api, run_steps):
    with killed_after(4):
        imported(editor, team, SECOND)
    assert PromptVersion.objects.exists()
    for path in ("documents", "positions"):
        assert api.get(f"/api/v1/{path}/").json()["results"] == []
    sweep()
    run_steps()
    for model in (Document, DocumentImport, Message, PromptVersion):
        assert not model.objects.exists()


@pytest.mark.parametrize(
    "start",
    [
        jobs.draw_position,
        lambda actor, position: start_session(actor, position.team, position, Order(RunSettings())),
    ],
)
def test_a_document_is_not_held_while_a_paid_answer_is_due(editor, team, document, scripted, start):
    start(editor, positions_of(document)[0])
    with pytest.raises(Refusal, match="while a model is working"):
        imported(editor, team, SECOND, into=document)
    assert len(story_of(document)) == 3
