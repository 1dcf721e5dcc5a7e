from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from proofplate.teams.models import StoredFile, TeamOwned, User


class UploadKind(models.TextChoices):
    TABLE = "table", _("Table")
    GEOMETRY = "geometry", _("Outlines")
    IMAGE = "image", _("Picture")


class Dataset(TeamOwned):
    """An uploaded file. It never changes; each request says how to read it."""

    name = models.CharField(_("name"), max_length=200)
    kind = models.CharField(_("kind"), max_length=16, choices=UploadKind, default=UploadKind.TABLE)
    file = models.ForeignKey(StoredFile, models.RESTRICT, "+", verbose_name=_("file"))
    author = models.ForeignKey(User, models.PROTECT, "+", verbose_name=_("uploaded by"))
    # It leaves the lists, but its figures, and so its id, go on working.
    removed_at = models.DateTimeField(_("removed"), null=True, blank=True)

    format_version = models.PositiveSmallIntegerField(default=1)
    # How it reads with no options, or else the error that says which option it needs.
    summary = models.JSONField(null=True, blank=True)
    problem = models.JSONField(_("problem"), null=True, blank=True)

    audit_links = {"dataset": "pk"}

    class Meta:
        verbose_name = _("table")
        verbose_name_plural = _("tables")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        is_table = self.kind == UploadKind.TABLE
        return reverse("figures:table" if is_table else "figures:table-file", args=[self.pk])

    def audit_content(self) -> Any:
        return {"name": self.name, "sha256": self.file.sha256}
