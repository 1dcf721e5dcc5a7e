"""What a render leaves behind: every drawing, the report on each, and the delivered files."""

from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from figures.models.figures import FigureSpec, Verdict
from proofplate.teams.models import StoredFile, TeamScoped


class RenderAttempt(TeamScoped):
    version = models.ForeignKey(FigureSpec, models.CASCADE, "attempts", verbose_name=_("version"))
    number = models.PositiveSmallIntegerField(_("attempt"))
    svg = models.ForeignKey(StoredFile, models.RESTRICT, "+", verbose_name="SVG")
    is_delivered = models.BooleanField(_("delivered"))

    format_version = models.PositiveSmallIntegerField(default=1)
    repairs = models.JSONField(_("repairs"), default=list)

    team_path = "version__figure__team"

    class Meta:
        verbose_name = _("render attempt")
        verbose_name_plural = _("render attempts")
        constraints = [
            models.UniqueConstraint(fields=["version", "number"], name="figure_attempt_once")
        ]

    def __str__(self) -> str:
        return f"{self.version}, attempt {self.number}"

    @property
    def file_name(self) -> str:
        return f"attempt-{self.number}.svg"


class QAReport(TeamScoped):
    attempt = models.OneToOneField(
        RenderAttempt, models.CASCADE, related_name="report", verbose_name=_("attempt")
    )
    verdict = models.CharField(_("verdict"), max_length=16, choices=Verdict)
    score = models.FloatField(_("score"), null=True, blank=True)

    format_version = models.PositiveSmallIntegerField(default=1)
    checks = models.JSONField(_("checks"), default=list)

    team_path = "attempt__version__figure__team"
    audit_links = {"figure": "attempt.version.figure_id"}

    class Meta:
        verbose_name = _("QA report")
        verbose_name_plural = _("QA reports")

    def __str__(self) -> str:
        return str(self.attempt)

    @property
    def findings(self) -> list[dict[str, Any]]:
        return [check for check in self.checks if check["status"] not in ("pass", "not_applicable")]

    def audit_content(self) -> Any:
        """The report, with everything that was delivered on the strength of it."""
        version = self.attempt.version
        return {
            "verdict": [self.verdict, version.verdict],
            "score": self.score,
            "checks": self.checks,
            "svg": self.attempt.svg.sha256,
            "result": version.result,
            "files": dict(version.files.values_list("name", "file__sha256")),
        }


class FigureFile(TeamScoped):
    version = models.ForeignKey(FigureSpec, models.CASCADE, "files")
    kind = models.CharField(max_length=100)
    name = models.CharField(max_length=100)
    media_type = models.CharField(max_length=100)
    file = models.ForeignKey(StoredFile, models.RESTRICT, "+")

    team_path = "version__figure__team"

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "name"], name="figure_file_once")]

    def __str__(self) -> str:
        return self.name
