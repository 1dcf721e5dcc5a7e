import pytest

from proofplate.providers.errors import Problem
from proofplate.providers.protocols import ImageRequest, TextRequest
from tests.proofplate.providers.fake import plain_picture
from tests.proofplate.providers.loopback import KEY, failure_of

GENERATE = "POST /v1/models/model-1:generateContent"
PICTURE = plain_picture()
RPC = "type.googleapis.com/google.rpc"
DELAY = {"@type": f"{RPC}.RetryInfo", "retryDelay": "17.5s"}


def candidate(*parts, ending="STOP"):
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": ending}],
        "usageMetadata": {
            "promptTokenCount": 11,
            "candidatesTokenCount": 7,
            "thoughtsTokenCount": 3,
        },
        "modelVersion": "model-1-001",
    }


def image_part(picture, **more):
    return {"inlineData": {"mimeType": "image/png", "data": picture.as_base64()}, **more}


def quota(name):
    return {"@type": f"{RPC}.QuotaFailure", "violations": [{"quotaId": name}]}


def test_text_leaves_out_thoughts_but_counts_their_tokens(vendor, monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", "operators-own")
    vendor.answer(GENERATE, candidate({"text": "Hmm", "thought": True}, {"text": "{}"}))
    schema = {"type": "object", "properties": {"a": {"type": "string"}}}
    result = vendor.client("gemini").write(TextRequest("Hi", "Be brief.", schema))
    assert (result.text, result.model, result.output_tokens) == ("{}", "model-1-001", 10)
    assert vendor.last.headers["x-goog-api-key"] == KEY
    assert vendor.last.json()["systemInstruction"]["parts"] == [{"text": "Be brief."}]
    assert vendor.last.json()["generationConfig"] == {
        "maxOutputTokens": 16_000,
        "responseMimeType": "application/json",
        "responseJsonSchema": schema,
    }


def test_an_edit_sends_its_source_and_skips_the_drafts_that_come_back(vendor):
    draft = image_part(plain_picture("red"), thought=True)
    vendor.answer(GENERATE, candidate({"text": "Here."}, image_part(PICTURE), draft))
    request = ImageRequest("make it teal", seed=4, size=(1024, 576), source=plain_picture("pink"))
    result = vendor.client("gemini").generate(request)
    assert (result.picture, result.seed, result.settings) == (
        PICTURE,
        None,
        {"aspectRatio": "16:9"},
    )
    source, text = vendor.last.json()["contents"][0]["parts"]
    assert (list(source), text) == (["inlineData"], {"text": "make it teal"})
    assert vendor.last.json()["generationConfig"]["imageConfig"] == {"aspectRatio": "16:9"}


@pytest.mark.parametrize(
    ("reply", "problem", "reason"),
    [
        ({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}, Problem.BLOCKED, "PROHIBITED"),
        ({"candidates": []}, Problem.BLOCKED, "no reason"),
        ({"candidates": [{"finishReason": "IMAGE_SAFETY"}]}, Problem.BLOCKED, "IMAGE_SAFETY"),
        (candidate(ending="NO_IMAGE"), Problem.UNREADABLE, "NO_IMAGE"),
        (candidate({"text": "Which fox?"}), Problem.UNREADABLE, "Which fox?"),
    ],
)
def test_a_200_with_no_picture_says_why(vendor, reply, problem, reason):
    vendor.answer(GENERATE, reply)
    error = failure_of(vendor.client("gemini").generate, ImageRequest("a fox"))
    assert error.problem == problem
    assert reason in error.message


def test_text_that_was_cut_off_is_an_error(vendor):
    vendor.answer(GENERATE, candidate({"text": "Half a"}, ending="MAX_TOKENS"))
    assert "cut off" in failure_of(vendor.client("gemini").write, TextRequest("Hi")).message


@pytest.mark.parametrize(
    ("status", "details", "problem", "delay"),
    [
        (429, [quota("GenerateRequestsPerMinutePerProject"), DELAY], Problem.RATE_LIMITED, 17.5),
        (429, [quota("GenerateRequestsPerDayPerProject"), DELAY], Problem.OUT_OF_QUOTA, None),
        (400, [{"@type": f"{RPC}.ErrorInfo", "reason": "API_KEY_INVALID"}], Problem.BAD_KEY, None),
        (400, [], Problem.REJECTED, None),
        (404, [], Problem.RETIRED_MODEL, None),
        (503, [], Problem.UNAVAILABLE, None),
    ],
)
def test_each_error_has_its_kind_and_the_sdk_does_not_retry(
    vendor, status, details, problem, delay
):
    body = {"code": status, "message": "About models/model-1.", "status": "X", "details": details}
    vendor.answer(GENERATE, {"error": body}, status)
    error = failure_of(vendor.client("gemini").write, TextRequest("Hi"))
    assert (error.problem, error.retry_after, len(vendor.requests)) == (problem, delay, 1)


def test_the_check_looks_the_model_up(vendor):
    vendor.answer("GET /v1/models/model-1", {"name": "models/model-1"})
    assert vendor.client("gemini").check().model == "model-1"


@pytest.mark.parametrize(("size", "name"), [((2048, 1152), "2K"), ((4096, 2304), "4K")])
def test_a_larger_size_is_asked_for(vendor, size, name):
    vendor.answer(GENERATE, candidate(image_part(PICTURE)))
    result = vendor.client("gemini").generate(ImageRequest("a fox", size=size))
    sent = vendor.last.json()["generationConfig"]["imageConfig"]
    assert sent == result.settings == {"aspectRatio": "16:9", "imageSize": name}


@pytest.mark.parametrize("model", ["gemini-flash-latest", "gemini-3-pro-preview"])
def test_an_alias_or_a_preview_goes_to_the_api_that_has_it(vendor, model):
    vendor.answer(f"GET /v1beta/models/{model}", {"name": f"models/{model}"})
    vendor.answer(f"POST /v1beta/models/{model}:generateContent", candidate({"text": "Hello"}))
    client = vendor.client("gemini", model)
    assert (client.check().model, client.write(TextRequest("Hi")).text) == (model, "Hello")
