"""The product as users install it: in a new environment, away from the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.figures.core.making import CHARTS, PLANTS
from tests.support.server import CHECKOUT, Instance


def as_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, CHECKOUT], check=True)
    return next(folder.glob("*.whl"))


def as_git_url(folder):
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("source", [as_wheel, as_git_url])
def test_an_installed_copy_serves_its_pages_and_makes_a_figure(source, tmp_path):
    programs = tmp_path / "environment" / "bin"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    subprocess.run([programs / "pip", "install", "--quiet", source(tmp_path)], check=True)
    instance = Instance(tmp_path / "home", program=[programs / "proofplate"])
    instance.environment.pop("PYTHONPATH", None)

    Path(tmp_path / "plants.csv").write_text(PLANTS)
    flags = [part for key, value in CHARTS["scatter"].items() for part in (f"--{key}", value)]
    done = instance.run("figure", "plants.csv", "--out", "out", "--journal", "nature", *flags)
    assert (done.returncode, done.stdout[:6]) == (0, "Passed"), done.stderr

    key = instance.add_user("robot")
    try:
        instance.start()
        page = instance.request("GET", "/accounts/login/", headers={"Accept-Language": "zh-hans"})
        assert "登录" in page.content.decode()
        assert instance.request("GET", "/static/proofplate/site.css").status == 200
        upload = {"file": ("plants.csv", PLANTS.encode())}
        dataset = instance.request("POST", "/api/v1/datasets/", key=key, files=upload).json()
        body = {"data": {"dataset": dataset["id"]}, "chart": CHARTS["scatter"], "journal": "nature"}
        figure = instance.request("POST", "/api/v1/figures/?wait=30", key=key, body=body).json()
        made = figure["result"]["metadata"]
        assert (made["verdict"], made["size"]["widthMm"]) == ("pass", 89)
        assert instance.request("GET", made["files"]["pdf"], key=key).content[:5] == b"%PDF-"
    finally:
        instance.stop()
