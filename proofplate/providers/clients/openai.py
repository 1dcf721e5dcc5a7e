"""OpenAI, and the servers that imitate it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import openai

from proofplate.providers.clients import common
from proofplate.providers.clients.chat import ChatClient, cut_off, text_result, unusable
from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.protocols import (
    Abilities,
    ImageRequest,
    ImageResult,
    Result,
    TextRequest,
    TextResult,
)

SIZES = [(1024, 1024), (1536, 1024), (1024, 1536)]
BY_CODE = {
    "moderation_blocked": Problem.BLOCKED,
    "content_policy_violation": Problem.BLOCKED,
    "content_filter": Problem.BLOCKED,
    "insufficient_quota": Problem.OUT_OF_QUOTA,
    "billing_hard_limit_reached": Problem.OUT_OF_QUOTA,
    "invalid_api_key": Problem.BAD_KEY,
    "model_not_found": Problem.RETIRED_MODEL,
}


class OpenAIClient(ChatClient):
    abilities = Abilities(size=True, edit=True)
    token_limit_key = "max_completion_tokens"
    image_options: dict[str, Any] = {}

    def check(self) -> Result:
        with self._sdk() as sdk:
            return Result(model=sdk.models.retrieve(self.model).id)

    def write(self, request: TextRequest) -> TextResult:
        options: dict[str, Any] = {self.token_limit_key: request.max_tokens}
        if request.temperature is not None:
            options["temperature"] = request.temperature
        if request.schema:
            shape = {"name": "reply", "strict": True, "schema": strict(dict(request.schema))}
            options["response_format"] = {"type": "json_schema", "json_schema": shape}
        with self._sdk() as sdk:
            reply = sdk.chat.completions.create(
                model=self.model, messages=_messages(request), **options
            )
            tokens = [
                getattr(reply.usage, f"{kind}_tokens", None) for kind in ("prompt", "completion")
            ]
            usage, choice = common.usage_of(reply.model or self.model, *tokens), reply.choices[0]
            text = choice.message.content or ""
            if choice.finish_reason == "content_filter" or choice.message.refusal:
                raise ProviderError(Problem.BLOCKED, choice.message.refusal or "", usage=usage)
            if choice.finish_reason == "length":
                raise cut_off(usage, text)
            return text_result(text, usage)

    def generate(self, request: ImageRequest) -> ImageResult:
        options = {"model": self.model, "prompt": request.prompt, **self.image_options}
        if request.size:
            options["size"] = "{}x{}".format(*self._size(request.size))
        with self._sdk() as sdk:
            if source := request.source:
                part = (f"source.{source.extension}", source.content, source.media_type)
                reply = sdk.images.edit(image=part, **options)
            else:
                reply = sdk.images.generate(**options)
            tokens = [getattr(reply.usage, f"{kind}_tokens", None) for kind in ("input", "output")]
            usage = common.usage_of(getattr(reply, "model", None) or self.model, *tokens)
            # A link is never followed: it could lead anywhere.
            if not (reply.data and reply.data[0].b64_json):
                raise unusable("It holds no picture.", usage)
            used = {"quality": reply.quality, "revisedPrompt": reply.data[0].revised_prompt}
            return ImageResult(
                picture=common.picture_from(reply.data[0].b64_json, usage),
                settings={name: value for name, value in used.items() if value},
                **vars(usage),
            )

    def _size(self, size: common.Size) -> common.Size:
        return common.nearest_shape(size, SIZES)

    @contextmanager
    def _sdk(self) -> Iterator[openai.OpenAI]:
        to = self.connection
        # Left without a key, the SDK would send the one in the environment.
        key = to.key or "none"
        sdk = openai.OpenAI(api_key=key, base_url=to.url, timeout=to.timeout, max_retries=0)
        if not (to.is_from_environment and to.key):
            sdk.organization = sdk.project = None
        try:
            with sdk, common.expecting("OpenAI's API"):
                yield sdk
        except openai.APIStatusError as error:
            body = error.body if isinstance(error.body, dict) else {"message": error.body}
            detail = str(body.get("message") or body.get("detail") or "")
            problem = BY_CODE.get(str(error.code)) or BY_CODE.get(str(error.type))
            raise common.failure(
                error.status_code, detail, error.response.headers, problem
            ) from None
        except openai.APIConnectionError as error:
            raise common.unreached(error) from None


class CompatibleClient(OpenAIClient):
    """Ollama, llama.cpp, vLLM, `transformers serve` and the like. Few of them can edit."""

    abilities = Abilities(size=True)
    token_limit_key = "max_tokens"
    image_options = {"response_format": "b64_json"}

    def check(self) -> Result:
        # Servers differ on whether a model's name matters, so it is not looked for.
        with self._sdk() as sdk:
            iter(sdk.models.list().data)
        return Result(model=self.model)

    def _size(self, size: common.Size) -> common.Size:
        return common.in_eights(size)


def strict(schema: dict[str, Any]) -> dict[str, Any]:
    """Strict mode wants each object closed, with every property required and no defaults."""
    result = {key: value for key, value in schema.items() if key != "default"}
    for key in {"properties", "$defs"} & result.keys():
        result[key] = {name: strict(inner) for name, inner in result[key].items()}
    for key in {"anyOf", "allOf", "prefixItems"} & result.keys():
        result[key] = [strict(inner) for inner in result[key]]
    if isinstance(result.get("items"), dict):
        result["items"] = strict(result["items"])
    if "properties" in result:
        result |= {"required": list(result["properties"]), "additionalProperties": False}
    return result


def _messages(request: TextRequest) -> list[Any]:
    parts: list[Any] = [
        {"type": "image_url", "image_url": {"url": image.as_png_or_jpeg().as_data_url()}}
        for image in request.images
    ]
    content = [*parts, {"type": "text", "text": request.prompt}] if parts else request.prompt
    system = [{"role": "system", "content": request.system}] if request.system else []
    return [*system, {"role": "user", "content": content}]
