"""Anthropic: text and vision. It makes no pictures, and takes no temperature."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import anthropic

from proofplate.providers.clients import common
from proofplate.providers.clients.chat import MAX_TOKENS, ChatClient, cut_off, text_result, unusable
from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.protocols import Result, TextRequest, TextResult

# These come as a plain 400.
NO_CREDIT = ("credit balance", "usage limits")


class AnthropicClient(ChatClient):
    def check(self) -> Result:
        with self._sdk() as sdk:
            return Result(model=sdk.models.retrieve(self.model).id)

    def write(self, request: TextRequest) -> TextResult:
        options: dict[str, Any] = {"system": request.system} if request.system else {}
        if request.schema:
            schema = anthropic.transform_schema(dict(request.schema))
            options["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        with self._sdk() as sdk:
            reply = sdk.messages.create(
                model=self.model,
                max_tokens=self.token_limit(request) or MAX_TOKENS,
                messages=[{"role": "user", "content": _content(request)}],
                **options,
            )
            usage = common.usage_of(
                reply.model, reply.usage.input_tokens, reply.usage.output_tokens
            )
            text = "".join(block.text for block in reply.content if block.type == "text")
            if reply.stop_reason == "refusal":
                raise ProviderError(Problem.BLOCKED, text, usage=usage)
            if reply.stop_reason in ("max_tokens", "model_context_window_exceeded"):
                raise cut_off(usage, text)
            if reply.stop_reason == "schema_enforcement_failed":
                raise unusable("It does not keep to the schema.", usage, text)
            return text_result(text, usage)

    @contextmanager
    def _sdk(self) -> Iterator[anthropic.Anthropic]:
        to = self.connection
        sdk = anthropic.Anthropic(
            api_key=to.key, base_url=to.url, timeout=to.timeout, max_retries=0
        )
        try:
            with sdk, common.expecting("Anthropic's API"):
                yield sdk
        except anthropic.APIStatusError as error:
            inner = error.body.get("error") if isinstance(error.body, dict) else None
            inner = inner if isinstance(inner, dict) else {}
            detail = str(inner.get("message", ""))
            spent = error.status_code == 400 and any(text in detail for text in NO_CREDIT)
            # A spend cap comes as a rate limit, but holds until the month ends.
            capped = "spend_limit_reached" in str(inner.get("details"))
            problem = Problem.OUT_OF_QUOTA if spent or capped else None
            raise common.failure(
                error.status_code, detail, error.response.headers, problem
            ) from None
        except anthropic.APIConnectionError as error:
            raise common.unreached(error) from None


def _content(request: TextRequest) -> list[Any]:
    sources = [
        {"type": "base64", "media_type": image.media_type, "data": image.as_base64()}
        for image in request.images
    ]
    images = [{"type": "image", "source": source} for source in sources]
    return [*images, {"type": "text", "text": request.prompt}]
