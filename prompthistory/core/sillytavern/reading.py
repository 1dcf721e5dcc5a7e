"""A chat as a document. The extension's metadata is read leniently: real files hold damage."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from prompthistory.core.elements import image_key, lift_images
from prompthistory.core.records import (
    DocumentRecord,
    HistoryRecord,
    ImageRecord,
    OriginName,
    PositionRecord,
    VersionRecord,
    inactive_swipes,
)
from prompthistory.core.sillytavern.lines import read_lines
from prompthistory.core.tags import normalise, prompts_in
from prompthistory.core.wording import gettext as _
from proofplate import limits
from proofplate.errors import Refusal

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MAPS = ("imageUrlToPromptId", "promptIdToText", "promptPositionHistory")
ORIGINS: dict[str, OriginName] = {
    "ai-message": "original",
    "ai-refined": "feedback",
    "manual-refined": "manual",
}

Key = tuple[int, int]


@dataclass
class Reading:
    document: DocumentRecord
    notes: list[str] = field(default_factory=list)
    # The prompt that made an image, by the image's key or by the id in its marker.
    prompt_of_image: dict[str, str] = field(default_factory=dict)


@dataclass
class _Entry:
    id: str
    parent_id: str | None
    version: VersionRecord


def read_chat(text: str) -> Reading:
    notes: list[str] = []
    header, messages = read_lines(text, notes)
    metadata = _object(header.get("chat_metadata"))
    ours = _our_history(metadata.pop("proofplate", None))
    document = DocumentRecord(**dict(ours), header=header, messages=messages)
    reading = Reading(document, notes)
    extension = _object(metadata.get("auto_illustrator"))
    _Extension(extension, reading).read()
    _keep_attachments(reading)
    # Emptied, not removed: an export fills in the layouts that the chat came with.
    extension.update({name: {} for name in (*MAPS, "promptRegistry") if name in extension})
    return reading


def _keep_attachments(reading: Reading) -> None:
    """A picture that is attached to a message has no tag. It is kept as a removed tag's is."""
    document, count = reading.document, 0
    known = {image_key(i.url) for p in document.positions for v in p.versions for i in v.images}
    by_title = {p.versions[0].text: p.versions[0] for p in document.positions if p.removed}
    for number, message in enumerate(document.messages):
        for url, title in _attachments(message.fields):
            if image_key(url) not in known:
                known.add(image_key(url))
                text = normalise(title) or image_key(url).rpartition("/")[2][:200] or url[:200]
                version = VersionRecord(text=text[: limits.PROMPT_CHARACTERS.value])
                if version.text not in by_title:
                    by_title[version.text] = version
                    place = {"message_id": number, "prompt_index": 0, "removed": True}
                    document.positions.append(
                        PositionRecord(**place, current=1, versions=[version])
                    )
                by_title[version.text].images.append(ImageRecord(url=url))
                count += 1
    if count:
        note = _("Pictures attached to messages: %d. They are under Prompts → Removed tags.")
        reading.notes.append(note % count)


def _attachments(fields: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The address and title of each, in every swipe. Older chats have `image` for `media`."""
    for holder in [fields, *_array(fields.get("swipe_info"))]:
        extra = _object(_object(holder).get("extra"))
        older = [{"url": url} for url in [extra.get("image"), *_array(extra.get("image_swipes"))]]
        for item in map(_object, [*_array(extra.get("media")), *older]):
            url, title = item.get("url"), item.get("title") or extra.get("title")
            if isinstance(url, str) and url.strip() and item.get("type", "image") == "image":
                yield url, title if isinstance(title, str) else ""


def _our_history(value: Any) -> HistoryRecord:
    try:
        return HistoryRecord() if value is None else HistoryRecord.read(value)
    except Refusal as refusal:
        refusal.message = _("Line 1, under chat_metadata.proofplate: %s") % refusal.message
        refusal.field = "file"
        raise


class _Extension:
    """Adds what the extension knows, in either layout, to the history read so far."""

    def __init__(self, metadata: dict[str, Any], reading: Reading) -> None:
        self.metadata, self.reading, self.unreadable = metadata, reading, 0
        self.registry = _object(metadata.get("promptRegistry"))
        self.positions = {
            (position.message_id, position.prompt_index): position
            for position in reading.document.positions
            if not position.removed
        }
        self.removed = {p.versions[0].text: p for p in reading.document.positions if p.removed}
        self.version_of_id: dict[str, VersionRecord] = {}

    def read(self) -> None:
        for layout in (self._from_maps(), self._from_registry()):
            by_key: dict[Key, list[_Entry]] = defaultdict(list)
            for key, entry in layout:
                by_key[key].append(entry)
            for key, entries in by_key.items():
                self._add(key, self._set_swipes_aside(key, entries))
        self._link_images()
        if self.unreadable:
            note = _("Entries of the extension's history that could not be read: %d.")
            self.reading.notes.append(note % self.unreadable)

    def _from_maps(self) -> Iterator[tuple[Key, _Entry]]:
        texts = _object(self.metadata.get("promptIdToText"))
        for name, history in _object(self.metadata.get("promptPositionHistory")).items():
            key, parent_id = _key(*name.partition("_")[::2]), None
            for step in map(_object, _array(_object(history).get("versions"))):
                own_id, feedback = str(step.get("promptId")), step.get("feedback")
                origin = "feedback" if feedback else "manual" if parent_id else "original"
                version = _version(texts.get(own_id), origin, feedback, step.get("timestamp"))
                if key and version:
                    yield key, _Entry(own_id, parent_id, version)
                    parent_id = own_id
                else:
                    self.unreadable += 1

    def _from_registry(self) -> Iterator[tuple[Key, _Entry]]:
        entries = []
        for own_id, value in _object(self.registry.get("nodes")).items():
            node = _object(value)
            about = _object(node.get("metadata"))
            key = _key(node.get("messageId"), node.get("promptIndex"))
            origin = ORIGINS.get(str(about.get("source")), "original")
            version = _version(
                node.get("text"), origin, about.get("feedback"), about.get("createdAt")
            )
            if key and version:
                entries.append((key, _Entry(own_id, str(node.get("parentId")), version)))
            else:
                self.unreadable += 1
        yield from sorted(entries, key=lambda pair: pair[1].version.created_at or EPOCH)

    def _set_swipes_aside(self, key: Key, entries: list[_Entry]) -> list[_Entry]:
        """All of a message's swipes share its keys. Returns the entries of the active one."""
        messages = self.reading.document.messages
        if key[0] >= len(messages) or not (swipes := inactive_swipes(messages[key[0]].fields)):
            return entries
        active = prompts_in(messages[key[0]].text)
        inactive = {prompt for swipe in swipes.values() for prompt in prompts_in(swipe)}
        families: dict[str | None, list[_Entry]] = {}
        for entry in entries:
            families[entry.id] = families.get(entry.parent_id, [])
            families[entry.id].append(entry)
        aside: set[str] = set()
        for family in {id(family): family for family in families.values()}.values():
            texts = {entry.version.text for entry in family}
            if texts & inactive and texts.isdisjoint(active):
                aside.update(entry.id for entry in family)
                self._add(key, family, removed=True)
        return [entry for entry in entries if entry.id not in aside]

    def _add(self, key: Key, entries: list[_Entry], *, removed: bool = False) -> None:
        if not entries:
            return
        position = self.removed.get(entries[0].version.text) if removed else self.positions.get(key)
        versions = position.versions if position else []
        known = {version.text: number for number, version in enumerate(versions, 1)}
        number_of_id: dict[str | None, int] = {}
        for entry in entries:
            if (number := known.get(entry.version.text)) is None:
                # Only an earlier entry can be a parent, which cuts any cycle.
                entry.version.parent = number_of_id.get(entry.parent_id)
                versions.append(entry.version)
                number = len(versions)
            number_of_id[entry.id] = number
            self.version_of_id.setdefault(entry.id, versions[number - 1])
        if position is None:
            position = PositionRecord(
                message_id=key[0], prompt_index=key[1], current=len(versions), versions=versions
            )
            self.reading.document.positions.append(position)
            if removed:
                position.removed, self.removed[versions[0].text] = True, position
            else:
                self.positions[key] = position

    def _link_images(self) -> None:
        document, hints = self.reading.document, self.reading.prompt_of_image
        hints.update({own_id: version.text for own_id, version in self.version_of_id.items()})
        # An image in the text belongs to the tag that it follows, and is placed later.
        placed = {
            image_key(element.url)
            for message in document.messages
            for elements in lift_images(message.text)[1]
            for element in elements
        }
        placed.update(
            image_key(image.url)
            for position in document.positions
            for version in position.versions
            for image in version.images
        )
        for url, own_id in self._image_links():
            if (version := self.version_of_id.get(str(own_id))) is None:
                continue
            hints.setdefault(image_key(url), version.text)
            # An SVG here is the extension's "generation failed" sign.
            if image_key(url) not in placed and not url.startswith("data:image/svg"):
                placed.add(image_key(url))
                version.images.append(ImageRecord(url=url))

    def _image_links(self) -> Iterator[tuple[str, Any]]:
        yield from _object(self.registry.get("imageToPromptId")).items()
        for own_id, node in _object(self.registry.get("nodes")).items():
            urls = _array(_object(node).get("generatedImages"))
            yield from ((url, own_id) for url in urls if isinstance(url, str))
        yield from _object(self.metadata.get("imageUrlToPromptId")).items()


def _version(text: Any, origin: str, feedback: Any, milliseconds: Any) -> VersionRecord | None:
    if not (isinstance(text, str) and normalise(text)):
        return None
    is_time = isinstance(milliseconds, int | float) and 0 <= milliseconds < 10**14
    return VersionRecord(
        text=text,
        origin=origin,
        feedback=feedback if isinstance(feedback, str) else "",
        created_at=EPOCH + timedelta(milliseconds=milliseconds) if is_time else None,
    )


def _key(message_id: Any, prompt_index: Any) -> Key | None:
    parts = [str(number).removesuffix(".0") for number in (message_id, prompt_index)]
    if all(part.isdecimal() and len(part) < 10 for part in parts):
        return int(parts[0]), int(parts[1])
    return None


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _array(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
