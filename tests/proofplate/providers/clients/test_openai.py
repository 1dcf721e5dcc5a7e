from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from openai.types import ImagesResponse
from openai.types.chat import ChatCompletion
from pydantic import BaseModel

from proofplate.providers.catalogue import SERVICES, Connection, connect
from proofplate.providers.errors import Problem
from proofplate.providers.protocols import ImageRequest, TextRequest
from proofplate.providers.services.sources import Source
from tests.proofplate.providers.fake import plain_picture
from tests.proofplate.providers.loopback import KEY, completion, failure_of, openai_error

CHAT, IMAGES, EDITS = "POST /chat/completions", "POST /images/generations", "POST /images/edits"
PICTURE = plain_picture()
DRAWN = {
    "created": 1,
    "quality": "high",
    "data": [{"b64_json": PICTURE.as_base64()}],
    "usage": {
        "input_tokens": 9,
        "output_tokens": 272,
        "total_tokens": 281,
        "input_tokens_details": {"image_tokens": 0, "text_tokens": 9},
    },
}


def test_the_scripted_answers_have_the_shapes_that_the_sdk_declares():
    assert ChatCompletion.model_validate(completion("Hello")).usage.total_tokens == 18
    assert ImagesResponse.model_validate(DRAWN).data


def test_text_comes_back_with_the_model_that_answered_and_its_tokens(vendor):
    vendor.answer(CHAT, completion("Hello"))
    result = vendor.client("openai").write(TextRequest("Hi", "Be brief.", max_tokens=50))
    assert (result.text, result.model) == ("Hello", "model-1-2026-01-01")
    assert (result.input_tokens, result.output_tokens, result.practice) == (11, 7, False)
    assert vendor.last.headers["Authorization"] == f"Bearer {KEY}"
    assert vendor.last.json() == {
        "model": "model-1",
        "max_completion_tokens": 50,
        "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi"}],
    }


def test_a_schema_is_made_strict_at_every_depth(vendor):
    class Flaw(BaseModel):
        default: str = "none"

    class Critique(BaseModel):
        flaws: list[Flaw] = []

    vendor.answer(CHAT, completion("{}"))
    vendor.client("openai").write(TextRequest("Hi", schema=Critique.model_json_schema()))
    sent = vendor.last.json()["response_format"]["json_schema"]
    inner = sent["schema"]["$defs"]["Flaw"]
    assert (sent["strict"], sent["schema"]["required"]) == (True, ["flaws"])
    assert (inner["required"], inner["additionalProperties"]) == (["default"], False)
    assert inner["properties"] == {"default": {"title": "Default", "type": "string"}}


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (completion("Half a", "length"), Problem.UNREADABLE),
        (completion(None, "content_filter"), Problem.BLOCKED),
        (completion(None, refusal="I cannot help with that."), Problem.BLOCKED),
        (completion("", reasoning="Let me see"), Problem.UNREADABLE),
    ],
)
def test_a_200_without_a_whole_answer_is_an_error_that_still_has_its_cost(vendor, reply, problem):
    vendor.answer(CHAT, reply)
    error = failure_of(vendor.client("openai").write, TextRequest("Hi"))
    assert (error.problem, error.usage.input_tokens) == (problem, 11)


@pytest.mark.parametrize(
    ("status", "code", "problem"),
    [
        (400, "moderation_blocked", Problem.BLOCKED),
        (400, "billing_hard_limit_reached", Problem.OUT_OF_QUOTA),
        (400, "invalid_value", Problem.REJECTED),
        (401, "invalid_api_key", Problem.BAD_KEY),
        (403, "model_not_found", Problem.RETIRED_MODEL),
        (404, "model_not_found", Problem.RETIRED_MODEL),
        (429, "insufficient_quota", Problem.OUT_OF_QUOTA),
        (429, "project_spend_limit_exceeded", Problem.OUT_OF_QUOTA),
        (429, "rate_limit_exceeded", Problem.RATE_LIMITED),
        (500, None, Problem.UNAVAILABLE),
    ],
)
def test_each_error_has_its_kind_and_the_sdk_does_not_retry(vendor, status, code, problem):
    vendor.answer(IMAGES, openai_error(code), status)
    error = failure_of(vendor.client("openai").generate, ImageRequest("a fox"))
    assert (error.problem, error.code, len(vendor.requests)) == (problem, "provider_failed", 1)
    assert "It went wrong." in error.message


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": 7}, 7),
        ({"Retry-After": 7, "retry-after-ms": 6500}, 6.5),
        ({"Retry-After": "nan"}, None),
        ({"Retry-After": -1}, None),
    ],
)
def test_the_delay_is_read_from_the_headers(vendor, headers, seconds):
    vendor.answer(CHAT, openai_error("rate_limit_exceeded"), 429, headers)
    assert failure_of(vendor.client("openai").write, TextRequest("Hi")).retry_after == seconds


def test_a_delay_may_be_a_date(vendor):
    when = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    vendor.answer(CHAT, openai_error(None), 503, {"Retry-After": when})
    assert 3500 < failure_of(vendor.client("openai").write, TextRequest("Hi")).retry_after <= 3600


def test_a_picture_is_asked_for_without_what_openai_refuses_and_claims_no_seed(vendor):
    vendor.answer(IMAGES, DRAWN)
    result = vendor.client("openai").generate(ImageRequest("a fox", "snow", 5, (800, 500)))
    assert vendor.last.json() == {"model": "model-1", "prompt": "a fox", "size": "1024x640"}
    assert (result.picture, result.seed, result.negative_prompt) == (PICTURE, None, "")
    assert (result.settings, result.output_tokens) == ({"quality": "high"}, 272)


def test_an_edit_sends_its_source_with_a_content_type(vendor):
    vendor.answer(EDITS, DRAWN)
    source = plain_picture(file_format="JPEG")
    vendor.client("openai").generate(ImageRequest("make it blue", source=source))
    assert b"Content-Type: image/jpeg\r\n\r\n" + source.content in vendor.last.content


@pytest.mark.parametrize(
    "data", [None, [], [{"b64_json": "bm90IGEgcGljdHVyZQ=="}], [{"b64_json": "x"}]]
)
def test_an_answer_with_no_picture_is_an_error(vendor, data):
    vendor.answer(IMAGES, DRAWN | {"data": data})
    error = failure_of(vendor.client("openai").generate, ImageRequest("a fox"))
    assert error.problem == Problem.UNREADABLE


def test_a_link_to_a_picture_is_not_followed(vendor):
    vendor.answer(IMAGES, DRAWN | {"data": [{"url": f"{vendor.url}/picture.png"}]})
    failure_of(vendor.client("openai_compatible").generate, ImageRequest("a fox"))
    assert [request.json()["response_format"] for request in vendor.requests] == ["b64_json"]


def test_a_compatible_server_gets_no_token_limit_and_no_webp(vendor):
    vendor.answer(CHAT, completion("A fox", reasoning_content="Hmm") | {"usage": None})
    request = TextRequest("What?", images=(plain_picture(file_format="WEBP"),), temperature=0)
    result = vendor.client("openai_compatible").write(request)
    sent = vendor.last.json()
    assert (result.text, result.input_tokens) == ("A fox", None)
    assert ("max_tokens" in sent, sent["temperature"]) == (False, 0)
    assert sent["messages"][0]["content"][0]["image_url"]["url"].startswith(
        "data:image/png;base64,"
    )


def test_a_keyless_server_is_sent_nothing_of_the_operators_openai_account(vendor, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "operators-own")
    vendor.answer("GET /models", {"object": "list", "data": []})
    vendor.client("openai_compatible", key="").check()
    assert "operators-own" not in str(vendor.last.headers)


def test_a_wrong_base_url_is_not_called_a_retired_model(vendor):
    assert "base URL" in failure_of(vendor.client("openai_compatible").check).message


@pytest.mark.parametrize(
    ("size", "sent"),
    [
        ((1024, 1024), "1024x1024"),
        ((2048, 1152), "2048x1152"),
        ((2304, 4096), "2160x3840"),
        ((4096, 4096), "2880x2880"),
        ((1024, 576), "1088x608"),
        ((3072, 1), "3072x1024"),
        ((1, 1), "816x816"),
    ],
)
def test_the_nearest_size_that_openai_takes_is_asked_for(vendor, size, sent):
    vendor.answer(IMAGES, DRAWN)
    vendor.client("openai").generate(ImageRequest("a fox", size=size))
    assert vendor.last.json()["size"] == sent


@pytest.mark.parametrize(
    ("service", "setting", "sent"),
    [
        ("openai", "", {"max_completion_tokens": 16_000}),
        ("openai", "40000", {"max_completion_tokens": 40_000}),
        ("openai_compatible", "2000", {"max_tokens": 2000}),
    ],
)
def test_the_operator_can_set_the_token_limit(vendor, monkeypatch, service, setting, sent):
    monkeypatch.setenv("PROOFPLATE_PROVIDER_MAX_TOKENS", setting)
    limit = Source(SERVICES[service]).connection("model-1").max_tokens
    vendor.answer(CHAT, completion("Hello"))
    vendor.client(service, max_tokens=limit).write(TextRequest("Hi"))
    assert sent.items() <= vendor.last.json().items()


def ollama(vendor, read, written):
    usage = {"prompt_tokens": read, "completion_tokens": written}
    more = {"model": "llama", "system_fingerprint": "fp_ollama", "usage": usage}
    vendor.answer("POST /v1/chat/completions", completion("Hello") | more)
    return connect(Connection(SERVICES["openai_compatible"], "llama", "", f"{vendor.url}/v1"))


LOADED = {"models": [{"name": "llama:latest", "context_length": 4096}]}


@pytest.mark.parametrize(("read", "written"), [(4095, 9), (2050, 9), (2051, 9), (2300, 1900)])
def test_a_reply_is_refused_if_ollama_dropped_part_of_the_prompt(vendor, read, written):
    vendor.answer("GET /api/ps", LOADED)
    error = failure_of(ollama(vendor, read, written).write, TextRequest("Hi"))
    assert ("OLLAMA_CONTEXT_LENGTH" in error.message, error.usage.input_tokens) == (True, read)


@pytest.mark.parametrize(
    ("loaded", "status"), [(LOADED, 200), ({"models": [{"name": "llama"}]}, 200), (b"No", 404)]
)
def test_a_reply_is_kept_if_it_fits_or_ollama_does_not_say(vendor, loaded, status):
    vendor.answer("GET /api/ps", loaded, status)
    assert ollama(vendor, 2300, 400).write(TextRequest("Hi")).text == "Hello"
