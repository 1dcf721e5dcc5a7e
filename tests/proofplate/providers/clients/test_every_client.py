"""What holds whichever the service is."""

import subprocess
import sys
from typing import get_args

import pytest

from proofplate.providers.catalogue import SERVICES, Connection, connect
from proofplate.providers.errors import Problem
from proofplate.providers.protocols import ModelRole
from tests.proofplate.providers.loopback import DROP, HANG, failure_of

CHECKS = {
    "openai": "GET /models/model-1",
    "openai_compatible": "GET /models",
    "anthropic": "GET /v1/models/model-1",
    "gemini": "GET /v1/models/model-1",
    "automatic1111": "GET /sdapi/v1/sd-models",
    "comfyui": "GET /object_info/CheckpointLoaderSimple",
}
METHODS = {"generator": ["generate", "abilities"], "judge": ["ask"], "writer": ["write"]}


@pytest.mark.parametrize("service", CHECKS)
@pytest.mark.parametrize(
    ("body", "status", "problem"),
    [
        (HANG, 200, Problem.TIMED_OUT),
        (DROP, 200, Problem.UNAVAILABLE),
        (b"<html>Welcome</html>", 200, Problem.UNREADABLE),
        (b"<html>Bad gateway</html>", 502, Problem.UNAVAILABLE),
        (["no"], 400, Problem.REJECTED),
    ],
    ids=["silence", "a dropped connection", "a home page", "a proxy's page", "an odd error"],
)
def test_a_broken_server_gives_a_plain_error_after_one_request(
    vendor, service, body, status, problem
):
    vendor.answer(CHECKS[service], body, status)
    error = failure_of(vendor.client(service, timeout=0.4 if body is HANG else 10).check)
    assert (error.problem, len(vendor.requests)) == (problem, 1)
    assert "<html>" not in error.message


@pytest.mark.parametrize("service", SERVICES.values(), ids=SERVICES)
def test_each_client_has_the_methods_of_its_roles(service):
    needed = {"check", *(method for role in service.models for method in METHODS[role])}
    assert needed <= set(dir(connect(Connection(service))))


def test_the_default_models_are_in_the_lists_of_the_installed_sdks():
    from anthropic.types import Model
    from openai.types import ChatModel, ImageModel

    openai = SERVICES["openai"].models
    assert openai[ModelRole.GENERATOR] in get_args(ImageModel)
    assert {openai[ModelRole.JUDGE], openai[ModelRole.WRITER]} <= set(get_args(ChatModel))
    assert set(SERVICES["anthropic"].models.values()) <= set(get_args(get_args(Model)[0]))


def test_a_local_model_without_its_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("proofplate.providers.clients.local.find_spec", lambda name: None)
    error = failure_of(connect(Connection(SERVICES["diffusers"], "any")).check)
    assert ".[local]" in error.message


def test_practice_and_the_catalogue_load_neither_django_nor_an_sdk():
    code = (
        "import sys, proofplate.providers.practice.client, proofplate.providers.clients.chat\n"
        "heavy = {'django', 'openai', 'anthropic', 'google.genai', 'torch', 'scipy'}\n"
        "print(heavy & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
