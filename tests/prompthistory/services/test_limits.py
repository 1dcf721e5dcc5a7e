"""What keeps one change, or one page, from being long work for every team."""

import pytest

from prompthistory.core.tags import write_tag
from prompthistory.services import documents
from prompthistory.services.importing import uploads
from proofplate.errors import Refusal
from proofplate.long_work import in_worker
from proofplate.teams.audit.verify import verify_team
from proofplate.teams.models import AuditEntry
from proofplate.web.search import narrowed
from proofplate.web.search.indexes import LONGEST_INDEXED
from tests.prompthistory.samples import chat, element, imported, positions_of, story_of
from tests.support.cast import signed_in

FOX = write_tag("fox")


@pytest.mark.parametrize(
    ("setting", "text"),
    [
        ("MESSAGE_CHARACTERS", "Day"),
        ("TAGS_PER_MESSAGE", FOX * 3),
        ("PICTURES_PER_MESSAGE", FOX + "".join(element(f"/{n}.png") for n in range(3))),
    ],
)
def test_a_message_over_a_limit_is_refused_typed_or_imported(
    editor, team, monkeypatch, setting, text
):
    monkeypatch.setenv(f"PROOFPLATE_MAX_{setting}", "2")
    with pytest.raises(Refusal, match=setting):
        documents.create_document(editor, team, "A", text)
    with pytest.raises(Refusal, match=f"Message 1 .*{setting}"):
        imported(editor, team, chat(text))


def test_a_chat_of_too_many_messages_is_refused(editor, team, monkeypatch):
    monkeypatch.setenv("PROOFPLATE_MAX_DOCUMENT_MESSAGES", "1")
    with pytest.raises(Refusal, match="DOCUMENT_MESSAGES"):
        imported(editor, team, chat("Hello.", "Goodbye."))


def test_merges_cannot_take_a_document_past_its_limit(editor, team, monkeypatch):
    monkeypatch.setenv("PROOFPLATE_MAX_DOCUMENT_PARTS", "4")
    document = imported(editor, team, chat("Hello.", FOX)).document
    with pytest.raises(Refusal, match="DOCUMENT_PARTS"):
        imported(editor, team, chat("Hello.", write_tag("owl")), into=document)


def test_a_message_that_was_stored_over_the_limit_can_be_corrected(editor, position, monkeypatch):
    monkeypatch.setenv("PROOFPLATE_MAX_MESSAGE_CHARACTERS", "10")
    text = position.message.text.replace("Dawn", "Noon")
    assert documents.edit_message(editor, position.message, text).text == text


@pytest.mark.parametrize(
    ("setting", "most"), [("MESSAGE_CHARACTERS", 400), ("TAGS_PER_MESSAGE", 4)]
)
def test_a_text_with_no_headings_is_divided_to_fit(editor, team, monkeypatch, setting, most):
    monkeypatch.setenv(f"PROOFPLATE_MAX_{setting}", str(most))
    days = [f"Day {n} came.\n\n{write_tag(f'fox {n}')}\n![fox {n}]({n}.png)\n\n" for n in range(20)]
    document = imported(editor, team, "".join(days).encode(), name="a.txt").document
    assert len(story_of(document)) > 3
    assert [p.images.get().link for p in positions_of(document)] == [f"{n}.png" for n in range(20)]
    before = story_of(document)
    imported(editor, team, "".join([*days, "The end."]).encode(), name="a.txt", into=document)
    assert "".join(story_of(document)) == "".join(before) + "The end."


def test_many_changes_are_counted_but_not_all_listed_or_audited(editor, team, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_CHANGES", 5)
    red, blue = (
        chat(*(f"Day {n}. {write_tag(f'{colour} fox {n}')}" for n in range(30)))
        for colour in ("red", "blue")
    )
    document = imported(editor, team, red).document
    entries = AuditEntry.objects.count()
    record = imported(editor, team, blue, into=document)
    assert (len(record.changes), record.change_counts) == (5, {"changed": 30})
    assert (AuditEntry.objects.count(), verify_team(team).problem) == (entries + 1, None)


def test_a_text_too_long_to_index_is_still_found_in_the_log(editor, team):
    documents.create_document(editor, team, "A", "fox " * (LONGEST_INDEXED // 4) + "quillwort")
    found = narrowed(AuditEntry.objects.all(), "quillwort", AuditEntry.indexed_text)
    assert [entry.action for entry in found] == ["message.added"]


def test_only_a_large_story_is_shown_by_a_worker(editor, document, api, monkeypatch):
    client = signed_in(editor)

    def hand_overs():
        with in_worker((stages := []).append):
            client.get(document.get_absolute_url())
            api.get(f"/api/v1/documents/{document.pk}/messages/")
        return len(stages)

    assert hand_overs() == 0
    monkeypatch.setattr("prompthistory.services.sizing.MANY_CHARACTERS", 10)
    assert hand_overs() == 2
