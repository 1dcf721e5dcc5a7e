"""Reading what the writer wrote."""

from typing import Any

from pydantic import ConfigDict, Field, ValidationError

from proofplate.providers.errors import ProviderError
from proofplate.providers.replies import read_json, storable
from proofplate.schema import Schema
from refinement.core.policy import exclusions
from refinement.core.policy.anchor import IntentAnchor, freeze
from refinement.core.policy.checklist import Question
from refinement.core.policy.failures import REMEDIES
from refinement.core.policy.questions import SUBJECT_WEIGHT, Draft


class Unusable(Exception):
    """Its text goes back to the writer."""


class _Asked(Schema):
    model_config = ConfigDict(extra="ignore", str_strip_whitespace=True)

    question: str = Field(min_length=1, max_length=400)
    claim: str = Field(min_length=1, max_length=400)
    failure_type: str = "general"
    depends_on: tuple[int, ...] = ()
    is_anchor: bool = False


class _Planned(IntentAnchor):
    model_config = ConfigDict(extra="ignore")

    questions: tuple[_Asked, ...] = Field(min_length=1)


def read_prompt(reply: str) -> str:
    prompt = _last_object(reply, "prompt")["prompt"]
    if not isinstance(prompt, str) or not storable(prompt).strip():
        raise Unusable("The reply's prompt is empty, or is not text.")
    return storable(prompt).strip()


def read_anchor(reply: str, prompt: str) -> tuple[IntentAnchor, tuple[Question, ...]]:
    try:
        planned = _Planned.model_validate(_cleaned(_last_object(reply, "questions")))
    except ValidationError as error:
        first = error.errors()[0]
        raise Unusable(f"{'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
    parts = {name: value for name, value in planned if name != "questions"}
    anchor = freeze(prompt, IntentAnchor(**parts))
    draft = Draft()
    banned = [it for it in anchor.exclusions if not exclusions.scoped_clauses(prompt, it)]
    ids: dict[int, int] = {}
    for place, asked in enumerate(planned.questions, 1):
        # "Are there cars?" would expect the wrong answer. `finish` asks about each exclusion.
        # "Is there a street with no cars?" stays if it is what asks for the street.
        said = exclusions.affirmed(asked.question) if asked.is_anchor else asked.question
        if any(exclusions.mentions(said, thing) for thing in banned):
            continue
        kind = asked.failure_type if asked.failure_type in REMEDIES else "general"
        ids[place] = draft.ask(
            asked.question,
            asked.claim,
            kind,
            weight=SUBJECT_WEIGHT if kind == "missing_subject" else 2,
            depends_on=tuple(ids[earlier] for earlier in asked.depends_on if earlier in ids),
            is_anchor=asked.is_anchor,
        )
    if not any(question.is_anchor for question in draft.questions):
        raise Unusable("No question about what the picture should show is marked isAnchor.")
    return anchor, draft.finish(prompt, anchor)


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _cleaned(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return storable(value) if isinstance(value, str) else value


def _last_object(reply: str, key: str) -> dict[str, Any]:
    try:
        found = read_json(reply)
    except ProviderError as error:
        raise Unusable(error.detail) from None
    if key not in found:
        raise Unusable(f"Its JSON object has no key “{key}”.")
    return found
