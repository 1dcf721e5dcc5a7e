"""Stored files in an S3-compatible bucket, which fails as a folder does: with an OSError."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import Any

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage
from storages.utils import safe_join

KEPT_IN_MEMORY_BYTES = 8 << 20


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        is_absent = error.response.get("Error", {}).get("Code") == "NoSuchKey"
        raise (FileNotFoundError if is_absent else OSError)(str(error)) from error
    except (BotoCoreError, Boto3Error) as error:
        raise OSError(str(error)) from error


class BucketStorage(S3Storage):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        client = Config(
            connect_timeout=5,
            read_timeout=30,
            retries={"mode": "standard", "total_max_attempts": 3},
            max_pool_connections=32,
            # Many S3-compatible servers refuse the checksums that Amazon has added since.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        transfer = TransferConfig(use_threads=False)
        super().__init__(client_config=client, transfer_config=transfer, **options)

    @_as_os_errors()
    def _open(self, name: str, mode: str = "rb") -> "File[Any]":
        """One request, made now. The base class makes three, two of them at the first read."""
        if mode != "rb":
            raise ValueError("A stored file is never changed.")
        copy = SpooledTemporaryFile(KEPT_IN_MEMORY_BYTES)  # noqa: SIM115 (the caller closes it)
        with closing(self.bucket.Object(safe_join(self.location, name)).get()["Body"]) as body:
            copyfileobj(body, copy)
        copy.seek(0)
        return File(copy, name)

    save = _as_os_errors()(S3Storage.save)
    delete = _as_os_errors()(S3Storage.delete)
    exists = _as_os_errors()(S3Storage.exists)
    listdir = _as_os_errors()(S3Storage.listdir)
