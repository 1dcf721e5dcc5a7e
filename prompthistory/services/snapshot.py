"""All of a document in memory, read with four queries however long it is."""

from collections import defaultdict
from uuid import UUID

from prompthistory.models import Document, GeneratedImage, PromptPosition, PromptVersion


class Snapshot:
    def __init__(self, document: Document) -> None:
        self.document = document
        every = list(document.messages.order_by("number"))
        self.messages = [message for message in every if not message.deleted_at]
        self.deleted_messages = [message for message in every if message.deleted_at]
        self.positions = list(document.positions.order_by("place", "created_at", "pk"))

        # By message, and then by position.
        self.tagged: dict[UUID | None, list[PromptPosition]] = defaultdict(list)
        self.versions: dict[UUID, list[PromptVersion]] = defaultdict(list)
        self.images: dict[UUID, list[GeneratedImage]] = defaultdict(list)

        versions = PromptVersion.objects.filter(position__document=document)
        by_id = {v.pk: v for v in versions.select_related("prompt").order_by("number")}
        for version in by_id.values():
            self.versions[version.position_id].append(version)
        images = GeneratedImage.objects.filter(position__document=document)
        for image in images.select_related("file").order_by("number"):
            image.version = by_id[image.version_id]
            self.images[image.position_id].append(image)
        for position in self.positions:
            position.current_version = by_id[position.current_version_id]
            if not position.removed_at:
                self.tagged[position.message_id].append(position)
