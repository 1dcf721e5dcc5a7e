import io
import json

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from PIL import Image
from playwright.sync_api import expect

from benchmarks import preflight_agreement
from figures.core.spec.response import FigureResponse
from figures.models.preflights import Preflight
from proofplate.cli import main
from proofplate.teams.models import AuditEntry
from tests.figures.core.kinds.outside.samples import SOUND, bitmap, pdf, svg
from tests.support.browser import scrolls_sideways, sign_in
from tests.support.cast import api_client, signed_in

PREFLIGHTS = "/api/v1/preflights/"
CUT_OFF = svg(SOUND + '<text x="235" y="70">&lt;b&gt;Temprature</text><script>alert(1)</script>')


def upload(content=CUT_OFF, name="figure.svg", **fields):
    return {"file": SimpleUploadedFile(name, content), **fields}


@pytest.fixture
def api(editor):
    return api_client(editor)


@pytest.mark.parametrize(
    ("content", "status"), [(svg(), 0), (CUT_OFF, 1), (b"a,b", 2), (bitmap(), 3)], ids=range(4)
)
def test_the_commands_exit_status_is_the_verdict(content, status, tmp_path, capsys):
    (tmp_path / "figure").write_bytes(content)
    assert main(["preflight", str(tmp_path / "figure"), "--json", "--out", str(tmp_path)]) == status
    printed = json.loads(capsys.readouterr().out)
    assert ("error" if status == 2 else "metadata") in printed


def test_the_command_outlines_each_finding_where_the_response_puts_it(tmp_path, capsys):
    (tmp_path / "a.svg").write_bytes(svg(SOUND + '<text x="99" y="70" font-size="3">Tiny</text>'))
    main(["preflight", str(tmp_path / "a.svg"), "--column=double", "--json", f"--out={tmp_path}"])
    response = FigureResponse.parse(json.loads(capsys.readouterr().out))
    assert (response.metadata.size.width_mm, response.metadata.verdict) == (183, "pass")

    main(["preflight", str(tmp_path / "a.svg"), "--json", f"--out={tmp_path}"])
    response = FigureResponse.parse(json.loads(capsys.readouterr().out))
    assert response.resource.uri == (tmp_path / "a.preflight.png").as_uri()
    [box] = next(check.boxes for check in response.metadata.checks if check.id == "font_size")
    pixels = np.asarray(Image.open(tmp_path / "a.preflight.png"), dtype=int)
    columns = np.nonzero(pixels[:, :, 0] - pixels[:, :, 1] > 100)[1]
    assert columns.min() / pixels.shape[1] * 88.9 == pytest.approx(box.x, abs=0.5)


def test_an_upload_is_queued_checked_listed_and_audited(api, run_steps):
    form = upload(journal="nature", column="double", allowWords=["Temprature", "other"])
    reply = api.post(PREFLIGHTS, form, format="multipart")
    assert (reply.status_code, reply.json()["status"]) == (202, "queued")
    run_steps()
    done = api.get(reply.json()["url"]).json()
    made = FigureResponse.parse(done["result"]).metadata
    statuses = {check.id: check.status for check in made.checks}
    assert (done["status"], made.verdict, made.size.width_mm) == ("complete", "fail", 183)
    assert (statuses["clipping"], statuses["spelling"]) == ("fail", "pass")
    for name in ("preview", "plain", "thumbnail", "preview-grey"):
        picture = api.get(f"{done['url']}files/{name}.png").getvalue()
        assert Image.open(io.BytesIO(picture)).format == "PNG"
    for query, count in (("verdict=fail&journal=nature&q=FIG", 1), ("journal=plos", 0)):
        assert len(api.get(f"{PREFLIGHTS}?{query}").json()["results"]) == count
    actions = AuditEntry.objects.filter(action__startswith="preflight").order_by("sequence")
    assert [entry.action for entry in actions] == ["preflight.started", "preflight.checked"]
    call_command("verifyaudit")


def test_an_uploaded_svg_comes_back_only_as_bytes_to_save(api):
    reply = api.get(api.post(PREFLIGHTS, upload(), format="multipart").json()["file"])
    assert reply["Content-Type"] == "application/octet-stream"
    assert reply["Content-Disposition"].startswith("attachment")
    assert reply.getvalue() == CUT_OFF


@pytest.mark.parametrize(
    ("form", "field"),
    [
        ({"content": b"a,b"}, "file"),
        ({"journal": "natur"}, "journal"),
        ({"widthMm": "nan"}, "widthMm"),
        ({"colum": "single"}, "colum"),
    ],
)
def test_what_can_be_seen_to_be_wrong_is_refused_at_once(api, form, field):
    reply = api.post(PREFLIGHTS, upload(**form), format="multipart")
    assert (reply.status_code, reply.json()["error"]["field"]) == (400, field)
    assert not Preflight.objects.exists()


def test_a_file_that_a_worker_cannot_read_fails_with_the_cause(api, editor, run_steps):
    locked = pdf(lambda canvas: canvas.line(0, 0, 9, 9), encrypt="secret")
    started = api.post(PREFLIGHTS, upload(locked), format="multipart").json()
    run_steps()
    failed = api.get(started["url"]).json()
    assert (failed["status"], failed["result"], failed["error"]["field"]) == (
        "failed",
        None,
        "file",
    )
    assert "without its password" in signed_in(editor).get(started["page"]).text


def test_the_page_shows_a_files_words_as_text_and_checks_it_again(editor, run_steps):
    pages = signed_in(editor)
    address = pages.post("/preflights/", upload(name="<i>.svg")).url
    assert "Checking your figure" in pages.get(address).text
    run_steps()
    shown = pages.get(address).text + pages.get("/preflights/").text
    assert "&lt;b&gt;Temprature" in shown
    assert not any(markup in shown for markup in ("<b>Temp", "<i>.svg", "alert(1)"))
    assert pages.post(address, {"widthMm": 1}).status_code == 400
    pages.post(address, {"journal": "plos"})
    first, second = Preflight.objects.order_by("created_at")
    assert (second.file, second.options.journal) == (first.file, "plos")


def test_the_page_lists_what_pixels_hide_after_what_was_found(editor, run_steps):
    pages = signed_in(editor)
    address = pages.post("/preflights/", upload(bitmap(), "figure.png", journal="plos")).url
    run_steps()
    html = pages.get(address).text
    assert html.index("send PLOS a TIFF") < html.index("7 checks could not be made")


def test_the_benchmark_counts_misses_and_false_alarms_apart(tmp_path, capsys):
    for name, content in (("missed", svg()), ("alarm", CUT_OFF)):
        (tmp_path / f"{name}.svg").write_bytes(content)
    ratings = "visualization_id,has_layout_issues\nmissed,TRUE\nalarm,FALSE\n"
    (tmp_path / "ratings.csv").write_text(ratings)
    assert not preflight_agreement.report(preflight_agreement.rated_charts(tmp_path), {"fail"})
    assert "misses: 1\n    missed\n  false alarms: 1\n    alarm:" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.browser
def test_a_figure_is_uploaded_and_its_findings_appear_beside_it(make_instance, page):
    server = make_instance(PROOFPLATE_FIGURE_WORKERS=1)
    server.add_user("editor")
    sign_in(page, server.start(), "editor")
    page.goto(f"{server.url}/preflights/")
    file = {"name": "figure.svg", "mimeType": "image/svg+xml", "buffer": CUT_OFF}
    page.get_by_label("Figure", exact=True).set_input_files(file)
    page.get_by_label("Journal").select_option("nature")
    page.get_by_role("button", name="Check the figure").click()
    expect(page.locator("#finding-clipping")).to_contain_text("cut off", timeout=60_000)
    expect(page.locator(".picture")).not_to_have_js_property("naturalWidth", 0)
    page.get_by_label("Plain").check()
    expect(page.locator(".simulation.bare")).to_be_visible()
    page.set_viewport_size({"width": 375, "height": 700})
    assert not scrolls_sideways(page)
