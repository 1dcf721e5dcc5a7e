import base64
import json
import random
from io import BytesIO

import pytest
from anthropic.types import Message
from PIL import Image

from proofplate.providers.errors import Problem
from proofplate.providers.pictures import Picture
from proofplate.providers.protocols import Questions, TextRequest
from tests.proofplate.providers.fake import plain_picture
from tests.proofplate.providers.loopback import KEY, failure_of

MESSAGES = "POST /v1/messages"


def message(text, stop_reason="end_turn"):
    thinking = {"type": "thinking", "thinking": "Hmm", "signature": "s"}
    reply = {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "model-1-20260101",
        "content": [thinking, {"type": "text", "text": text}],
        "stop_reason": stop_reason,
        "usage": {"input_tokens": 11, "output_tokens": 7},
    }
    Message.model_validate(reply)
    return reply


def test_it_sends_max_tokens_and_the_picture_but_never_a_temperature(vendor):
    vendor.answer(MESSAGES, message("A fox"))
    picture = plain_picture()
    request = TextRequest("What?", "Be brief.", images=(picture,), temperature=0.2)
    result = vendor.client("anthropic").write(request)
    assert (result.text, result.model, result.output_tokens) == ("A fox", "model-1-20260101", 7)
    source = {"type": "base64", "media_type": "image/png", "data": picture.as_base64()}
    content = [{"type": "image", "source": source}, {"type": "text", "text": "What?"}]
    assert vendor.last.headers["Authorization"] == f"Bearer {KEY}"
    assert vendor.last.json() == {
        "model": "model-1",
        "max_tokens": 16_000,
        "system": "Be brief.",
        "messages": [{"role": "user", "content": content}],
    }


def test_numeric_bounds_move_from_the_schema_into_its_description(vendor):
    vendor.answer(MESSAGES, message("{}"))
    schema = {"type": "object", "properties": {"score": {"type": "integer", "maximum": 100}}}
    vendor.client("anthropic").write(TextRequest("Hi", schema=schema))
    score = vendor.last.json()["output_config"]["format"]["schema"]["properties"]["score"]
    assert "maximum" not in score
    assert "100" in score["description"]
    assert schema["properties"]["score"]["maximum"] == 100


@pytest.mark.parametrize(
    ("stop_reason", "problem"),
    [
        ("refusal", Problem.BLOCKED),
        ("max_tokens", Problem.UNREADABLE),
        ("schema_enforcement_failed", Problem.UNREADABLE),
    ],
)
def test_an_unfinished_answer_is_an_error(vendor, stop_reason, problem):
    vendor.answer(MESSAGES, message("Well", stop_reason))
    assert failure_of(vendor.client("anthropic").write, TextRequest("Hi")).problem == problem


@pytest.mark.parametrize(
    ("status", "kind", "text", "problem"),
    [
        (400, "invalid_request_error", "Your credit balance is too low.", Problem.OUT_OF_QUOTA),
        (400, "invalid_request_error", "max_tokens: too large", Problem.REJECTED),
        (401, "authentication_error", "invalid x-api-key", Problem.BAD_KEY),
        (402, "billing_error", "Payment is needed.", Problem.OUT_OF_QUOTA),
        (404, "not_found_error", "model: model-1", Problem.RETIRED_MODEL),
        (429, "rate_limit_error", "Slow down.", Problem.RATE_LIMITED),
        (529, "overloaded_error", "Overloaded", Problem.UNAVAILABLE),
    ],
)
def test_each_error_has_its_kind_and_the_sdk_does_not_retry(vendor, status, kind, text, problem):
    body = {"type": "error", "error": {"type": kind, "message": text}}
    vendor.answer(MESSAGES, body, status, {"retry-after": 3})
    error = failure_of(vendor.client("anthropic").write, TextRequest("Hi"))
    assert (error.problem, error.detail, error.retry_after) == (problem, text, 3)
    assert len(vendor.requests) == 1


def test_the_check_looks_the_model_up(vendor):
    vendor.answer("GET /v1/models/model-1", {"type": "model", "id": "model-1-20260101"})
    assert vendor.client("anthropic").check().model == "model-1-20260101"


@pytest.mark.parametrize("kind", ["enforced", "contract", "linked_organization"])
def test_a_spend_cap_is_not_waited_out_as_a_rate_limit(vendor, kind):
    details = {"error_code": f"{kind}_spend_limit_reached"}
    body = {"type": "rate_limit_error", "message": "No more this month.", "details": details}
    vendor.answer(MESSAGES, {"type": "error", "error": body}, 429)
    error = failure_of(vendor.client("anthropic").write, TextRequest("Hi"))
    assert (error.problem, error.is_temporary) == (Problem.OUT_OF_QUOTA, False)


def judged(vendor, image):
    """The picture as the judge gets it."""
    answer = {"number": 1, "reason": "It is.", "answer": "yes", "confidence": 90}
    vendor.answer(MESSAGES, message(json.dumps({"answers": [answer]})))
    image.save(content := BytesIO(), "PNG", compress_level=1)
    vendor.client("anthropic").ask(Questions(Picture.read(content.getvalue()), ("A fox?",)))
    sent = vendor.last.json()["messages"][0]["content"][0]["source"]["data"]
    return Image.open(BytesIO(base64.b64decode(sent)))


def test_a_picture_over_10_mb_is_judged(vendor):
    noise = Image.frombytes("RGB", (2000, 2000), random.Random(0).randbytes(12_000_000))
    assert judged(vendor, noise).size == (2000, 2000)


def test_a_shrunk_picture_keeps_its_shape_and_is_white_where_it_was_clear(vendor):
    sent = judged(vendor, Image.new("RGBA", (8192, 400)))
    assert (sent.size, sent.getpixel((0, 0))) == ((2048, 100), (255, 255, 255))


def test_a_small_picture_is_judged_as_it_is(vendor):
    assert judged(vendor, Image.new("RGB", (1024, 1024))).format == "PNG"
