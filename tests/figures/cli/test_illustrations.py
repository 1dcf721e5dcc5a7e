"""`make_locally`, which the command and local MCP call."""

import json
import subprocess
import sys

import pytest

from figures.cli.local import make_locally
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile
from proofplate import startup
from proofplate.errors import Refusal
from proofplate.providers.models import ProviderCall
from proofplate.providers.practice.client import PracticeClient
from proofplate.providers.practice.painter import paint
from proofplate.providers.protocols import ImageRequest
from refinement.models import RefinementSession
from tests.figures.samples import SCATTER, TERNS
from tests.figures.services.test_illustrating import CELL, SHAPES
from tests.proofplate.providers.conftest import loopback_only, vendor
from tests.proofplate.providers.loopback import completion

__all__ = ["loopback_only", "vendor"]


@pytest.fixture
def make(db, monkeypatch):
    monkeypatch.setattr(startup, "set_up_django", lambda: None)
    monkeypatch.setattr(startup, "prepare_database", lambda: None)
    return lambda asked, inputs=(), **more: make_locally(
        FigureRequest.parse(asked), dict(inputs), **more
    )


def test_an_input_image_is_edited_in_the_foreground(make):
    sketch = TableFile("sketch.png", paint(ImageRequest("a red circle", seed=1)).picture.content)
    asked, stages = SHAPES | {"inputImagePath": "sketch.png", "editMode": "creative"}, []
    made = make(asked, {"inputImage": sketch}, on_stage=stages.append)
    assert made.sidecar.qa.verdict == "pass"
    assert made.files["input.inputImage"].content == sketch.content
    assert stages[:2] == ["drawing", "checking"]
    assert RefinementSession.objects.get().team.name == "Local"


def test_a_file_that_is_no_picture_is_refused_by_its_field(make):
    with pytest.raises(Refusal, match="not a readable PNG") as refused:
        make(SHAPES | {"inputImagePath": "a.png"}, {"inputImage": TableFile("a.png", TERNS)})
    assert refused.value.field == "inputImagePath"


def test_no_key_and_a_failed_run_are_refusals(make):
    with pytest.raises(Refusal) as refused:
        make(CELL)
    assert refused.value.code == "no_provider"
    with pytest.raises(Refusal, match="generator failed"):
        make(SHAPES | {"prompt": "a dragon"})


def test_ctrl_c_cancels_the_run(make, monkeypatch):
    def interrupt(self, request):
        raise KeyboardInterrupt

    monkeypatch.setattr(PracticeClient, "ask", interrupt)
    with pytest.raises(KeyboardInterrupt):
        make(SHAPES)
    assert RefinementSession.objects.get().status == "cancelled"


@pytest.mark.slow
def test_a_key_in_the_environment_brings_the_writer_in(make, vendor, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "test-key")
    monkeypatch.setenv("OPENAI_BASE_URL", vendor.url)
    vendor.answer("POST /chat/completions", completion(json.dumps({"chart": SCATTER})))
    asked = {"prompt": "Are the bigger birds heavier?", "data": {"file": "terns.csv"}}
    made = make(asked, {"data": TableFile("terns.csv", TERNS)})
    assert made.sidecar.request["chart"] == SCATTER
    assert "A language model" in made.sidecar.notes[0]
    assert ProviderCall.objects.count() == 1


@pytest.mark.slow
def test_a_vector_figure_starts_no_django_and_makes_no_data_folder(tmp_path):
    script = """
import sys
from figures.cli.local import make_locally
from figures.core.spec.request import FigureRequest
rows = [{"a": 1, "b": 2}, {"a": 2, "b": 3}]
make_locally(FigureRequest.parse({"prompt": "Something nice", "data": {"rows": rows}}), {})
assert "django" not in sys.modules
"""
    home = tmp_path / "home"
    subprocess.run([sys.executable, "-c", script], env={"PROOFPLATE_HOME": home}, check=True)
    assert not home.exists()
