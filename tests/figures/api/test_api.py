import io
import json
import subprocess
import sys
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from figures.models import Figure
from proofplate.cli import main
from proofplate.teams.models import AuditEntry
from tests.figures.samples import TERNS, UNNAMED, body, edit, fresh, start, url
from tests.support.cast import api_client

FIGURES = "/api/v1/figures/"


def post_file(api, content, name="terns.csv"):
    upload = {"file": SimpleUploadedFile(name, content)}
    return api.post("/api/v1/datasets/", upload, format="multipart")


def test_an_upload_says_how_it_was_read_and_comes_back_unchanged(api):
    dataset = post_file(api, TERNS).json()
    assert (dataset["rowCount"], dataset["problem"]) == (10, None)
    assert dataset["columns"][2] == {
        "name": "mass_g",
        "kind": "number",
        "label": "Mass",
        "unit": "g",
        "needsUnit": False,
        "missing": 1,
        "replicateOf": None,
    }
    assert any("'NA'" in note for note in dataset["notes"])
    assert api.get(dataset["file"]).getvalue() == TERNS


def test_a_removed_upload_leaves_the_list_once_and_its_figures_can_still_be_edited(
    api, pages, dataset, queued, run_steps
):
    address = f"/api/v1/datasets/{dataset.pk}/"
    assert [api.delete(address).status_code for _ in range(2)] == [204, 204]
    assert api.get("/api/v1/datasets/").json()["results"] == []
    assert api.get(address).json()["removedAt"]
    assert AuditEntry.objects.filter(action="dataset.removed").count() == 1
    assert pages.get(url("figures:edit", queued.figure_id)).status_code == 200
    edited = edit(queued.author, queued, title="Terns")
    run_steps()
    assert fresh(edited).verdict == "pass"


def test_a_table_without_names_is_previewed_with_them(api):
    dataset = post_file(api, UNNAMED).json()
    assert (dataset["columns"], dataset["problem"]["field"]) == ([], "data.columns")
    assert api.post(f"{dataset['url']}preview/", {"columns": ["a"]}).status_code == 400
    preview = api.post(f"{dataset['url']}preview/", {"columns": ["a", "b", "c"]}).json()
    assert [column["name"] for column in preview["columns"]] == ["a", "b", "c"]


@pytest.mark.parametrize("form", [{}, {"file": "not a file"}])
def test_an_upload_without_a_file_is_refused(api, form):
    reply = api.post("/api/v1/datasets/", form, format="multipart")
    assert (reply.status_code, reply.json()["error"]["field"]) == (400, "file")


def test_a_figure_is_queued_and_then_holds_a_response_whose_files_can_be_fetched(
    api, dataset, run_steps
):
    reply = api.post(FIGURES, body(dataset) | {"outputFormat": "tiff"})
    started = reply.json()
    assert (reply.status_code, started["status"], started["result"]) == (202, "queued", None)
    run_steps()
    figure = api.get(started["url"]).json()
    made = figure["result"]["metadata"]
    assert (figure["status"], made["verdict"], made["size"]["widthMm"]) == ("complete", "pass", 89)
    assert figure["result"]["resource"]["uri"] == made["files"]["tiff"]
    assert {kind: api.get(uri)["Content-Type"] for kind, uri in made["files"].items()} == {
        "svg": "image/svg+xml",
        "pdf": "application/pdf",
        "png": "image/png",
        "tiff": "image/tiff",
        "data": "text/csv",
        "sidecar": "application/json",
    }


def test_a_figure_that_fails_its_checks_is_complete(api, dataset, run_steps):
    started = api.post(FIGURES, body(dataset, y="clutch")).json()
    run_steps()
    figure = api.get(started["url"]).json()
    assert (figure["status"], figure["result"]["metadata"]["verdict"]) == ("complete", "fail")


@pytest.mark.parametrize(
    ("change", "field", "words"),
    [
        ({"chart": {"x": "wing_mm", "y": "weight"}}, "chart.y", "'mass_g'"),
        ({"chart": {"type": "line", "x": "wing_mm", "y": "colony"}}, "chart.y", "text"),
        ({"chart": {"tpye": "line"}}, "chart.tpye", "Unknown key"),
        ({"data": {"file": "terns.csv"}}, "data.file", "never opens a path"),
        ({"inputImagePath": "terns.png"}, "inputImagePath", "never opens a path"),
        ({"data": {}}, "data", "needs data"),
    ],
)
def test_a_request_that_is_plainly_wrong_is_refused_at_once(api, dataset, change, field, words):
    reply = api.post(FIGURES, body(dataset) | change)
    error = reply.json()["error"]
    assert (reply.status_code, error["field"]) == (400, field)
    assert words in error["message"]
    assert not Figure.objects.exists()


def test_a_repeated_post_makes_one_figure(api, dataset):
    headers = {"Idempotency-Key": "once"}
    first, again = (api.post(FIGURES, body(dataset), headers=headers) for _ in range(2))
    assert first.json()["id"] == again.json()["id"] == str(Figure.objects.get().pk)


def test_versions_are_added_compared_and_reverted(api, drawn, run_steps):
    here, first = url("api:figure", drawn.figure_id), str(drawn.pk)
    change = body(drawn.dataset, y="clutch") | {"basedOn": first}
    second = api.post(f"{here}versions/", change).json()
    stale = api.post(f"{here}versions/", change)
    assert (stale.status_code, stale.json()["error"]["code"]) == (409, "stale_version")
    run_steps()

    comparison = api.get(f"{here}compare/").json()
    assert comparison["changes"] == [{"path": "chart.y", "before": "mass_g", "after": "clutch"}]
    assert comparison["checks"] == [{"id": "axis_units", "before": "pass", "after": "fail"}]
    (attempt,) = api.get(second["url"]).json()["attempts"]
    assert b"Clutch" in api.get(attempt["svg"]).getvalue()

    api.post(f"{here}revert/", {"version": first, "basedOn": second["id"]})
    versions = api.get(f"{here}versions/").json()["results"]
    assert [(v["origin"], v["parent"], v["revertedTo"]) for v in versions] == [
        ("create", None, None),
        ("edit", first, None),
        ("revert", second["id"], first),
    ]
    assert api.get(here).json()["request"] == body(drawn.dataset)


def test_a_version_of_another_figure_cannot_be_reverted_to(api, editor, queued):
    other = start(editor, queued.dataset)
    asked = {"version": other.pk, "basedOn": queued.pk}
    assert api.post(url("api:figure-revert", queued.figure_id), asked).status_code == 404


def test_the_list_is_filtered_by_current_versions_and_by_team(api, editor, outsider, drawn):
    other = edit(editor, start(editor, drawn.dataset), type="line", title="Growth")

    def found(client=api, **query):
        return [figure["id"] for figure in client.get(FIGURES, query).json()["results"]]

    assert (
        found() == found(dataset=drawn.dataset_id) == [str(other.figure_id), str(drawn.figure_id)]
    )
    assert found(verdict="pass") == found(type="scatter") == [str(drawn.figure_id)]
    assert found(q="growth") == found(status="queued") == [str(other.figure_id)]
    assert found(journal="cell") == found(api_client(outsider)) == []


def test_a_deleted_figure_and_its_files_are_gone(api, pages, drawn):
    figure = api.get(url("api:figure", drawn.figure_id)).json()
    assert api.delete(figure["url"]).status_code == 204
    assert api.get(figure["url"]).status_code == api.get(figure["archive"]).status_code == 404
    assert pages.get(url("figures:file", drawn.pk, "figure.svg")).status_code == 404


@pytest.mark.parametrize("inline", [False, True], ids=["uploaded", "inline"])
def test_replay_makes_the_same_bytes_from_the_zip(api, dataset, run_steps, tmp_path, inline):
    rows = [{"z_mm": 1, "a_g": 2.5}, {"z_mm": 2, "a_g": 4}, {"z_mm": 3, "a_g": 4.5}]
    started = api.post(FIGURES, {"data": {"rows": rows}} if inline else body(dataset)).json()
    run_steps()
    archive = ZipFile(io.BytesIO(api.get(api.get(started["url"]).json()["archive"]).getvalue()))
    archive.extractall(tmp_path / "saved")
    sidecar, again = tmp_path / "saved" / "figure.sidecar.json", tmp_path / "again"
    assert main(["replay", str(sidecar), "--out", str(again)]) == 0
    for name in ("figure.svg", "figure.pdf", "figure.png", "figure.data.csv"):
        assert (again / name).read_bytes() == archive.read(name)


def test_the_greyscale_preview_has_no_colour(api, drawn):
    def fetch(name):
        return api.get(url("api:figure-file", drawn.figure_id, drawn.pk, name))

    def has_colour(name):
        red, _, blue = Image.open(io.BytesIO(fetch(name).getvalue())).convert("RGB").split()
        return red.tobytes() != blue.tobytes()

    assert (has_colour("thumbnail.png"), has_colour("preview-grey.png")) == (True, False)
    assert fetch("preview-x-ray.png").status_code == fetch("figure.tiff").status_code == 404


def test_journals_and_checks_are_listed(api):
    journals = {each["id"]: each for each in api.get("/api/v1/journals/").json()["results"]}
    checks = {each["id"]: each for each in api.get("/api/v1/checks/").json()["results"]}
    assert journals["nature"]["widthsMm"] == {"single": 89, "onehalf": 136, "double": 183}
    assert (checks["axis_units"]["severity"], checks["line_weights"]["severity"]) == (
        "hard",
        "soft",
    )


def test_the_schema_describes_the_request_and_the_response(api):
    shapes = json.loads(api.get("/api/v1/schema/").content)["components"]["schemas"]
    assert {"chart", "heightMm"} <= set(shapes["FigureRequest"]["properties"])
    assert "FigureResponse" in json.dumps(shapes["Figure"]["properties"]["result"])


def test_the_web_process_starts_without_the_drawing_libraries():
    script = (
        "import sys, django; django.setup(); import proofplate.urls;"
        "print(*{'matplotlib', 'scipy', 'svglib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_a_nul_in_an_uploads_field_is_refused_by_name(api):
    upload = {"file": SimpleUploadedFile("terns.csv", TERNS), "title": "a\0b"}
    error = api.post("/api/v1/datasets/", upload, format="multipart").json()["error"]
    assert ("NUL" in error["message"], error["field"]) == (True, "title")
