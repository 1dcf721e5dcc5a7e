from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import models
from django.utils.translation import gettext_lazy as _

from proofplate.teams.models.scoping import TeamOwned


class StoredFile(TeamOwned):
    """Bytes, kept once per team. Their name and type belong to the rows that point here."""

    sha256 = models.CharField("SHA-256", max_length=64)
    size = models.PositiveBigIntegerField(_("size"))
    path = models.CharField(max_length=200)

    class Meta:
        verbose_name = _("stored file")
        verbose_name_plural = _("stored files")
        constraints = [models.UniqueConstraint(fields=["team", "sha256"], name="bytes_kept_once")]

    def __str__(self) -> str:
        return self.sha256[:12]

    def open(self) -> "File[Any]":
        return default_storage.open(self.path)

    def read(self) -> bytes:
        with self.open() as file:
            return bytes(file.read())
