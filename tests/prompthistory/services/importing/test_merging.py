import pytest

from prompthistory import queries
from prompthistory.core.tags import write_tag
from prompthistory.services import documents
from prompthistory.services.locking import lock_document
from proofplate.errors import Refusal
from proofplate.teams.audit.verify import verify_team
from tests.prompthistory.samples import (
    as_lines,
    assert_text_and_history_agree,
    chat,
    edit,
    element,
    exported,
    imported,
    lines_of,
    node,
    paint,
    positions_of,
    said,
    shown_prompts,
    story_of,
    texts_of,
    zipped,
)
from tests.proofplate.providers.fake import plain_picture

RED, BLUE = f"A fox ran by. {write_tag('red fox')}", f"A fox ran by. {write_tag('blue fox')}"
FIRST = ["Hello", RED + element("/red.png"), "ok"]


@pytest.fixture
def document(editor, team):
    document = imported(editor, team, chat(*FIRST)).document
    yield document
    assert_text_and_history_agree(document)
    assert verify_team(team).problem is None


@pytest.fixture
def merge(editor, team, document):
    return lambda content, **more: imported(editor, team, content, into=document, **more)


def test_the_same_file_again_adds_nothing_and_undoes_nothing(editor, document, position, merge):
    edit(editor, position, "blue fox")
    paint(editor, position)
    documents.edit_message(editor, document.messages.get(number=0), "Good morning")
    documents.delete_message(editor, document.messages.get(number=2))
    assert not any(merge(chat(*FIRST)).counts.values())
    assert (story_of(document), shown_prompts(position)) == (["Good morning", BLUE], ["blue fox"])


def test_a_grown_chat_adds_its_new_messages_after_those_written_here(editor, document, merge):
    documents.append_message(editor, document, "Written here")
    assert merge(chat(*FIRST, "ok", write_tag("an owl"))).counts["messages"] == 2
    assert story_of(document)[2:] == ["ok", "Written here", "ok", write_tag("an owl")]


def test_messages_put_in_or_taken_out_above_a_tag_do_not_part_it_from_its_history(
    document, position, merge
):
    merge(chat("A new opening", "Another", *FIRST[1:]))
    assert story_of(document) == ["Hello", "A new opening", "Another", RED, "ok"]
    assert positions_of(document) == [position]


def test_words_changed_there_and_a_prompt_changed_here_are_both_kept(
    editor, document, position, merge
):
    edit(editor, position, "blue fox")
    merge(chat("Hello", f"{RED} Quickly.", "ok"))
    assert story_of(document)[1] == f"{BLUE} Quickly."


def test_words_changed_on_both_sides_keep_ours_and_say_so(editor, document, position, merge):
    documents.edit_message(editor, position.message, f"{RED} Slowly.")
    record = merge(chat("Hello", f"{BLUE} Quickly.", "ok"))
    assert story_of(document)[1] == f"{BLUE} Slowly."
    assert "Message 2 was reworded both" in record.notes[0]


def test_an_export_that_was_carried_on_in_sillytavern_comes_back(editor, document, position, merge):
    edit(editor, position, "blue fox")
    paint(editor, position)
    documents.edit_message(editor, position.message, f"{BLUE} Slowly.")
    header, *lines = lines_of(exported(editor, document))
    nodes = header["chat_metadata"]["auto_illustrator"]["promptRegistry"]["nodes"]
    nodes["new"] = node(
        "new", "grey fox", at=(1, 0), parent=[*nodes][-1], time=10**12, feedback="older"
    )
    carried_on = f"A fox ran by. {write_tag('grey fox')}"
    lines[1]["mes"] = f"{carried_on}{element('/grey.png', 'new')} Slowly, then fast."
    merge(as_lines([header, *lines, said("The end")]))
    assert story_of(document)[1:] == [f"{carried_on} Slowly, then fast.", "ok", "The end"]
    assert texts_of(position) == ["red fox", "blue fox", "grey fox"]
    newest = queries.versions_of(position).last()
    assert (newest.feedback, newest.parent.text) == ("older", "blue fox")
    assert shown_prompts(position) == ["grey fox"]


def test_another_swipe_replaces_its_message(document, merge):
    merge(chat(*FIRST[:2], said("Never", swipes=["ok", "Never"], swipe_id=1)))
    assert story_of(document) == ["Hello", RED, "Never"]


def test_a_zip_that_comes_later_fills_in_the_pictures(position, merge):
    record = merge(chat(*FIRST), images=zipped({"red.png": plain_picture().content}))
    assert (record.counts["imageFiles"], position.images.get().width) == (1, 64)


def test_a_markdown_export_that_was_edited_elsewhere_keeps_its_pictures(editor, team):
    document = documents.create_document(editor, team, "Fox", RED)
    [position] = positions_of(document)
    image = paint(editor, position)
    text = exported(editor, document, "markdown") + b"\n\nThe end."
    imported(editor, team, text, name="Fox.md", into=document)
    documents.edit_message(editor, position.message, text.decode())
    assert story_of(document) == [f"{RED}\n\nThe end."]
    assert list(position.images.filter(hidden_at=None)) == [image]
    [copy] = positions_of(imported(editor, team, text, name="Fox.md").document)
    assert copy.images.get().file == image.file


def test_markdown_that_joins_two_messages_is_refused_rather_than_repeated(editor, team):
    document = documents.create_document(editor, team, "Fox", RED)
    documents.append_message(editor, document, "Dusk.")
    with pytest.raises(Refusal, match="joins several"):
        imported(editor, team, exported(editor, document, "markdown"), name="a.md", into=document)
    imported(editor, team, f"{RED} Quickly.".encode(), name="a.md", into=document)
    assert story_of(document) == [f"{RED} Quickly.", "Dusk."]


def test_an_unrelated_chat_is_refused(merge):
    with pytest.raises(Refusal, match="no message in common"):
        merge(chat("Something else"))


def test_an_edit_made_while_the_import_waits_for_the_lock_is_kept(
    editor, document, position, merge, monkeypatch
):
    def edit_first(*arguments):
        monkeypatch.undo()
        edit(editor, position, "blue fox")
        return lock_document(*arguments)

    monkeypatch.setattr("prompthistory.services.importing.saving.lock_document", edit_first)
    merge(chat("Hello", f"{RED} Quickly.", "ok"))
    assert story_of(document)[1] == f"{BLUE} Quickly."
