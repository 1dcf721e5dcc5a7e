import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from prompthistory.core.prose import render_prose
from prompthistory.core.tags import write_tag
from prompthistory.services import documents, jobs
from prompthistory.services.preferences import save_preset
from tests.prompthistory.samples import (
    chat,
    edit,
    element,
    imported,
    paint,
    positions_of,
    said,
    story_of,
)
from tests.support.cast import signed_in

MARKUP = '</textarea>"><script>alert(1)</script>'
HTMX = {"HX-Request": "true"}
VERSIONS = "admin:prompthistory_promptversion_changelist"


def pages_about(position):
    document = position.document_id
    return [
        reverse("prompthistory:documents"),
        reverse("prompthistory:presets"),
        reverse("prompthistory:document", args=[document]),
        reverse("prompthistory:prompts", args=[document]),
        reverse("prompthistory:edit_message", args=[position.message_id]),
        reverse("prompthistory:position", args=[position.pk]),
        reverse("prompthistory:compare", args=[position.pk]),
        reverse("prompthistory:plate", args=[position.pk]) + "?open",
        reverse("admin:prompthistory_promptposition_change", args=[position.pk]),
        reverse("admin:prompthistory_promptposition_compare", args=[position.pk]),
        reverse("admin:prompthistory_promptposition_changelist"),
        reverse("admin:prompthistory_generatedimage_changelist"),
        reverse(VERSIONS),
    ]


def test_markup_stays_text_on_every_page(owner, team, scripted, run_steps):
    line = said(MARKUP + write_tag(MARKUP) + element("/&lt;script&gt;alert(1).png"), name=MARKUP)
    document = imported(owner, team, chat(line)).document
    documents.rename_document(owner, document, MARKUP)
    save_preset(owner, team, MARKUP, MARKUP)
    scripted.replies.append(write_tag(f"{MARKUP} {MARKUP}"))
    job = jobs.give_batch_feedback(owner, document, MARKUP)
    run_steps()
    client = signed_in(owner)
    for url in [*pages_about(positions_of(document)[0]), job.get_absolute_url()]:
        html = client.get(url).text
        assert "&lt;script&gt;" in html, url
        assert "<script>alert" not in html, url


@pytest.mark.parametrize("count", [120, pytest.param(10_000, marks=pytest.mark.slow)])
def test_pages_take_as_many_queries_for_a_long_chat_as_for_a_short_one(count, owner, team):
    def queries_with(messages, versions):
        texts = [write_tag(f"fox {n}") + element(f"/{n}.png") for n in range(messages)]
        position = positions_of(imported(owner, team, chat(*texts)).document)[0]
        for number in range(versions):
            paint(owner, position, version=edit(owner, position, f"owl {number}"))
        client, counts = signed_in(owner), {}
        # The first visit fills the session, and Django's cache of content types.
        client.get(position.get_absolute_url())
        client.get(reverse("admin:prompthistory_promptposition_change", args=[position.pk]))
        for index, url in enumerate(pages_about(position)):
            with CaptureQueriesContext(connection) as captured:
                assert client.get(url).status_code == 200
            counts[index, url.startswith("/admin/") and url.count("/") == 4] = len(captured)
        return counts

    short, long = queries_with(2, 1), queries_with(count, 5)
    for (index, is_admin_list), needed in long.items():
        # Past its first page, an admin list also asks for the page's ids and a filter's values.
        assert 0 <= needed - short[index, is_admin_list] <= (3 if is_admin_list else 0)


def test_refused_feedback_stays_in_its_box(editor, position, scripted):
    edit(editor, position, "blue fox")
    sent = {"feedback": "my careful words", "based_on": position.current_version_id}
    url = reverse("prompthistory:feedback", args=[position.pk])
    html = signed_in(editor).post(url, sent, headers=HTMX).text
    assert "has changed since you saw it" in html
    assert ">my careful words</textarea>" in html


def test_feedback_that_the_model_failed_on_is_offered_again(editor, position, scripted, run_steps):
    scripted.replies.append("No.")
    jobs.give_feedback(editor, position, "my careful words", based_on=position.current_version_id)
    client, poll = signed_in(editor), reverse("prompthistory:plate", args=[position.pk])
    assert client.get(poll, {"seen": "writing"}).status_code == 204
    run_steps()
    html = client.get(poll, {"seen": "writing"}).text
    assert "held no new prompt" in html
    assert ">my careful words</textarea>" in html


def test_an_overtaken_edit_is_kept_in_the_editor_and_can_be_saved(editor, document, position):
    client, url = (
        signed_in(editor),
        reverse("prompthistory:edit_message", args=[position.message_id]),
    )
    edit(editor, position, "blue fox")
    refused = client.post(url, {"text": "My new words", "based_on": 1})
    assert "My new words</textarea>" in refused.text
    assert 'name="based_on" value="2"' in refused.text
    client.post(url, {"text": "My new words", "based_on": 2})
    assert story_of(document) == ["My new words"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_editor_keeps_a_texts_line_ends(line_end, editor, team):
    message = documents.create_document(editor, team, "Fox", f" a{line_end}b").messages.get()
    sent = {"text": " a\r\nb\r\nc", "based_on": 1}
    signed_in(editor).post(reverse("prompthistory:edit_message", args=[message.pk]), sent)
    assert story_of(message.document) == [f" a{line_end}b{line_end}c"]


def test_the_editor_keeps_each_line_end_of_a_text_that_mixes_them(editor, team):
    message = documents.create_document(
        editor, team, "Fox", "a\r\nb\nc\rd\ne\r\nf\n"
    ).messages.get()
    sent = {"text": "new\r\na\r\nb\r\nc!\r\nd\r\ne\r\nf\r\n", "based_on": 1}
    signed_in(editor).post(reverse("prompthistory:edit_message", args=[message.pk]), sent)
    assert story_of(message.document) == ["new\na\r\nb\nc!\rd\ne\r\nf\n"]


def test_a_viewer_is_offered_nothing_to_change(editor, viewer, position):
    paint(editor, position, version=edit(editor, position, "blue fox"))
    html = signed_in(viewer).get(position.get_absolute_url()).text
    assert "Download" in html
    assert not [word for word in ("Update prompt", "Revert to", "Delete") if word in html]


def test_prose_is_styled_but_its_html_stays_text():
    html = render_prose("# Hi\n*waves* <b>x</b> ![a](//x.test/a.png) [b](javascript:alert(1))")
    assert "<h2>Hi</h2>" in html
    assert "<em>waves</em> &lt;b&gt;" in html
    assert "<img" not in html
    assert 'href="javascript' not in html
