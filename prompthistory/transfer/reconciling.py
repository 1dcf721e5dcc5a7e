"""Making a file's history agree with its text. Where they differ, the text is right."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import Any

from prompthistory.elements import Element, image_key, lift_images
from prompthistory.records import ImageRecord, PositionRecord, VersionRecord
from prompthistory.sillytavern.reading import Key, Reading
from prompthistory.tags import prompts_in
from proofplate import limits


@dataclass
class Slot:
    """A position's history, and those of its images that stand in the text, with their markup."""

    history: PositionRecord
    shown: list[tuple[ImageRecord, str]] = field(default_factory=list)


@dataclass
class Arrival:
    """A message from a file: its text without image elements, and a slot for each tag."""

    text: str
    fields: dict[str, Any]
    slots: list[Slot]


def reconcile(reading: Reading) -> tuple[list[Arrival], list[PositionRecord]]:
    """The messages, and the histories whose tags are gone."""
    lifted = [lift_images(message.text) for message in reading.document.messages]
    prompts = {
        (message_id, index): prompt
        for message_id, (text, _) in enumerate(lifted)
        for index, prompt in enumerate(prompts_in(text))
    }
    for (message_id, _), prompt in prompts.items():
        subject = f"A prompt in message {message_id + 1}"
        limits.PROMPT_CHARACTERS.enforce(len(prompt), subject, field="file")
    histories, left_over = _assign(prompts, reading.document.positions)
    arrivals = []
    for message_id, (text, images) in enumerate(lifted):
        slots = [
            _slot(histories.get(key), key, prompts[key], elements, reading.prompt_of_image)
            for index, elements in enumerate(images)
            for key in [(message_id, index)]
        ]
        arrivals.append(Arrival(text, reading.document.messages[message_id].fields, slots))
    return arrivals, left_over


def _assign(
    prompts: dict[Key, str], positions: list[PositionRecord]
) -> tuple[dict[Key, PositionRecord], list[PositionRecord]]:
    """Deleting a message in SillyTavern renumbers the rest, but not the histories' keys."""
    free = {(p.message_id, p.prompt_index): p for p in positions if not p.removed}
    found = {
        key: free.pop(key)
        for key, prompt in prompts.items()
        if key in free and free[key].number_of(prompt)
    }
    by_text: dict[str, deque[Key]] = defaultdict(deque)
    for key in sorted(free):
        for version in free[key].versions:
            by_text[version.text].append(key)
    for key, prompt in prompts.items():
        while key not in found and by_text[prompt]:
            if moved := free.pop(by_text[prompt].popleft(), None):
                found[key] = moved
    for key in prompts:
        if key not in found and key in free:
            found[key] = free.pop(key)
    taken = {id(position) for position in found.values()}
    return found, [position for position in positions if id(position) not in taken]


def _slot(
    history: PositionRecord | None,
    key: Key,
    prompt: str,
    elements: list[Element],
    hints: dict[str, str],
) -> Slot:
    if history is None:
        versions = [VersionRecord(text=prompt)]
        history = PositionRecord(
            message_id=key[0], prompt_index=key[1], current=1, versions=versions
        )
    history.current = history.number_of(prompt) or history.add(
        VersionRecord(text=prompt, parent=history.current, origin="manual")
    )
    known: dict[str, deque[ImageRecord]] = defaultdict(deque)
    for version in history.versions:
        for image in version.images:
            known[image_key(image.url)].append(image)
    slot = Slot(history)
    for element in elements:
        if waiting := known[image_key(element.url)]:
            image = waiting.popleft()
            image.deleted = False
        else:
            image = ImageRecord(url=element.url)
            made_by = hints.get(image_key(element.url)) or hints.get(element.prompt_id) or prompt
            number = history.number_of(made_by) or history.add(VersionRecord(text=made_by))
            history.versions[number - 1].images.append(image)
        slot.shown.append((image, element.markup))
    return slot
