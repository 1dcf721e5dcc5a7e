import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pdfminer.high_level import extract_text
from PIL import Image

from figures.core.delivery.bundle import bundle
from proofplate.cli import main
from tests.figures.core.kinds.map.making import (
    PROVINCES,
    collection,
    feature,
    main_view,
    provinces,
    regions,
    square,
    towns,
)

GOLDEN = Path(__file__).with_name("golden")


@pytest.mark.parametrize("make", [towns, provinces])
def test_the_svg_is_the_golden_one(make):
    """After a change that is meant: UPDATE_GOLDEN=1 make test, and look at the new files."""
    svg, path = make().delivered.subject.files.svg, GOLDEN / f"{make.__name__}.svg"
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_bytes(svg)
    assert svg.decode() == path.read_text(encoding="utf-8")


def test_the_labels_and_the_credit_are_text_in_the_pdf():
    text = extract_text(io.BytesIO(bundle(towns()).files["pdf"].content))
    assert [each for each in ("Tromsø", "Rain (mm)", "Natural Earth") if each not in text] == []


@pytest.mark.parametrize("way", [1, -1])
def test_the_png_fills_a_polygon_and_leaves_its_hole_open(way):
    geometry = collection(feature([square(0, 0, 3)[::way], square(1, 1, 1)], name="Ring"))
    outcome = regions({"Ring": "Forest"}, geometry=geometry, colors=["#0000ff"])
    picture = Image.open(io.BytesIO(bundle(outcome).files["png"].content)).convert("RGB")
    scale = outcome.delivered.subject.page.dpi / 72
    spots = main_view(outcome).place(np.array([(0.5, 1.5), (1.5, 1.5)])) * scale
    assert [picture.getpixel((int(x), int(y))) for x, y in spots] == [(0, 0, 255), (255, 255, 255)]


@pytest.mark.slow
def test_another_process_replays_the_same_bytes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("provinces.geojson").write_text(json.dumps(PROVINCES))
    Path("yields.csv").write_text("province,yield (t/ha)\nWest,3\nEast,5\nFar Isle,9\n")
    options = {"geometry": {"file": "provinces.geojson"}, "label": "province"}
    Path("map.json").write_text(json.dumps({"data": {"file": "yields.csv"}, "map": options}))
    assert main(["figure", "map.json", "--out", "out"]) == 0
    for name in ("provinces.geojson", "yields.csv", "map.json"):
        Path(name).unlink()
    sidecar = next(Path("out").glob("*.sidecar.json"))
    script = (
        "import sys; from proofplate.cli import main;"
        f"sys.exit(main(['replay', '{sidecar}', '--out', 'again']))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
    for kind in ("svg", "pdf", "png"):
        (first,), (second,) = (Path(folder).glob(f"*.{kind}") for folder in ("out", "again"))
        assert first.read_bytes() == second.read_bytes()
