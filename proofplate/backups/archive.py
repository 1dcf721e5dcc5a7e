"""The ZIP of a backup or an export: a manifest, tables, files, and a checksum of each."""

import hashlib
import json
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.utils import timezone

from proofplate import __version__
from proofplate.errors import Refusal
from proofplate.home import replacing
from proofplate.teams.models import StoredFile

MANIFEST = "manifest.json"
CHECKSUMS = "SHA256SUMS"  # as `sha256sum --check` reads it
BLOCK_BYTES = 1 << 20
# How zipfile reports damage, by where it lies.
ZIP_FAULTS = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error)


@dataclass(frozen=True)
class Format:
    name: str
    version: int


@dataclass
class Contents:
    rows: dict[str, int] = field(default_factory=dict)
    files: int = 0
    # By path in the storage: "missing" or "altered".
    damaged: dict[str, str] = field(default_factory=dict)


def table_member(label: str) -> str:
    return f"tables/{label}.jsonl"


class ArchiveWriter:
    def __init__(self, target: IO[bytes]) -> None:
        self.zip = ZipFile(target, "w")
        self.checksums: dict[str, str] = {}
        self.contents = Contents()

    def add(self, name: str, blocks: Iterable[bytes], *, size: int | None = None) -> str:
        """Returns the checksum. Only what has no known `size` is compressed: that is the text."""
        entry, digest = ZipInfo(name, time.gmtime()[:6]), hashlib.sha256()
        entry.compress_type = ZIP_DEFLATED if size is None else ZIP_STORED
        entry.file_size = size or 0
        with self.zip.open(entry, "w", force_zip64=size is None) as member:
            for block in blocks:
                digest.update(block)
                member.write(block)
        self.checksums[name] = digest.hexdigest()
        return self.checksums[name]

    def add_table(self, label: str, lines: Iterable[bytes]) -> None:
        def counted() -> Iterator[bytes]:
            for line in lines:
                self.contents.rows[label] += 1
                yield line

        self.contents.rows[label] = 0
        self.add(table_member(label), counted())

    def add_file(self, name: str, stored: StoredFile, file: IO[bytes] | None) -> None:
        """A file that is already damaged is noted, and does not keep the rest from being saved."""
        if file is None:
            self.contents.damaged[stored.path] = "missing"
            return
        self.contents.files += 1
        if self.add(name, blocks_of(file), size=stored.size) != stored.sha256:
            self.contents.damaged[stored.path] = "altered"

    def finish(self, kind: Format, **details: Any) -> None:
        manifest = {
            "format": kind.name,
            "formatVersion": kind.version,
            "proofplate": __version__,
            "createdAt": timezone.now().isoformat(),
            "rows": self.contents.rows,
            "files": self.contents.files,
            "damagedFiles": self.contents.damaged,
            **details,
        }
        self.add(MANIFEST, [json.dumps(manifest, ensure_ascii=False, indent=1).encode()])
        lines = [f"{digest}  {name}\n".encode() for name, digest in self.checksums.items()]
        self.add(CHECKSUMS, lines)


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(BLOCK_BYTES), b"")


@contextmanager
def opened_if_there(stored: StoredFile) -> Iterator[IO[bytes] | None]:
    try:
        file: Any = stored.open()
    except FileNotFoundError:
        yield None
        return
    with file:
        yield file


@contextmanager
def creating(path: Path, *, replace: bool) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all."""
    if path.exists() and not path.is_file():
        raise Refusal(f"{path} is not a file.", field="file", suggestion="Name a new ZIP file.")
    if path.exists() and not replace:
        advice = "Choose another name, or add --replace."
        raise Refusal(f"{path} exists already.", code="conflict", field="file", suggestion=advice)
    try:
        with replacing(path) as file:
            yield file
    except OSError as error:
        problem = f"{path} could not be written: {error.strerror or error}."
        raise Refusal(problem, code="unavailable", field="file") from None


class Archive:
    """An archive in which every checksum has been found right."""

    def __init__(self, zip_file: ZipFile, kind: Format) -> None:
        self.zip = zip_file
        self.manifest: dict[str, Any] = json.loads(zip_file.read(MANIFEST))
        self._require_format(kind)
        lines = zip_file.read(CHECKSUMS).decode().splitlines()
        self.checksums = {line[66:]: line[:64] for line in lines}
        members = {entry.filename for entry in zip_file.infolist() if not entry.is_dir()}
        if odd := members ^ {*self.checksums, CHECKSUMS}:
            raise BadZipFile(f"{min(odd)} is in only one of the archive and its list of checksums")
        for name, expected in self.checksums.items():
            with zip_file.open(name) as member:
                if checksum_of(member) != expected:
                    raise BadZipFile(f"{name} does not match its checksum")

    def _require_format(self, kind: Format) -> None:
        found = self.manifest.get("format") if isinstance(self.manifest, dict) else None
        if found != kind.name:
            raise Refusal(f"The file is not a {kind.name}: its manifest says {found!r}.")
        if self.manifest["formatVersion"] not in range(1, kind.version + 1):
            raise self.from_a_later_release(f"is in format {self.manifest['formatVersion']}")

    def from_a_later_release(self, evidence: str) -> Refusal:
        return Refusal(
            f"The archive {evidence}, which this release ({__version__}) does not know.",
            suggestion=f"Use Proofplate {self.manifest.get('proofplate')} or later.",
        )


def checksum_of(file: Any) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def verified(path: Path, kind: Format) -> Iterator[Archive]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.", field="file") from None
    with file:
        try:
            archive = Archive(ZipFile(file), kind)
        except ZIP_FAULTS as error:
            cause = error.args[0] if isinstance(error, KeyError) else error
            raise Refusal(
                f"{path} is damaged, or is not a {kind.name}: {cause}.",
                field="file",
                suggestion="Nothing was changed. Copy it again, or use another.",
            ) from None
        yield archive
