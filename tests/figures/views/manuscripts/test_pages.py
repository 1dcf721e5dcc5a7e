import pytest

from figures.services.figures import delete_figure
from figures.services.manuscripts.entries import change_figure
from figures.services.manuscripts.finding import entries_of
from figures.services.manuscripts.review import add_comment
from tests.figures.samples import url
from tests.figures.services.manuscripts.samples import (
    FAILING,
    drawn,
    edited,
    manuscript_of,
    only_entry,
)
from tests.support.cast import signed_in


@pytest.fixture
def pages(editor):
    return signed_in(editor)


def test_what_people_typed_stays_text_and_a_viewer_gets_no_forms(cast):
    typed = "<script>alert(1)</script>"
    manuscript = manuscript_of(cast, drawn(cast), title=typed)
    entry = change_figure(cast.editor, only_entry(manuscript), caption=typed, alt_text=f'">{typed}')
    add_comment(cast.editor, entry, typed)
    for address in (
        url("figures:manuscripts"),
        manuscript.get_absolute_url(),
        entry.get_absolute_url(),
    ):
        html = signed_in(cast.viewer).get(address).text
        assert typed not in html
        assert "&lt;script&gt;" in html
        assert "based_on" not in html


def test_a_stale_caption_is_refused_but_kept_in_the_form_to_send_again(cast, pages):
    entry = only_entry(manuscript_of(cast, drawn(cast)))
    theirs = change_figure(cast.owner, entry, caption="Theirs.")
    reply = pages.post(entry.get_absolute_url(), {"caption": "Mine.", "based_on": entry.revision})
    assert reply.status_code == 409
    assert all(text in reply.text for text in ("Theirs.", "Mine.", "has changed meanwhile"))
    assert str(entry.revision) not in reply.text
    pages.post(entry.get_absolute_url(), {"caption": "Mine.", "based_on": theirs.revision})
    assert only_entry(entry.manuscript).caption == "Mine."


def test_the_board_moves_a_figure_and_offers_a_newer_version(cast, pages):
    first, second = drawn(cast), drawn(cast)
    manuscript = manuscript_of(cast, first, second)
    newer, entry = edited(cast, second, column="onehalf"), entries_of(manuscript)[1]
    assert "Version 2 is newer." in pages.get(manuscript.get_absolute_url()).text
    up = {"direction": "up", "based_on": manuscript.revision}
    pages.post(url("figures:manuscript-figure-move", entry.pk), up)
    use = {"version": newer.pk, "based_on": entry.revision}
    pages.post(url("figures:manuscript-figure-version", entry.pk), use)
    assert [each.version for each in entries_of(manuscript)] == [newer, first]


def test_a_figures_page_sets_its_legend_and_leads_to_its_neighbours(cast, pages):
    first, second = entries_of(manuscript_of(cast, drawn(cast), drawn(cast)))
    html = pages.get(first.get_absolute_url()).text
    assert "<strong>Mass rises with wing length.</strong> Each point" in html
    assert f'rel="next" href="{second.get_absolute_url()}"' in html
    assert 'rel="prev"' not in html


def test_another_journal_recalls_the_captions_that_will_not_follow(cast, pages):
    manuscript = manuscript_of(cast, drawn(cast), drawn(cast))
    change_figure(cast.editor, entries_of(manuscript)[1], caption="a, Terns. b, Gulls.")
    form = {"title": "Terns", "journal": "plos", "based_on": manuscript.revision}
    reply = pages.post(url("figures:manuscript-change", manuscript.pk), form, follow=True)
    assert "Your own caption is kept for figure 2." in reply.text


def test_the_export_form_wants_a_reason_for_a_failed_figure_and_shows_progress(cast, pages):
    failing = drawn(cast, **FAILING)
    manuscript = manuscript_of(cast, failing)
    address, form = (
        url("figures:manuscript-export-start", manuscript.pk),
        {"based_on": manuscript.revision},
    )
    refused = pages.post(address, form)
    assert (refused.status_code, manuscript.exports.count()) == (400, 0)
    assert "Reason to export figure 1" in refused.text
    html = pages.post(address, form | {str(failing.pk): "Agreed."}, follow=True).text
    assert all(text in html for text in ("Preparing figure 1 of 1", "<q>Agreed.</q>"))


def test_a_deleted_figure_is_shown_as_what_stops_the_export(cast, pages):
    version = drawn(cast)
    manuscript = manuscript_of(cast, version)
    delete_figure(cast.editor, version.figure)
    for row in (manuscript, only_entry(manuscript)):
        html = pages.get(row.get_absolute_url()).text
        assert "It has been deleted. An editor can restore it" in html
        assert "Approve version" not in html
        assert "Export for" not in html
