from unittest.mock import patch

import pytest

from figures.core import pipeline
from figures.services.figures import delete_figure
from figures.services.manuscripts.board import Standing
from figures.services.manuscripts.editing import change_manuscript
from figures.services.manuscripts.entries import change_figure, remove_figure
from figures.services.manuscripts.finding import entries_of
from figures.services.manuscripts.refitting import refit_figure
from figures.services.manuscripts.tasks import refitting
from proofplate.errors import Refusal
from proofplate.teams.models import AuditEntry
from tests.figures.samples import fresh
from tests.figures.services.manuscripts.samples import (
    drawn,
    edited,
    manuscript_of,
    only_entry,
    queued,
    work,
)


def switch(cast, manuscript, journal):
    change_manuscript(cast.editor, manuscript, journal=journal)


def test_a_figure_made_for_another_journal_is_refitted_and_rechecked_as_a_new_version(cast):
    first = drawn(cast)
    manuscript = manuscript_of(cast, first, journal="cell")
    assert only_entry(manuscript).is_working
    work()
    entry = only_entry(manuscript)
    assert (entry.version.number, entry.version.parent, entry.version.verdict) == (2, first, "pass")
    assert entry.metadata["size"]["widthMm"] == 85
    assert Standing(entry).fits_journal
    assert AuditEntry.objects.get(action="manuscript.refitted").after["journal"] == "cell"


@pytest.mark.parametrize(("journal", "number"), [("nature", 1), ("cell", 2)])
def test_a_figure_can_be_added_while_it_is_being_drawn(cast, journal, number):
    manuscript = manuscript_of(cast, queued(cast), journal=journal)
    work()
    entry = only_entry(manuscript)
    assert (entry.version.number, entry.is_working, entry.is_made_for_journal) == (
        number,
        False,
        True,
    )


def test_a_figure_that_cannot_be_refitted_keeps_its_version_and_the_others_go_on(cast, monkeypatch):
    large, small = drawn(cast, column="double", heightMm=120), drawn(cast)
    manuscript = manuscript_of(cast, large, small)
    monkeypatch.setenv("PROOFPLATE_MAX_IMAGE_MEGAPIXELS", "2")
    switch(cast, manuscript, "cell")
    work()
    kept, moved = entries_of(manuscript)
    assert (kept.version, fresh(large.figure).current) == (large, large)
    assert kept.refit_error["code"] == "limit_exceeded"
    assert Standing(kept).obstacle.message == "It was not made for Cell."
    assert (moved.version.journal, moved.refit_error) == ("cell", None)


def test_a_refit_whose_drawing_fails_leaves_the_old_version_and_can_be_tried_again(cast, run_steps):
    first = drawn(cast)
    manuscript = manuscript_of(cast, first, journal="cell")
    with patch.object(pipeline, "make_figure", side_effect=Refusal("No room for the legend.")):
        run_steps()
    entry = only_entry(manuscript)
    assert (entry.version, entry.refit_error["message"]) == (first, "No room for the legend.")
    assert Standing(entry).newer_version is None
    refit_figure(cast.editor, entry)
    work()
    assert only_entry(manuscript).version.journal == "cell"


def test_a_newer_edit_is_never_replaced_unless_an_editor_says_so(cast):
    first = drawn(cast)
    manuscript = manuscript_of(cast, first)
    newer = edited(cast, first, column="onehalf")
    switch(cast, manuscript, "cell")
    work()
    entry = only_entry(manuscript)
    assert (entry.version, fresh(first.figure).current) == (first, newer)
    assert entry.refit_error["message"].startswith("Version 2, by owner, is newer")
    assert Standing(entry).newer_version == newer
    refit_figure(cast.editor, entry)
    work()
    version = only_entry(manuscript).version
    assert (version.number, version.journal, version.request.column) == (3, "cell", None)


def test_moving_to_a_newer_version_refits_that_one(cast):
    first = drawn(cast)
    newer = edited(cast, first, column="onehalf")
    manuscript = manuscript_of(cast, first, journal="cell")
    work()
    change_figure(cast.editor, only_entry(manuscript), version=newer.pk)
    work()
    entry = only_entry(manuscript)
    assert (entry.metadata["size"]["widthMm"], entry.refit_error) == (114, None)


def test_an_edit_that_lands_during_a_refit_is_kept(cast):
    first = drawn(cast)
    manuscript, edit_figure = manuscript_of(cast, first, journal="cell"), refitting.edit_figure

    def overtaken(*arguments, **options):
        edited(cast, first, column="onehalf")
        return edit_figure(*arguments, **options)

    with patch.object(refitting, "edit_figure", overtaken):
        work()
    assert fresh(first.figure).current.request.column == "onehalf"
    assert only_entry(manuscript).refit_error["code"] == "conflict"


@pytest.mark.parametrize("steps_between", [0, 1, 2, 3])
@pytest.mark.slow
def test_the_last_of_two_quick_switches_wins(cast, steps_between):
    manuscript = manuscript_of(cast, drawn(cast), journal="cell")
    work(steps_between)
    switch(cast, manuscript, "science")
    work()
    entry = only_entry(manuscript)
    assert (entry.version.journal, entry.refit_error, entry.is_working) == ("science", None, False)


def test_two_manuscripts_share_one_refit(cast):
    first = drawn(cast)
    both = [manuscript_of(cast, first, journal="cell") for _ in range(2)]
    work()
    assert [only_entry(each).version.number for each in both] == [2, 2]


def test_a_figure_that_was_removed_or_deleted_is_not_refitted(cast):
    removed, deleted = drawn(cast), drawn(cast)
    manuscript = manuscript_of(cast, removed, deleted, journal="cell")
    remove_figure(cast.editor, entries_of(manuscript)[0])
    delete_figure(cast.editor, deleted.figure)
    work()
    assert removed.figure.versions.count() == deleted.figure.versions.count() == 1
    assert not Standing(only_entry(manuscript)).obstacle.can_override
