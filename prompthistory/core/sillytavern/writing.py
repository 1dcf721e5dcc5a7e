"""A document as a chat: the extension's own history, and the whole of ours beside it."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from prompthistory.core.elements import image_key, lift_images
from prompthistory.core.records import (
    DocumentRecord,
    HistoryRecord,
    PositionRecord,
    VersionRecord,
    inactive_swipes,
)
from prompthistory.core.sillytavern.ids import prompt_id
from prompthistory.core.sillytavern.lines import write_lines
from prompthistory.core.sillytavern.reading import EPOCH, MAPS
from prompthistory.core.tags import prompts_in

# What SillyTavern itself writes, now that it takes the names from the messages.
NEW_HEADER = {"user_name": "unused", "character_name": "unused"}
SOURCES = {"original": "ai-message", "manual": "manual-refined"}


def write_chat(document: DocumentRecord) -> str:
    header = document.header or NEW_HEADER
    metadata = _copy(header.get("chat_metadata"))
    extension = _copy(metadata.get("auto_illustrator"))
    layouts = _Layouts(_shown(document))
    for position in [*_of_inactive_swipes(document), *document.positions]:
        if not position.removed:
            layouts.add(position)
    if extension.keys() & MAPS:
        extension |= layouts.maps()
    ours = HistoryRecord(**{name: getattr(document, name) for name in HistoryRecord.model_fields})
    metadata["auto_illustrator"] = extension | {"promptRegistry": layouts.registry()}
    metadata["proofplate"] = ours.as_json()
    return write_lines(header | {"chat_metadata": metadata}, document.messages)


def _of_inactive_swipes(document: DocumentRecord) -> Iterator[PositionRecord]:
    """The removed tags that another swipe still has, each at its place there."""
    removed = {v.text: p for p in document.positions if p.removed for v in p.versions}
    removed |= {p.current_text: p for p in document.positions if p.removed}
    for number, message in enumerate(document.messages):
        for swipe in inactive_swipes(message.fields).values():
            for index, prompt in enumerate(prompts_in(swipe)):
                if position := removed.get(prompt):
                    place = {"message_id": number, "prompt_index": index, "removed": False}
                    yield position.model_copy(update=place)


def _shown(document: DocumentRecord) -> set[str]:
    """The pictures that stand in a message, or in another of its swipes."""
    links = {i.url for p in document.positions for v in p.versions for i in v.images}
    return {
        image_key(element.url)
        for message in document.messages
        for text in (message.text, *inactive_swipes(message.fields).values())
        for elements in lift_images(text, links)[1]
        for element in elements
    }


class _Layouts:
    def __init__(self, shown: set[str]) -> None:
        self.shown = shown
        self.nodes: dict[str, dict[str, Any]] = {}
        self.images: dict[str, str] = {}
        self.histories: dict[str, Any] = {}

    def add(self, position: PositionRecord) -> None:
        """The registry has one node for each text, so a revert is only a later use of it."""
        by_text: dict[str, dict[str, Any]] = {}
        steps = []
        for version in position.versions:
            if (node := by_text.get(version.text)) is None:
                parent = position.versions[version.parent - 1].text if version.parent else ""
                node = by_text[version.text] = self._node(position, version, by_text.get(parent))
            time = node["metadata"]["lastUsedAt"] = _milliseconds(version)
            for image in version.images:
                # The extension puts back any picture that it knows of and the text lacks.
                if image_key(image.url) in self.shown:
                    node["generatedImages"].append(image_key(image.url))
                    self.images[image_key(image.url)] = node["id"]
            if not version.candidate:
                step = {"promptId": node["id"], "feedback": version.feedback, "timestamp": time}
                steps.append(step)
        self.histories[f"{position.message_id}_{position.prompt_index}"] = {"versions": steps}

    def registry(self) -> dict[str, Any]:
        roots = [own_id for own_id, node in self.nodes.items() if node["parentId"] is None]
        return {"nodes": self.nodes, "imageToPromptId": self.images, "rootPromptIds": roots}

    def maps(self) -> dict[str, Any]:
        texts = {own_id: node["text"] for own_id, node in self.nodes.items()}
        return dict(zip(MAPS, (self.images, texts, self.histories), strict=True))

    def _node(
        self, position: PositionRecord, version: VersionRecord, parent: dict[str, Any] | None
    ) -> dict[str, Any]:
        own_id = prompt_id(version.text, position.message_id, position.prompt_index)
        if own_id in self.nodes:
            own_id += f"_{len(self.nodes)}"
        about = {
            "createdAt": _milliseconds(version),
            "source": SOURCES.get(version.origin, "ai-refined"),
        }
        self.nodes[own_id] = {
            "id": own_id,
            "messageId": position.message_id,
            "promptIndex": position.prompt_index,
            "text": version.text,
            "parentId": parent["id"] if parent else None,
            "childIds": [],
            "generatedImages": [],
            "metadata": about | ({"feedback": version.feedback} if version.feedback else {}),
        }
        if parent:
            parent["childIds"].append(own_id)
        return self.nodes[own_id]


def _milliseconds(version: VersionRecord) -> int:
    return ((version.created_at or EPOCH) - EPOCH) // timedelta(milliseconds=1)


def _copy(value: Any) -> dict[str, Any]:
    return dict(value) if isinstance(value, dict) else {}
