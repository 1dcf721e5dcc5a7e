"""Making a file's history agree with its text. Where they differ, the text is right."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import Any

from prompthistory.core.elements import Element, image_key, lift_images
from prompthistory.core.limits import (
    DOCUMENT_MESSAGES,
    DOCUMENT_PARTS,
    MESSAGE_CHARACTERS,
    PICTURES_PER_MESSAGE,
    TAGS_PER_MESSAGE,
)
from prompthistory.core.records import (
    DocumentRecord,
    ImageRecord,
    PositionRecord,
    VersionRecord,
    inactive_swipes,
)
from prompthistory.core.sillytavern.reading import Key, Reading
from prompthistory.core.tags import prompts_in
from proofplate import limits


@dataclass
class Slot:
    """A position's history, and those of its images that stand in the text, with their markup."""

    history: PositionRecord
    shown: list[tuple[ImageRecord, str]] = field(default_factory=list)

    @classmethod
    def of(cls, prompt: str) -> "Slot":
        """For a tag that has no history."""
        versions = [VersionRecord(text=prompt)]
        return cls(PositionRecord(message_id=0, prompt_index=0, current=1, versions=versions))


@dataclass
class Arrival:
    """A message from a file: its text without image elements, and a slot for each tag."""

    text: str
    fields: dict[str, Any]
    slots: list[Slot]


def reconcile(reading: Reading, links: set[str]) -> tuple[list[Arrival], list[PositionRecord]]:
    """The messages, and the histories whose tags are gone. `links` are of pictures that we have."""
    versions = (version for position in reading.document.positions for version in position.versions)
    links = links | {image.url for version in versions for image in version.images}
    lifted = _lifted(reading.document, links)
    prompts = {
        (message_id, index): prompt
        for message_id, (text, _) in enumerate(lifted)
        for index, prompt in enumerate(prompts_in(text))
    }
    for (message_id, _), prompt in prompts.items():
        subject = f"A prompt in message {message_id + 1}"
        limits.PROMPT_CHARACTERS.enforce(len(prompt), subject, field="file")
    keyed = {(p.message_id, p.current_text) for p in reading.document.positions}
    swiped = {
        number
        for number, message in enumerate(reading.document.messages)
        for swipe in inactive_swipes(message.fields).values()
        if any((number, prompt) in keyed for prompt in prompts_in(swipe))
    }
    histories, left_over = _assign(prompts, reading.document.positions, swiped)
    arrivals = []
    for message_id, (text, images) in enumerate(lifted):
        slots = [
            _slot(histories.get(key), prompts[key], elements, reading.prompt_of_image)
            for index, elements in enumerate(images)
            for key in [(message_id, index)]
        ]
        arrivals.append(Arrival(text, reading.document.messages[message_id].fields, slots))
    return arrivals, left_over


def _lifted(document: DocumentRecord, links: set[str]) -> list[tuple[str, list[list[Element]]]]:
    """Each message's text and images. A file that is too large is refused as soon as that shows."""
    DOCUMENT_MESSAGES.enforce(len(document.messages), "The document", field="file")
    for position in document.positions:
        pictures = sum(len(version.images) for version in position.versions)
        PICTURES_PER_MESSAGE.enforce(pictures, "A prompt's history", field="file")
        for version in position.versions:
            MESSAGE_CHARACTERS.enforce(len(version.feedback), "A feedback", field="file")
    lifted, parts = [], 0
    for number, message in enumerate(document.messages, 1):
        text, images = lift_images(message.text, links)
        pictures = sum(map(len, images))
        TAGS_PER_MESSAGE.enforce(len(images), f"Message {number}", field="file")
        PICTURES_PER_MESSAGE.enforce(pictures, f"Message {number}", field="file")
        parts += 1 + 2 * len(images) + pictures
        DOCUMENT_PARTS.enforce(parts, "The document", field="file")
        lifted.append((text, images))
    return lifted


def _assign(
    prompts: dict[Key, str], positions: list[PositionRecord], swiped: set[int]
) -> tuple[dict[Key, PositionRecord], list[PositionRecord]]:
    """Deleting a message in SillyTavern renumbers the rest, but not the histories' keys.

    In the messages that are `swiped`, a history that fits no tag is another swipe's.
    """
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
    # A tag that was removed when the file was exported is back if its swipe is.
    removed = {version.text: p for p in positions if p.removed for version in p.versions}
    taken: set[int] = set()
    for key, prompt in prompts.items():
        if key not in found and (back := removed.get(prompt)) and id(back) not in taken:
            found[key] = back
            taken.add(id(back))
    for key in prompts:
        if key not in found and key in free and key[0] not in swiped:
            found[key] = free.pop(key)
    taken = {id(position) for position in found.values()}
    return found, [position for position in positions if id(position) not in taken]


def _slot(
    history: PositionRecord | None,
    prompt: str,
    elements: list[Element],
    hints: dict[str, str],
) -> Slot:
    history = history or Slot.of(prompt).history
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
