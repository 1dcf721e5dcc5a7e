"""Keeping a run's images as files, so that none that was paid for is lost."""

from pathlib import Path

from proofplate.providers.pictures import Picture


class FolderImages:
    """An image's id is its path from `root`."""

    def __init__(self, root: Path, folder: str) -> None:
        self.root, self.folder = root, folder
        self.pictures: dict[str, Picture] = {}

    def save(self, picture: Picture) -> str:
        image_id = f"{self.folder}/{len(self.pictures) + 1}.{picture.extension}"
        (self.root / self.folder).mkdir(parents=True, exist_ok=True)
        (self.root / image_id).write_bytes(picture.content)
        self.pictures[image_id] = picture
        return image_id

    def load(self, image_id: str) -> Picture:
        return self.pictures[image_id]
