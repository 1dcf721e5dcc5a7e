"""The OpenAI-compatible client against `transformers serve`."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from proofplate.providers.catalogue import SERVICES, Connection, connect
from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.protocols import TextRequest

pytestmark = pytest.mark.slow

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def writer(tmp_path_factory):
    for library in ("transformers", "torch", "fastapi", "uvicorn"):
        pytest.importorskip(library)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    log = tmp_path_factory.mktemp("serve") / "log"
    program = Path(sys.executable).with_name("transformers")
    options = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    with log.open("w") as output:
        process = subprocess.Popen(
            [program, "serve", MODEL, *options],
            env=os.environ | {"OMP_NUM_THREADS": "1"},
            stdout=output,
            stderr=output,
        )
    url = f"http://127.0.0.1:{port}/v1"
    client = connect(Connection(SERVICES["openai_compatible"], MODEL, base_url=url))
    try:
        deadline = time.monotonic() + 300
        while not answers(client):
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(1)
        yield client
    finally:
        process.kill()
        process.wait()


def answers(client):
    try:
        return bool(client.check())
    except ProviderError:
        return False


def test_a_real_server_answers_and_counts_its_tokens(writer):
    request = TextRequest(
        "What is the capital of France?", "Be brief.", max_tokens=80, temperature=0
    )
    result = writer.write(request)
    assert "Paris" in result.text
    assert result.model.startswith(MODEL)
    assert result.input_tokens > 10
    assert 0 < result.output_tokens < 80


def test_a_reply_cut_off_by_a_real_server_is_an_error(writer):
    with pytest.raises(ProviderError) as caught:
        writer.write(TextRequest("Tell a long story.", max_tokens=4, temperature=0))
    assert caught.value.problem == Problem.UNREADABLE
    assert caught.value.reply
    assert caught.value.usage.output_tokens == 4
