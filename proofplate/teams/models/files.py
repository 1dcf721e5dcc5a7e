from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import models
from django.utils.translation import gettext_lazy as _

from proofplate.limits import MEGABYTE, TEAM_STORAGE_MB
from proofplate.long_work import long_work_if_large
from proofplate.teams.models.people import Team
from proofplate.teams.models.scoping import TeamOwned, TeamScoped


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
        long_work_if_large(self.size)
        with self.open() as file:
            return bytes(file.read())


class StorageQuota(TeamScoped):
    team = models.OneToOneField(Team, models.CASCADE, related_name="+", verbose_name=_("team"))
    megabytes = models.PositiveIntegerField(
        _("quota in MB"),
        null=True,
        blank=True,
        help_text=_("Leave it empty to follow the instance's default."),
    )
    # Kept up as files are stored, since adding up their sizes each time would grow slow.
    used_bytes = models.PositiveBigIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = _("storage quota")
        verbose_name_plural = _("storage quotas")

    def __str__(self) -> str:
        return self.team.name

    @property
    def limit_mb(self) -> int:
        return TEAM_STORAGE_MB.value if self.megabytes is None else self.megabytes

    @property
    def limit_bytes(self) -> int:
        return self.limit_mb * MEGABYTE

    @property
    def used_mb(self) -> float:
        return self.used_bytes / MEGABYTE

    @property
    def is_full(self) -> bool:
        return self.used_bytes >= self.limit_bytes
