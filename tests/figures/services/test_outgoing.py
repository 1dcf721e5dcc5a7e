"""Marked values are planted where no figure shows them, and sought in all that goes out."""

import io
import json
from pathlib import Path
from zipfile import ZipFile

import pypdfium2
import pytest
from openpyxl import Workbook
from PIL import ExifTags, Image

from figures.core.captions.selection import filter_sentence
from figures.core.spec.request import FigureRequest
from figures.models import FigureSpec
from figures.services.figures import create_figure
from figures.services.manuscripts.exporting import start_export
from proofplate.cli import main
from proofplate.teams.files import store_file
from proofplate.teams.models import AuditEntry
from tests.figures.samples import fresh, upload, url
from tests.figures.services.manuscripts.samples import manuscript_of, unzipped, work
from tests.support.cast import api_client

MARKS = ("zqxjv", "7654321")
HEADER = ["patient", "site", "arm", "week", "mass_g", "lon", "lat", "phone"]
ROWS = [
    [f"Zqxjv{n}", "North", "AB"[n % 2], n // 2, 20 + n % 5, n, 50 + n % 3, 76543210 + n]
    for n in range(8)
] + [
    ["Zqxjv8", "North", "A", 9, None, None, None, 76543218],
    ["Zqxjv9", "Zqxjvville", "Zqxjv arm", 1, 7654321, 7.7654321, 7.7654321, 76543219],
]
CSV = "\n".join(",".join(str(x) for x in row) for row in [HEADER, *ROWS]).replace("None", "")
SHAPING = {
    "where": {"patient": [row[0] for row in ROWS], "site": "North", "arm": ["A", "B", "Zqxjv arm"]},
    "rename": {"arm": {"A": "Placebo", "Zqxjv arm": "Zqxjv renamed"}},
    "order": {"arm": ["Zqxjv arm", "B", "A"]},
    "metadata": {"title": "Mass by arm", "source": "/home/zqxjv/trial.csv"},
}
BARS = {"type": "bar", "x": "arm", "y": "mass_g", "error": "sd"}
DRAWING = b"""<svg xmlns="http://www.w3.org/2000/svg" xmlns:i="urn:editor" viewBox="0 0 90 60"
i:file="/home/zqxjv/a.svg"><!-- zqxjv --><metadata>zqxjv</metadata><i:view>zqxjv</i:view>
<rect x="5" y="5" width="80" height="50" fill="teal"/></svg>"""


def texts_in(content):
    """Its bytes, and whatever is packed in them."""
    yield content.decode("latin-1")
    if content.startswith(b"PK"):
        with ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from texts_in(archive.read(name))
    elif content.startswith(b"%PDF"):
        with pypdfium2.PdfDocument(content) as document:
            yield str(document.get_metadata_dict())
            yield from (page.get_textpage().get_text_range() for page in document)
    elif content.startswith((b"\x89PNG", b"\xff\xd8", b"II*")):
        with Image.open(io.BytesIO(content)) as image:
            yield f"{image.info} {getattr(image, 'text', '')} {dict(image.getexif())}"


def marks_in(content):
    found = []
    for text in map(str.lower, texts_in(content)):
        places = [text.find(mark) for mark in MARKS if mark in text]
        found += [text[max(place - 60, 0) : place + 40] for place in places]
    return found


def workbook():
    book, target = Workbook(), io.BytesIO()
    for row in [HEADER, *ROWS]:
        book.active.append(row)
    book.active.title = "Zqxjv trial"
    book.create_sheet("Zqxjv key").append(["Zqxjv0", "Zqxjv Street"])
    book.save(target)
    return target.getvalue()


def photograph():
    target, exif = io.BytesIO(), Image.Exif()
    exif[ExifTags.Base.Artist] = "Zqxjv"
    Image.new("RGB", (600, 400), "teal").save(target, "JPEG", exif=exif)
    return target.getvalue()


def outlines():
    features = [
        {
            "type": "Feature",
            "properties": {"code": code, "owner": "Zqxjv"},
            "geometry": {
                "type": "Polygon",
                "coordinates": [[[x, 50], [x + 1, 50], [x, 51], [x, 50]]],
            },
        }
        for x, code in enumerate(["Placebo", "B"])
    ]
    return json.dumps({"type": "FeatureCollection", "name": "zqxjv", "features": features}).encode()


def request_of(kind, cast):
    def sent(name, content):
        return {"dataset": str(upload(cast, name, content).pk)}

    data = sent("zqxjv.csv", CSV.encode()) | SHAPING
    match kind:
        case "rows":
            rows = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
            return {"data": {"rows": rows} | SHAPING, "chart": BARS | {"type": "line", "x": "week"}}
        case "workbook":
            sheet = sent("zqxjv.xlsx", workbook()) | {"sheet": "Zqxjv trial"}
            return {"data": sheet | SHAPING, "chart": BARS}
        case "sentence":
            prompt = "bar chart of mass_g by arm, without Zqxjvville"
            return {"data": {"dataset": data["dataset"]}, "prompt": prompt}
        case "points":
            return {"data": data, "map": {"type": "points", "lon": "lon", "lat": "lat"}}
        case "regions":
            regions = {
                "type": "choropleth",
                "region": "arm",
                "value": "mass_g",
                "aggregate": "mean",
            }
            return {"data": data, "map": regions | {"geometry": sent("zqxjv.geojson", outlines())}}
        case "panel of a sentence":
            stored = made(cast, request_of("sentence", cast))
            panels = [{"version": str(stored.pk)}, request_of("sentence", cast)]
            return {"panels": panels, "column": "double"}
    stored = made(cast, {"data": data, "chart": BARS})
    pictures = {"zqxjv.jpg": photograph(), "zqxjv.svg": DRAWING}
    panels = [{"image": sent(*each), "caption": "A picture."} for each in pictures.items()]
    panels += [{"version": str(stored.pk)}, {"chart": BARS | {"type": "box", "error": None}}]
    return {"data": data, "panels": panels, "column": "double"}


def made(cast, request):
    request = FigureRequest.parse(request | {"journal": "nature"})
    version = create_figure(cast.editor, cast.team, request)
    work()
    return fresh(version)


def download(cast, version, name):
    address = url("api:figure-file", version.figure_id, version.pk, name)
    response = api_client(cast.viewer).get(address)
    assert response.status_code == 200
    assert marks_in(response["Content-Disposition"].encode()) == []
    return response.getvalue()


def package_with(cast, version):
    export = start_export(cast.editor, manuscript_of(cast, version), override_reason="A test.")
    work()
    assert marks_in(fresh(export).pdf.read()) == []
    return fresh(export).archive.read()


def replay(sidecar):
    return main(["replay", str(sidecar), "--out", str(sidecar.parent / "again")])


@pytest.mark.parametrize(
    "kind",
    [
        "workbook",
        "sentence",
        *(
            pytest.param(kind, marks=pytest.mark.slow)
            for kind in ("rows", "points", "regions", "panels", "panel of a sentence")
        ),
    ],
)
def test_what_goes_out_holds_nothing_unplotted_and_still_replays(cast, tmp_path, kind):
    version = made(cast, request_of(kind, cast))
    archive, package = download(cast, version, "figure.zip"), package_with(cast, version)
    assert marks_in(download(cast, version, "figure.whole-inputs.zip"))
    for content in (archive, package, download(cast, version, "figure.sidecar.json")):
        assert marks_in(content) == []
    for row in version.files.exclude(kind="sidecar").exclude(kind__startswith="input"):
        assert marks_in(download(cast, version, row.name)) == []
    assert AuditEntry.objects.filter(action="export.downloaded").count() == 2
    files = unzipped(archive)
    for name, content in unzipped(package).items():
        if name.startswith("records/"):
            assert content == files[Path(name).name]
    ZipFile(io.BytesIO(archive)).extractall(tmp_path)
    assert replay(tmp_path / "figure.sidecar.json") == 0


def test_a_figure_that_the_first_release_stored_goes_out_without_its_filter(cast):
    version = made(cast, request_of("workbook", cast))
    row = version.files.get(kind="sidecar")
    caption = f"{filter_sentence(version.request.data)}."
    assert marks_in(caption.encode())
    sidecar = json.loads(row.file.read()) | {"formatVersion": 1, "caption": caption}
    del sidecar["drafts"]
    row.file = store_file(cast.team, json.dumps(sidecar).encode())
    row.save()
    version.result["metadata"]["caption"] = caption
    FigureSpec.objects.filter(pk=version.pk).update(result=version.result)
    package = package_with(cast, fresh(version))
    assert marks_in(package) == marks_in(download(cast, version, "figure.zip")) == []
    said = b"limited to a selection by patient; site = North; arm = Placebo and B."
    assert said in unzipped(package)["captions.txt"]


def test_the_command_keeps_the_whole_table_unless_the_folder_is_to_be_passed_on(tmp_path):
    (table := tmp_path / "zqxjv.csv").write_text(CSV)
    request = tmp_path / "request.json"
    request.write_text(json.dumps({"data": {"file": str(table)} | SHAPING, "chart": BARS}))
    main(["figure", str(request), "--out", str(tmp_path / "own")])
    assert (tmp_path / "own/figure.input.csv").read_text() == CSV
    main(["figure", str(request), "--out", str(tmp_path / "out"), "--plotted-only"])
    assert [x for path in (tmp_path / "out").iterdir() for x in marks_in(path.read_bytes())] == []
    assert replay(tmp_path / "out/figure.sidecar.json") == 0
