from uuid import uuid4

import pytest

from figures.core.spec.request import FigureRequest
from figures.services.figures import create_figure
from proofplate.teams.audit.verify import verify_team
from tests.figures.services.manuscripts.samples import (
    FAILING,
    PASSING,
    drawn,
    edited,
    unzipped,
    work,
)
from tests.support.cast import api_client

LIST = "/api/v1/manuscripts/"


@pytest.fixture
def api(editor):
    return api_client(editor)


def post(api, figures, **more):
    return api.post(LIST, {"title": "Terns", "journal": "nature", "figures": figures, **more})


def create(api, *versions):
    return post(api, [str(version.pk) for version in versions]).json()


def refusal(response):
    return response.status_code, response.json()["error"]["code"], response.json()["error"]["field"]


def test_figures_are_named_by_either_id_or_with_a_caption(api, cast):
    a, b, c = (drawn(cast) for _ in range(3))
    response = post(
        api, [str(a.figure_id), str(b.pk), {"figure": str(c.figure_id), "caption": "Own."}]
    )
    made = response.json()
    assert (response.status_code, made["status"], made["ready"]) == (201, "complete", True)
    assert [each["version"] for each in made["figures"]] == [str(each.pk) for each in (a, b, c)]
    assert [each["caption"] for each in made["figures"]] == [*[PASSING["caption"]] * 2, "Own."]


def test_one_bad_figure_refuses_the_whole_manuscript_by_its_place(api, cast):
    good = drawn(cast)
    theirs = create_figure(cast.outsider, cast.other_team, FigureRequest.parse(PASSING))
    for bad, expected in [
        (str(theirs.pk), (404, "not_found", "figures.1")),
        (str(good.figure_id), (400, "invalid_request", "figures.1")),
        ("Figure 2", (400, "invalid_request", "figures.1")),
        ({"caption": "No id."}, (400, "invalid_request", "figures.1")),
        ({"figure": str(uuid4()), "captoin": ""}, (400, "invalid_request", "figures.1.captoin")),
    ]:
        assert refusal(post(api, [str(good.pk), bad])) == expected
    assert refusal(post(api, [], title="  ")) == (400, "invalid_request", "title")
    assert refusal(post(api, [str(good.pk)] * 101))[:2] == (413, "limit_exceeded")
    assert api.get(LIST).json()["results"] == []


def test_reordering_and_removing_renumber_and_a_stale_write_is_refused(api, cast):
    made = create(api, *(drawn(cast) for _ in range(3)))
    a, b, c = (each["id"] for each in made["figures"])
    assert refusal(api.patch(made["url"], {"order": [a, a, b]}))[2] == "order"
    assert (
        api.patch(made["url"], {"order": [c, a, b], "basedOn": made["revision"]}).status_code == 200
    )
    stale = api.patch(made["url"], {"title": "Gulls", "basedOn": made["revision"]})
    assert refusal(stale) == (409, "stale_version", "basedOn")
    api.delete(made["figures"][0]["url"])
    now = api.get(made["url"]).json()
    assert (now["title"], [(e["number"], e["id"]) for e in now["figures"]]) == (
        "Terns",
        [(1, c), (2, b)],
    )


@pytest.mark.parametrize("change", ["caption", "altText", "version"])
def test_an_approval_is_of_one_exact_version_and_its_words(api, cast, change):
    first = drawn(cast)
    [seen] = create(api, first)["figures"]
    approve = {"basedOn": seen["revision"]}
    assert (
        api.post(f"{seen['url']}approval/", approve).json()["approval"]["author"]["name"]
        == "editor"
    )
    newer = edited(cast, first, column="onehalf")
    unchanged = api.patch(seen["url"], {"caption": seen["caption"]}).json()
    assert (unchanged["approvalState"], unchanged["newerVersion"]) == ("approved", str(newer.pk))

    value = str(newer.pk) if change == "version" else "Other words."
    changed = api.patch(seen["url"], {change: value}).json()
    assert (changed[change], changed["approvalState"], changed["approval"]) == (
        value,
        "lapsed",
        None,
    )
    assert refusal(api.post(f"{seen['url']}approval/", approve))[:2] == (409, "stale_version")
    api.post(f"{seen['url']}approval/", {"basedOn": changed["revision"]})
    api.delete(f"{seen['url']}approval/")
    assert api.get(seen["url"]).json()["approval"] is None
    assert verify_team(cast.team).problem is None


def test_a_comment_remembers_the_version_that_it_was_about(api, cast):
    first = drawn(cast)
    made = create(api, first)
    api.post(f"{made['url']}comments/", {"text": "Give n.", "figure": str(first.figure_id)})
    assert api.patch(made["url"], {"journal": "cell"}).json()["status"] == "running"
    work()
    [comment] = api.get(f"{made['url']}comments/").json()["results"]
    [figure] = api.get(made["url"]).json()["figures"]
    assert (comment["figure"], comment["version"]) == (figure["id"], str(first.pk))
    assert (figure["versionNumber"], figure["fitsJournal"]) == (2, True)


def test_an_export_is_refused_then_overridden_then_fetched(api, cast):
    failing = drawn(cast, **FAILING)
    made = create(api, failing)
    assert (made["ready"], made["figures"][0]["obstacle"]["canOverride"]) == (False, True)
    assert refusal(api.post(f"{made['url']}export/")) == (409, "conflict", "overrideReason")
    started = api.post(f"{made['url']}export/", {"overrides": {str(failing.pk): "Agreed."}})
    assert (started.status_code, started.json()["files"]) == (202, None)
    work()
    export = api.get(started["Location"]).json()
    assert (export["status"], export["overrides"][0]["reason"]) == ("complete", "Agreed.")
    download = api.get(export["files"]["zip"])
    assert 'filename="terns-nature-1.zip"' in download["Content-Disposition"]
    assert unzipped(download.getvalue())["proofs.pdf"] == api.get(export["files"]["pdf"]).getvalue()
