import random

import pytest
from django.db import connection

from prompthistory import queries
from prompthistory.core.tags import normalise, split_at_tags, write_tag
from prompthistory.models import GeneratedImage, ImageMode, PromptText, PromptVersion
from prompthistory.services import documents, images, versions
from prompthistory.services.jobs import give_feedback
from proofplate.errors import Refusal
from proofplate.teams.audit.verify import verify_team
from proofplate.teams.models import AuditEntry
from tests.prompthistory.samples import (
    STORY,
    assert_text_and_history_agree,
    edit,
    exported,
    fresh,
    imported,
    paint,
    positions_of,
    shown_prompts,
    story_of,
    texts_of,
)
from tests.support.cast import api_client

HARD_PROMPTS = ['sign "OPEN"', r"costs $& more \1", "a --> b", "ends in \\", "雪中的狐狸\n🦊"]


def revert(actor, target):
    return versions.revert_prompt(actor, target, based_on=fresh(target.position).current_version_id)


@pytest.mark.parametrize(
    ("text", "tags", "pictures"),
    [
        ('<!--img-prompt="p"-->' + "".join(f"\n![p](pics/{n}.png)" for n in range(3000)), 1, 3000),
        ("".join(f'Line {n}. <!--img-prompt="p{n}"-->\n' for n in range(999)), 999, 0),
    ],
    ids=["pictures", "tags"],
)
def test_a_text_of_very_many_tags_or_pictures_is_saved_in_few_queries(
    text, tags, pictures, editor, team, django_assert_max_num_queries
):
    with django_assert_max_num_queries(150):
        document = documents.create_document(editor, team, "Long", text)
    with django_assert_max_num_queries(60):
        documents.edit_message(editor, document.messages.get(), f'<img_prompt="new"> {text}')
    assert_text_and_history_agree(document)
    assert (document.positions.count(), queries.images().count()) == (tags + 1, pictures)
    assert {p.current_version.author_id for p in positions_of(document)} == {editor.pk}
    with django_assert_max_num_queries(60):
        documents.delete_message(editor, document.messages.get())
    assert verify_team(team).problem is None
    PromptText.objects.filter(text__in=["p", "p7"]).update(text="x")
    assert "altered" in verify_team(team).problem


def test_positions_are_made_when_tags_are_detected(document, editor):
    first, second = positions_of(document)
    assert (first.label, second.label) == ("1.1", "1.2")
    assert (first.current_version.origin, first.current_version.author_id) == (
        "original",
        editor.pk,
    )
    assert story_of(document) == [STORY]


@pytest.mark.parametrize("prompt", HARD_PROMPTS)
def test_a_hard_prompt_is_kept_exactly_and_the_story_is_untouched(prompt, editor, position):
    edit(editor, position, prompt)
    assert texts_of(position) == ["red fox", prompt]
    assert split_at_tags(story_of(position.document)[0]) == split_at_tags(STORY)
    assert_text_and_history_agree(position.document)


def test_a_to_b_and_back_is_three_versions_of_two_texts(editor, position):
    edit(editor, position, "blue fox")
    third = revert(editor, position.current_version)
    assert texts_of(position) == ["red fox", "blue fox", "red fox"]
    assert PromptText.objects.filter(text__endswith="fox").count() == 2
    assert (third.origin, third.parent.number, third.restores.number) == ("revert", 2, 1)
    assert story_of(position.document) == [STORY]


def test_texts_with_the_same_short_hash_are_distinct_prompts(editor, position):
    assert edit(editor, position, "Aa").prompt_id != edit(editor, position, "BB").prompt_id


def test_each_image_shows_the_prompt_that_made_it(editor, position):
    paint(editor, position)
    edit(editor, position, "blue fox")
    paint(editor, position, "blue", ImageMode.APPEND)
    assert shown_prompts(position) == ["red fox", "blue fox"]


def test_a_revert_brings_back_the_picture_that_its_text_last_had(editor, position):
    paint(editor, position, "pink")
    kept = paint(editor, position, "red")
    edit(editor, position, "blue fox")
    paint(editor, position, "blue")
    revert(editor, position.current_version)
    assert list(position.images.filter(hidden_at=None)) == [kept]
    assert position.images.count() == 3


def test_a_version_stays_when_its_only_image_is_deleted(editor, position, team):
    images.delete_image(editor, paint(editor, position))
    assert (texts_of(position), shown_prompts(position)) == (["red fox"], [])
    assert verify_team(team).problem is None


def test_a_write_based_on_an_old_version_is_refused(editor, position):
    edit(editor, position, "blue fox")
    with pytest.raises(Refusal) as refused:
        versions.edit_prompt(editor, position, "grey fox", based_on=position.current_version_id)
    assert refused.value.code == "stale_version"


def test_a_history_follows_its_tag_when_text_and_tags_are_put_above_it(editor, document, position):
    edit(editor, position, "blue fox")
    message = document.messages.get()
    documents.edit_message(editor, message, f"Night. {write_tag('an owl')} {message.text}")
    assert (fresh(position).prompt_index, texts_of(position)) == (1, ["red fox", "blue fox"])
    assert_text_and_history_agree(document)


def test_a_removed_tag_keeps_its_history_and_takes_it_to_another_message(
    editor, document, position
):
    documents.edit_message(editor, document.messages.get(), 'Only <img_prompt="old mill">')
    assert fresh(position).removed_at
    with pytest.raises(Refusal, match="no longer in the text"):
        edit(editor, position, "blue fox")
    documents.append_message(editor, document, f"Later. {write_tag('red fox')}")
    assert (fresh(position).label, fresh(position).removed_at) == ("2.1", None)


def test_deleting_a_message_moves_the_later_ones_up(editor, document, position):
    documents.append_message(editor, document, write_tag("an owl"))
    documents.delete_message(editor, position.message)
    assert [p.label for p in positions_of(document)] == ["1.1"]
    assert texts_of(position) == ["red fox"]


def test_a_candidate_leaves_the_story_alone_until_its_image_is_adopted(editor, document, position):
    candidate = versions.add_candidate(editor, position.current_version, "sharper red fox")
    image = paint(editor, position, mode=ImageMode.NONE, version=candidate)
    assert (story_of(document), shown_prompts(position)) == ([STORY], [])
    adopted = versions.adopt_image(editor, image, based_on=position.current_version_id)
    assert (adopted.origin, shown_prompts(position)) == ("adopted", ["sharper red fox"])
    assert_text_and_history_agree(document)


def test_a_prompt_in_no_document_has_the_same_history(editor, team, api):
    position = versions.create_position(editor, team, " a street without cars ")
    edit(editor, position, "a street")
    assert texts_of(position) == ["a street without cars", "a street"]
    assert api.get(f"/api/v1/positions/{position.pk}/").json()["messageId"] is None


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 10))]
)
def test_text_and_history_agree_after_any_sequence_of_changes(
    seed, editor, team, document, scripted, run_steps
):
    chance = random.Random(seed)

    def prompt():
        return normalise(chance.choice(HARD_PROMPTS) + chance.choice(["", " 1", '\\"', " 2"]))

    def update(position):
        scripted.replies[:] = [chance.choice([write_tag(prompt()), "No."])]
        give_feedback(editor, position, "other", based_on=position.current_version_id)
        run_steps()

    def reword(position):
        words, tag = position.message.text, write_tag(position.current_version.text)
        texts = [f"{write_tag(prompt())} Then {words}", words.replace(tag, "Gone.", 1), words + "!"]
        documents.edit_message(editor, position.message, chance.choice(texts))

    keep_the_story = [
        update,
        lambda position: edit(editor, position, prompt()),
        lambda position: revert(editor, chance.choice(list(position.versions.order_by("number")))),
    ]
    others = [
        reword,
        lambda position: documents.append_message(editor, document, write_tag(prompt())),
        lambda position: documents.delete_message(editor, position.message),
        lambda position: imported(editor, team, earlier, into=document),
    ]
    for step in range(40):
        if not positions_of(document):
            documents.append_message(editor, document, STORY)
        if step % 10 == 0:
            earlier = exported(editor, document)
        [change] = chance.choices(keep_the_story + others, [3, 3, 3, 4, 2, 1, 1])
        story, history = story_of(document), set(PromptVersion.objects.values_list("pk", "prompt"))
        try:
            change(chance.choice(positions_of(document)))
        except Refusal:
            assert story_of(document) == story
        assert_text_and_history_agree(document)
        assert history <= set(PromptVersion.objects.values_list("pk", "prompt"))
        if change in keep_the_story:
            assert [*map(split_at_tags, story_of(document))] == [*map(split_at_tags, story)]
    assert verify_team(team).problem is None


def test_the_log_says_who_changed_what_and_is_filtered_by_position(editor, auditor, position):
    edit(editor, position, "blue fox")
    log = api_client(auditor).get("/api/v1/audit/", {"position": position.pk}).json()["results"]
    assert [entry["action"] for entry in log] == ["prompt.edited", "prompt.created"]
    assert (log[0]["before"], log[0]["after"]) == ({"text": "red fox"}, {"text": "blue fox"})
    assert log[0]["related"]["document"] == str(position.document_id)


@pytest.mark.parametrize(
    ("tamper", "action"),
    [
        (lambda: PromptText.objects.filter(text="blue fox").update(text="x"), "prompt.edited"),
        (lambda: PromptVersion.objects.filter(number=2).update(author_name="x"), "prompt.edited"),
        (lambda: GeneratedImage.objects.update(seed=8), "image.generated"),
        (lambda: PromptText.objects.filter(text="an owl").update(text="x"), "document.imported"),
    ],
)
def test_verifying_names_the_entry_whose_history_was_altered(
    tamper, action, editor, team, position
):
    edit(editor, position, "blue fox")
    paint(editor, position)
    imported(editor, team, write_tag("an owl").encode(), name="owl.md")
    assert verify_team(team).problem is None
    tamper()
    assert f"entry {AuditEntry.objects.get(action=action).sequence} " in verify_team(team).problem


def test_history_outlives_its_author(editor, team, position):
    editor.delete()
    assert queries.versions_of(position).get().author_name == "editor"
    assert verify_team(team).problem is None


def test_deleting_a_team_removes_its_history(editor, team, position, scripted, run_steps):
    scripted.replies.append(write_tag("blue fox"))
    give_feedback(editor, position, "bluer", based_on=position.current_version_id)
    run_steps()
    imported(editor, team, exported(editor, position.document, "zip"))
    team.delete()
    connection.check_constraints()
    assert not PromptVersion.objects.exists()
