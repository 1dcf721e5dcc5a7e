"""Finding the bytes of the pictures that a file names."""

import base64
import re
from collections.abc import Callable

from django.utils.translation import gettext as _

from prompthistory import queries
from prompthistory.core.elements import image_key, linked_image_id
from prompthistory.core.pictures import read_picture
from prompthistory.core.records import ImageRecord, VersionRecord
from prompthistory.core.transfer.archives import Archive
from prompthistory.services.images import StoredPicture
from proofplate.teams.models import StoredFile, Team

_INLINE_IMAGE = re.compile(r"data:image/(?:png|jpeg|webp|gif);base64,([A-Za-z0-9+/=]*)")

Store = Callable[[Team, bytes, str, str], StoredPicture]


def check_picture(team: Team, content: bytes, name: str, field: str) -> StoredPicture:
    """As `store_picture`, for a preview: nothing is stored."""
    picture, file = read_picture(content, name, field), StoredFile(team=team)
    return StoredPicture(file, file, picture.content_type, picture.width, picture.height)


def find_pictures(
    team: Team, versions: list[VersionRecord], archives: list[Archive], store: Store
) -> dict[str, StoredPicture]:
    """The bytes that came with the file, or that the team has. An address is never fetched."""
    images = [image for version in versions for image in version.images if not image.deleted]
    is_ours = any(image.sha256 or linked_image_id(image.url) for image in images)
    held = _held_pictures(team) if is_ours else {}
    matches = [(archive, archive.match(image.url for image in images)) for archive in archives]
    members: dict[tuple[str, str], StoredPicture] = {}

    def find(image: ImageRecord) -> StoredPicture | None:
        if inline := _INLINE_IMAGE.fullmatch(image.url):
            return store(team, _decoded(inline[1]), _("An inline picture"), "file")
        for archive, names in matches:
            if name := names.get(image.url):
                if (key := (archive.field, name)) not in members:
                    members[key] = store(team, archive.read(name), name, archive.field)
                return members[key]
        return held.get(image.sha256 or linked_image_id(image.url))

    return {image_key(image.url): picture for image in images if (picture := find(image))}


def _held_pictures(team: Team) -> dict[str, StoredPicture]:
    """By the hash of the bytes, and by the image's id."""
    images = queries.images().of_team(team).exclude(file=None)
    return {
        key: StoredPicture(i.file, i.thumbnail, i.content_type, i.width, i.height)
        for i in images.select_related(None).select_related("file", "thumbnail")
        if i.file and i.thumbnail and i.width and i.height
        for key in (i.file.sha256, i.pk.hex)
    }


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode(text + "==")
    except ValueError:
        return b""
