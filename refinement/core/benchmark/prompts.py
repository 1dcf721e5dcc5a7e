"""Reading a file of prompts: plain lines, or the JSON lines of GenEval or DSG."""

from dataclasses import dataclass
from typing import Any

from proofplate import limits
from proofplate.errors import Refusal
from proofplate.json_input import parse_json
from refinement.core.policy.anchor import anchor_by_rule
from refinement.core.policy.checklist import Question
from refinement.core.policy.questions import Draft, checklist_by_rule, require_checkable
from refinement.core.policy.words import bare


@dataclass(frozen=True)
class Item:
    prompt: str
    questions: tuple[Question, ...]
    """For the scorer. The loop makes a checklist of its own, and never sees these."""

    @classmethod
    def plain(cls, prompt: str) -> "Item":
        return cls(prompt, checklist_by_rule(prompt, anchor_by_rule(prompt)))


def read_prompts(content: bytes) -> list[Item]:
    try:
        lines = content.decode("utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise Refusal("The prompts file is not UTF-8 text.", field="prompts") from None
    numbered = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    if not numbered:
        raise Refusal("The prompts file is empty.", field="prompts")
    return [_item(line, f"Line {number}") for number, line in numbered]


def _item(line: str, where: str) -> Item:
    if line == "[" or line.startswith('[{"'):
        raise Refusal(f"{where} opens a JSON list.", suggestion="Put one object on each line.")
    # Some generators' prompts begin with a brace, for emphasis.
    if not line.replace(" ", "").startswith('{"') and line != "{":
        return Item.plain(_checked(line, where))
    record = parse_json(line, where)
    prompt = _checked(record.get("prompt", record.get("text")), where)
    try:
        if "questions" in record:
            questions = _from_dsg(record["questions"])
        else:
            questions = _from_geneval(record.get("include", []), record.get("exclude", []))
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        message = f"{where} lists its checks in neither GenEval's form nor DSG's."
        raise Refusal(message, field="prompts") from None
    return Item(prompt, questions) if questions else Item.plain(prompt)


def _checked(prompt: Any, where: str) -> str:
    if not isinstance(prompt, str) or not bare(prompt.strip()) or "\0" in prompt:
        raise Refusal(
            f"{where} has no prompt.",
            field="prompts",
            suggestion="Give it as plain text, or under the key 'prompt' or 'text'.",
        )
    limits.PROMPT_CHARACTERS.enforce(len(prompt), where, field="prompts")
    try:
        require_checkable(prompt)
    except Refusal as refusal:
        raise Refusal(f"{where}: {refusal.message}", code=refusal.code, field="prompts") from None
    return prompt


def _from_dsg(records: list[dict[str, Any]]) -> tuple[Question, ...]:
    def parents(record: dict[str, Any]) -> list[str]:
        named = [part.strip() for part in str(record.get("dependency", "0")).split(",")]
        return [name for name in named if name in known and name != str(record["proposition_id"])]

    known = {str(record["proposition_id"]) for record in records}
    draft, waiting = Draft(), list(records)
    ids: dict[str, int] = {}
    while waiting:
        # A question may depend on a later one, and a few depend on each other.
        record = next((it for it in waiting if ids.keys() >= set(parents(it))), waiting[0])
        waiting.remove(record)
        needs = tuple(ids[name] for name in parents(record) if name in ids)
        text = record["question_natural_language"]
        ids[str(record["proposition_id"])] = draft.ask(text, text, "general", depends_on=needs)
    return tuple(draft.questions)


def _from_geneval(
    included: list[dict[str, Any]], excluded: list[dict[str, Any]]
) -> tuple[Question, ...]:
    """Its counts are least counts, and an exclusion sets the upper bound."""
    draft = Draft()

    def ask(question: str, **more: Any) -> int:
        return draft.ask(question, question, "general", **more)

    def at_least(thing: dict[str, Any]) -> str:
        if (count := int(thing.get("count", 1))) == 1:
            return f"Does the picture show at least one {thing['class']}?"
        return f"Does the picture show at least {count} of these: {thing['class']}?"

    present = [ask(at_least(thing)) for thing in included]
    for thing, own in zip(included, present, strict=True):
        if colour := thing.get("color"):
            ask(f"Is the {thing['class']} {colour}?", depends_on=(own,))
        if position := thing.get("position"):
            relation, index = position
            question = f"Is the {thing['class']} {relation} the {included[index]['class']}?"
            ask(question, depends_on=(own, present[index]))
    for thing in excluded:
        ask(at_least(thing), expected=False)
    return tuple(draft.questions)
